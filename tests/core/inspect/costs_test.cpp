#include "core/analysis/inspect/costs.h"

#include <gmock/gmock.h>

#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

std::uint64_t macs_of_one(Op code, const std::vector<Shape>& inputs, const Shape& output,
                          const std::string& options = "") {
  ModelBuilder builder;
  std::vector<int> operands;
  operands.reserve(inputs.size());
  for (const Shape& shape : inputs) operands.push_back(builder.input("", Type::Float32, shape));
  builder.op(code, operands, {builder.tensor("", Type::Float32, output)}, options);
  return subgraph_costs(*builder.build(), 0).macs;
}

TEST(Costs, MacsFollowEachLayersArithmetic) {
  EXPECT_EQ(macs_of_one(Op::CONV_2D, {{1, 8, 8, 6}, {4, 3, 3, 2}}, {1, 8, 8, 4}), 256 * 18);
  EXPECT_EQ(macs_of_one(Op::DEPTHWISE_CONV_2D, {{1, 8, 8, 4}, {1, 3, 3, 4}}, {1, 4, 4, 4}), 64 * 9);
  EXPECT_EQ(macs_of_one(Op::TRANSPOSE_CONV, {{4}, {5, 2, 2, 3}, {1, 4, 4, 3}}, {1, 8, 8, 5}),
            48 * 20);
  EXPECT_EQ(macs_of_one(Op::FULLY_CONNECTED, {{2, 7}, {3, 7}}, {2, 3}), 42);
  EXPECT_EQ(macs_of_one(Op::BATCH_MATMUL, {{2, 5, 3}, {2, 5, 4}}, {2, 3, 4},
                        "BatchMatMulOptions {adj_x: true}"),
            120);
  EXPECT_EQ(
      macs_of_one(Op::UNIDIRECTIONAL_SEQUENCE_RNN, {{1, 10, 3}, {4, 3}, {4, 4}, {4}}, {1, 10, 4}),
      280);
  EXPECT_EQ(macs_of_one(Op::CONV_3D, {{1, 4, 4, 4, 3}, {2, 2, 2, 3, 5}}, {1, 3, 3, 3, 5}),
            135 * 24);
  EXPECT_EQ(
      macs_of_one(Op::CONV_3D_TRANSPOSE, {{5}, {2, 2, 2, 5, 3}, {1, 2, 2, 2, 3}}, {1, 4, 4, 4, 5}),
      24 * 40);
  EXPECT_EQ(macs_of_one(Op::LSTM, {{2, 3}, {2, 4}, {16, 7}, {16}, {2, 4}}, {2, 4},
                        "LSTMOptions {kernel_type: BASIC}"),
            2 * 112);
  EXPECT_EQ(macs_of_one(Op::STABLEHLO_DOT_GENERAL, {{2, 3, 5}, {3, 5, 4}}, {2, 4},
                        "StablehloDotGeneralOptions {lhs_contracting_dimensions: [1, 2]}"),
            8 * 15);
  EXPECT_EQ(macs_of_one(Op::CONV_2D, {}, {}), 0);
}

TEST(Costs, SharedWeightsCountOnceAndBelongToTheirLayer) {
  ModelBuilder builder;
  const int x = builder.input("x", Type::Float32, {1, 2});
  const int half = builder.constant<std::uint16_t>("h", Type::Float16, {2, 2}, {0, 0, 0, 0});
  const int weights = builder.tensor("w", Type::Float32, {2, 2});
  const int y = builder.tensor("y", Type::Float32, {1, 2});
  const int z = builder.tensor("z", Type::Float32, {1, 2});
  builder.op(Op::DEQUANTIZE, {half}, {weights});
  builder.op(Op::FULLY_CONNECTED, {x, weights}, {y});
  builder.op(Op::FULLY_CONNECTED, {y, weights}, {z});
  builder.output(z);
  const SubgraphCosts costs = subgraph_costs(*builder.build(), 0);
  EXPECT_EQ(costs.operators[0].weight_bytes, 0);
  EXPECT_EQ(costs.operators[2].weight_bytes, 8);
  EXPECT_EQ(costs.weight_bytes, 8);
  EXPECT_EQ(costs.parameters, 4);
  EXPECT_EQ(costs.peak_activation_bytes, 16);
}

TEST(Costs, ASkipConnectionStaysAlive) {
  ModelBuilder builder;
  const int x = builder.input("x", Type::Int8, {1});
  const int a = builder.tensor("a", Type::Int8, {10});
  const int b = builder.tensor("b", Type::Int8, {100});
  const int c = builder.tensor("c", Type::Int8, {2});
  builder.op(Op::TILE, {x}, {a});
  builder.op(Op::TILE, {a}, {b});
  builder.op(Op::ADD, {x, b}, {c});
  const SubgraphCosts costs = subgraph_costs(*builder.build(), 0);
  EXPECT_EQ(costs.peak_activation_bytes, 111);
  EXPECT_EQ(costs.peak_operator, 1);
}

TEST(Costs, ACalledSubgraphCostsOneRunEvenIfItCallsItself) {
  ModelBuilder builder;
  const char* call = "CallOnceOptions {init_subgraph_index: 1}";
  builder.op(Op::CALL_ONCE, {}, {}, call);
  builder.begin_subgraph("body");
  const int x = builder.input("x", Type::Float32, {1, 2});
  builder.op(Op::FULLY_CONNECTED, {x, builder.constant<float>("w", Type::Float32, {1, 2}, {1, 2})},
             {builder.tensor("y", Type::Float32, {1, 1})});
  builder.op(Op::CALL_ONCE, {}, {}, call);
  const SubgraphCosts costs = subgraph_costs(*builder.build(), 0);
  EXPECT_EQ(costs.parameters, 2);
  EXPECT_EQ(costs.macs, 2);
}

}  // namespace
}  // namespace litelens::test
