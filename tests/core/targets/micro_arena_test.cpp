// The sizes are those that real TFLite Micro used, in a 32-bit build.
#include <gmock/gmock.h>

#include <random>

#include "core/analysis/targets/micro/arena_text.h"
#include "core/analysis/targets/micro/micro.h"
#include "core/analysis/targets/micro/planner.h"
#include "tests/core/targets/sketch.h"
#include "tests/support/files.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

using HeadAndTail = std::pair<std::uint64_t, std::uint64_t>;

HeadAndTail head_and_tail(const ModelPtr& model) {
  const micro::Arena arena = predict_micro(*model).arena.value();
  return {arena.head, arena.tail};
}

ModelPtr shapes_sample(const std::string& type) {
  return model_from_bytes(read_file(source_path("resources/sample/shapes_" + type + ".tflite")));
}

// The definition, in cubic time.
std::vector<std::uint64_t> plainly_planned(const std::vector<micro::Demand>& demands) {
  std::vector<std::size_t> order;
  for (std::size_t i = demands.size(); i-- > 0;) order.push_back(i);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) {
    return demands[i].fixed_offset ? UINT64_MAX : demands[i].bytes;
  });
  std::vector<std::uint64_t> offsets(demands.size());
  for (auto next = order.begin(); next != order.end(); ++next) {
    const micro::Demand& demand = demands[*next];
    std::uint64_t& offset = offsets[*next] = demand.fixed_offset.value_or(0);
    const auto collides = [&](std::size_t i) {
      return demands[i].first <= demand.last && demand.first <= demands[i].last &&
             offsets[i] < offset + demand.bytes && offset < offsets[i] + demands[i].bytes;
    };
    while (!demand.fixed_offset && std::any_of(order.begin(), next, collides)) ++offset;
  }
  return offsets;
}

TEST(MicroArena, PlannerGivesTheLowestFreeOffsets) {
  for (const unsigned longest : {1U, 5U, 40U, 300U}) {
    std::mt19937 random(longest);
    std::vector<micro::Demand> demands(300);
    for (micro::Demand& demand : demands) {
      demand = {.bytes = 1 + random() % 9, .first = static_cast<int>(random() % 200) - 1};
      demand.last = demand.first + static_cast<int>(random() % longest);
      if (random() % 20 == 0) demand.fixed_offset = random() % 50;
    }
    EXPECT_EQ(micro::plan_offsets(demands, {}), plainly_planned(demands)) << longest;
  }
}

TEST(MicroArena, OfTheSamples) {
  EXPECT_EQ(head_and_tail(shapes_sample("f32")), HeadAndTail(96768, 6648));
  EXPECT_EQ(head_and_tail(shapes_sample("int8")), HeadAndTail(24192, 6716));
}

TEST(MicroArena, KernelsAddScratchAndState) {
  const std::vector<std::pair<std::string, HeadAndTail>> cases = {
      {"MEAN q[1,8,8,16] #i[2]=1,2 > q[1,16] ReducerOptions {}", {1136, 336}},
      {"MEAN f[1,8,8,16] #i[2]=1,2 > f[1,16] ReducerOptions {}", {4192, 320}},
      {"BATCH_MATMUL f[2,8,4] f[2,4,16] > f[2,8,16] BatchMatMulOptions {}", {1792, 880}},
      {"BATCH_MATMUL q[2,8,4] q[2,16,4] > q[2,8,16] BatchMatMulOptions {adj_y: true}", {448, 416}},
      {"FULLY_CONNECTED q[1,64] #n[8,64] - > q[1,8] FullyConnectedOptions {}", {592, 352}},
      {"SVDF f[1,2] #f[30,2] #f[30,2] #f[30] ~f[1,60] > f[1,30] SVDFOptions {rank: 1}", {272, 608}},
      {"GATHER f[8,16] i[5] > f[1,16] GatherOptions {}", {864, 320}},
      {"TRANSPOSE_CONV #i[4]=1,4,4,8 #q[8,1,1,2] q[1,4,4,2] > q[1,4,4,8] TransposeConvOptions "
       "{stride_w: 1, stride_h: 1}",
       {672, 448}},
  };
  for (const auto& [line, sizes] : cases) EXPECT_EQ(head_and_tail(sketch({line})), sizes) << line;
}

TEST(MicroArena, LoadingCanNeedMoreThanHeadAndTail) {
  const micro::Arena arena = predict_micro(*sketch({"ABS f[4] > f[4]"})).arena.value();
  constexpr std::uint64_t kLeastThatLoads = 512;
  EXPECT_LT(arena.head + arena.tail, kLeastThatLoads);
  EXPECT_EQ(arena.bytes, kLeastThatLoads + 112);
}

TEST(MicroArena, ControlFlowKeepsItsOperandsThroughItsSubgraphs) {
  ModelBuilder builder;
  const int result = builder.tensor("y", Type::Float32, {16});
  builder.op(Op::IF,
             {builder.input("if", Type::Bool, {1}), builder.input("x", Type::Float32, {16})},
             {result}, "IfOptions {then_subgraph_index: 1, else_subgraph_index: 2}");
  builder.output(result);
  for (const int width : {16, 64}) {
    builder.begin_subgraph("branch");
    const int input = builder.input("x", Type::Float32, {16});
    builder.op(Op::FILL,
               {builder.constant<int>("n", Type::Int32, {1}, {width}),
                builder.constant<float>("v", Type::Float32, {}, {1})},
               {builder.tensor("wide", Type::Float32, {width})});
    builder.output(input);
  }
  const ModelPtr model = builder.build();
  const micro::Arena arena = predict_micro(*model).arena.value();
  EXPECT_EQ(arena.head, 16 + 64 + 64 + 64 + 256);
  EXPECT_EQ(micro::arena_peak_text(*model, arena),
            "The peak is at node 0 of subgraph 2, FILL, with 464 bytes in use.");
}

TEST(MicroArena, OfflineOffsetsAreTrustedButMustBeComplete) {
  const auto planned = [](const std::vector<std::int32_t>& words) {
    ModelBuilder builder;
    builder.op(Op::ABS, {builder.input("x", Type::Float32, {8})},
               {builder.tensor("y", Type::Float32, {8})});
    builder.metadata("OfflineMemoryAllocation", std::as_bytes(std::span(words)));
    return predict_micro(*builder.build());
  };
  EXPECT_EQ(planned({0, 1, 2, 0, 0}).arena.value().head, 32);
  EXPECT_EQ(planned({0, 1, 2, 16, -1}).arena.value().head, 80);
  EXPECT_EQ(planned({0, 1, 1, 0}).model_warnings.at(0).warning.rule, "micro-offline-plan");
  EXPECT_FALSE(planned({0, 1, 9, 0}).runs);
}

TEST(MicroArena, CallsWithoutEndAreRefusedInTime) {
  const auto call = [](int subgraph) {
    return fmt::format("CALL_ONCE > CallOnceOptions {{init_subgraph_index: {}}}", subgraph);
  };
  EXPECT_EQ(predict_micro(*sketch({call(0)})).model_warnings.at(0).warning.rule, "micro-calls");
  std::vector<std::string> doubling;
  for (int next = 1; next <= 50; ++next)
    doubling.insert(doubling.end(), {call(next), call(next), "--"});
  const MicroVerdict verdict = predict_micro(*sketch(doubling));
  EXPECT_FALSE(verdict.runs);
  EXPECT_EQ(verdict.model_warnings.at(0).title, "The arena cannot be worked out");
}

TEST(MicroArena, NoDeviceHoldsTerabytes) {
  const MicroVerdict verdict =
      predict_micro(*sketch({"ABS f[1000000,1000000] > f[1000000,1000000]"}));
  EXPECT_FALSE(verdict.runs);
  EXPECT_EQ(verdict.subgraphs[0].headline, "TFLite Micro cannot run this model.");
}

}  // namespace
}  // namespace litelens::test
