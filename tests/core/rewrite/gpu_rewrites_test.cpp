#include <gmock/gmock.h>

#include "tests/core/rewrite/net.h"

namespace litelens::test {
namespace {

struct RefusedCase {
  const char* name;
  Net::Ref (*build)(Net& net);
};

// clang-format off
constexpr RefusedCase kRefusedCases[] = {
    {"expand_dims", [](Net& n) { return n.op(Op::EXPAND_DIMS, {n.input({1, 4, 3}), n.integers({1})}, {1, 1, 4, 3}); }},
    {"squeeze", [](Net& n) { return n.op(Op::SQUEEZE, {n.input({1, 1, 1, 3})}, {1, 3}, "SqueezeOptions {squeeze_dims: [1, 2]}"); }},
    {"raised_version", [](Net& n) { return n.op(Op::MUL, {n.input({1, 4}), n.input({1, 4})}, {1, 4}, "", 5); }},
    {"unequal_ranks", [](Net& n) { return n.op(Op::ADD, {n.input({1, 5, 4, 3}), n.input({4, 1})}, {1, 5, 4, 3}); }},
    {"concatenated_constant", [](Net& n) { return n.op(Op::CONCATENATION, {n.input({1, 4, 3}), n.noise({1, 1, 3})}, {1, 5, 3}, "ConcatenationOptions {axis: 1}"); }},
    {"packed_constant", [](Net& n) { return n.op(Op::PACK, {n.input({1, 3}), n.noise({1, 3})}, {1, 2, 3}, "PackOptions {values_count: 2, axis: -2}"); }},
    {"pad_of_two_axes", [](Net& n) { return n.op(Op::PAD, {n.input({1, 4}), n.integers({0, 0, 1, 2}, {2, 2})}, {1, 7}); }},
    {"slice_of_two_axes", [](Net& n) { return n.op(Op::SLICE, {n.input({1, 9}), n.integers({0, 2}), n.integers({1, -1})}, {1, 7}); }},
    {"slice_by_index", [](Net& n) { return n.op(Op::STRIDED_SLICE, {n.input({1, 5, 9}), n.integers({0, -2, 1}), n.integers({0, 0, 99}), n.integers({1, 1, 3})}, {1, 3}, "StridedSliceOptions {begin_mask: 1, end_mask: 1, shrink_axis_mask: 2}"); }},
    {"broadcast_to", [](Net& n) { return n.op(Op::BROADCAST_TO, {n.input({1, 1, 3}), n.integers({1, 4, 3})}, {1, 4, 3}, "", 2); }},
    {"gather_by_matrix", [](Net& n) { return n.op(Op::GATHER, {n.input({1, 5, 3}), n.integers({4, 0, 1, 1}, {2, 2})}, {1, 2, 2, 3}, "GatherOptions {axis: 1}"); }},
    {"softmax_beta", [](Net& n) { return n.unary(Op::SOFTMAX, n.input({1, 6}), "SoftmaxOptions {beta: 3}"); }},
    {"ceil", [](Net& n) { return n.unary(Op::CEIL, n.dense(n.input({1, 6}), 6)); }},
    {"relu_0_to_1", [](Net& n) { return n.unary(Op::RELU_0_TO_1, n.dense(n.input({1, 6}), 16)); }},
    {"add_n", [](Net& n) { return n.op(Op::ADD_N, {n.input({1, 4}), n.input({1, 4}), n.input({1, 4})}, {1, 4}); }},
    {"l2_normalization", [](Net& n) { return n.unary(Op::L2_NORMALIZATION, n.input({1, 2, 2, 6})); }},
    {"log_softmax", [](Net& n) { return n.unary(Op::LOG_SOFTMAX, n.input({1, 6})); }},
    {"prelu_by_row", [](Net& n) { return n.op(Op::PRELU, {n.conv(n.input({1, 2, 4, 3}), 3), n.noise({1, 1, 1})}, {1, 2, 4, 3}); }},
    {"adjoint_matrix", [](Net& n) { return n.op(Op::BATCH_MATMUL, {n.input({1, 4, 3}), n.input({1, 5, 3})}, {1, 4, 5}, "BatchMatMulOptions {adj_y: true}"); }},
    {"constant_batch_of_one", [](Net& n) { return n.op(Op::BATCH_MATMUL, {n.input({1, 4, 3}), n.noise({1, 5, 3})}, {1, 4, 5}, "BatchMatMulOptions {adj_y: true}"); }},
    {"depth_multiplier", [](Net& n) { return n.depthwise(n.input({1, 4, 4, 3}), 2); }},
};
// clang-format on

TEST(GpuRewrites, EachPutsItsOperatorOnTheGpuAndKeepsItsResults) {
  for (const RefusedCase& refused : kRefusedCases) {
    SCOPED_TRACE(refused.name);
    Net net;
    const ModelPtr model = net.finish({refused.build(net)});
    keep_for_oracle(refused.name, *model);
    const EditResult result = edited(model, {.for_gpu = true});
    EXPECT_TRUE(result.gpu_before->has_warnings());
    EXPECT_FALSE(result.gpu_after->has_warnings());
    EXPECT_EQ(result.check.samples, 3);
    EXPECT_LT(result.check.largest_difference, 1e-5);
  }
}

TEST(GpuRewrites, AnOperatorStaysUnlessItsReplacementIsTaken) {
  Net net;
  const Shape five_axes{1, 1, 2, 2, 3};
  const ModelPtr model = net.finish(
      {net.op(Op::EXPAND_DIMS, {net.input({1, 2, 2, 3}), net.integers({0})}, five_axes)});
  const EditResult result = edited(model, {.for_gpu = true});
  EXPECT_EQ(operator_names(*result.model), operator_names(*model));
  EXPECT_TRUE(result.changes.empty());
}

TEST(GpuRewrites, ANodeThatNeedsItsVersionKeepsIt) {
  Net net;
  const Net::Ref floats = net.input({1, 4});
  const Net::Ref wide{net.builder.input("wide", Type::Int64, {1, 4}), {1, 4}};
  const ModelPtr model = net.finish({net.op(Op::MUL, {floats, floats}, {1, 4}, "", 5),
                                     net.op(Op::MUL, {wide, wide}, {1, 4}, "", 5, Type::Int64)});
  const EditResult result = edited(model, {.for_gpu = true});
  EXPECT_EQ(result.model->subgraphs[0].operators.at(0).version, 1);
  EXPECT_EQ(result.model->subgraphs[0].operators.at(1).version, 5);
}

}  // namespace
}  // namespace litelens::test
