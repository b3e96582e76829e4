#include <gmock/gmock.h>

#include "core/compare/node_comparison.h"
#include "tests/core/compare/sample_twins.h"
#include "tests/core/compare/small_net.h"

namespace litelens::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

std::vector<std::string> node_lines(const ModelPtr& reference, const ModelPtr& candidate) {
  const Comparison comparison = compare_any_models(reference, candidate);
  std::vector<std::string> lines;
  for (const NodePair& pair : compare_nodes(comparison)) {
    if (pair.state == NodePair::State::Same) continue;
    lines.push_back(node_pair_heading(comparison, pair));
    for (const std::string& difference : pair.differences) lines.back() += " | " + difference;
  }
  return lines;
}

TEST(Nodes, AModelDoesNotDifferFromItself) {
  const ModelPtr model = sample_model("int8");
  EXPECT_THAT(node_lines(model, model), IsEmpty());
  EXPECT_EQ(node_changes_summary(compare_nodes(compare_models(model, model))), "No node differs.");
}

TEST(Nodes, OneThatComesOrGoesLeavesItsNeighboursUnmarked) {
  SmallNet net;
  const int extra = net.op(Op::TANH, {net.op(Op::RELU, {net.dense(net.input, "a", 1)}, "b")}, "t");
  const ModelPtr longer = net.ending_in(net.dense(extra, "c", 2));
  EXPECT_THAT(node_lines(plain_net(), longer),
              ElementsAre("Added: node 2 (TANH) | gives float32 1×4"));
  EXPECT_THAT(node_lines(longer, plain_net()), ElementsAre(StartsWith("Removed: node 2 (TANH)")));
}

TEST(Nodes, AChangeIsSaidInWords) {
  EXPECT_THAT(node_lines(plain_net(), plain_net(Op::TANH)),
              ElementsAre("Changed: node 1 (TANH) | RELU → TANH"));
  SmallNet net;
  const int middle = net.op(Op::RELU, {net.dense(net.input, "a", 1, "RELU6")}, "b");
  EXPECT_THAT(
      node_lines(plain_net(), net.ending_in(net.dense(middle, "c", 3))),
      ElementsAre("Changed: node 0 (FULLY_CONNECTED) | fused_activation_function NONE → RELU6",
                  StartsWith("Other values: node 2 (FULLY_CONNECTED) | weights: other values")));
}

TEST(Nodes, AMovedConnectionIsAChangeButSwappedSummandsAreNot) {
  const auto with_shortcut = [](bool from_input, bool swapped) {
    SmallNet net;
    const int a = net.dense(net.input, "a", 1);
    std::vector<int> operands{net.dense(a, "b", 2), from_input ? net.input : a};
    if (swapped) std::swap(operands[0], operands[1]);
    return net.ending_in(net.op(Op::ADD, operands, "s"));
  };
  EXPECT_THAT(node_lines(with_shortcut(true, false), with_shortcut(false, false)),
              ElementsAre("Changed: node 2 (ADD) | b: from T0 → from node 0"));
  EXPECT_THAT(node_lines(with_shortcut(true, false), with_shortcut(true, true)), IsEmpty());
}

TEST(Nodes, UnpackingWeightsIsToldOfTheirLayer) {
  const auto scaling = [](bool halves) {
    ModelBuilder builder;
    const int x = builder.input("x", Type::Float32, {1});
    int factor = builder.constant<float>("f", Type::Float32, {1}, {1});
    if (halves) {
      factor = builder.tensor("wide", Type::Float32, {1});
      builder.op(Op::DEQUANTIZE,
                 {builder.constant<std::uint16_t>("h", Type::Float16, {1}, {0x3c00})}, {factor});
    }
    const int y = builder.tensor("y", Type::Float32, {1});
    builder.op(Op::MUL, {x, factor}, {y});
    builder.output(y);
    return builder.build();
  };
  EXPECT_THAT(node_lines(scaling(false), scaling(true)),
              ElementsAre("Other values: node 1 (MUL), was node 0 | b: float32 → float16"));
}

TEST(Nodes, QuantizingChangesValuesAndNoStructure) {
  const std::vector<std::string> lines = node_lines(sample_model("f32"), sample_model("int8"));
  EXPECT_THAT(lines, Contains(HasSubstr("filter: float32 → int8")));
  EXPECT_THAT(lines, testing::Not(Contains(StartsWith("Changed"))));
}

TEST(Nodes, UnrelatedModelsAreListedWithAWarningButNotRun) {
  const Comparison comparison = compare_any_models(plain_net(), sample_model("f32"));
  EXPECT_THAT(comparison.warnings, Contains(HasSubstr("seem unrelated")));
  EXPECT_THAT(node_changes_summary(compare_nodes(comparison)), HasSubstr("added"));
  EXPECT_THAT(error_of([&] { require_measurable(comparison); }), HasSubstr("Unrelated"));
}

}  // namespace
}  // namespace litelens::test
