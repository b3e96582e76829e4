#include "core/model/operator_table.h"

#include <gmock/gmock.h>

#include "core/formats/open_model.h"
#include "core/model/operators/rows.h"
#include "tests/support/files.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

using testing::FieldsAre;
using testing::Optional;

TEST(OperatorTable, EveryBuiltinOfTheSchemaHasOneRow) {
  namespace rows = operator_rows;
  std::vector<int> row_count(kBuiltinOpCount);
  for (const rows::Rows part :
       {rows::layer(), rows::movement(), rows::arithmetic(), rows::control(), rows::stablehlo()}) {
    for (const OperatorFacts& row : part) ++row_count.at(static_cast<int>(row.code));
  }
  for (int code = 0; code < kBuiltinOpCount; ++code) {
    EXPECT_EQ(row_count[code], 1) << kBuiltinOpNames[code];
  }
}

// The builder has FlatBuffers' own parser turn each name into its code.
TEST(OperatorTable, CodesAreThoseOfTheSchema) {
  std::string codes;
  std::string operators;
  for (int code = 0; code < kBuiltinOpCount; ++code) {
    codes += fmt::format("{{builtin_code: {}}},", kBuiltinOpNames[code]);
    operators += fmt::format("{{opcode_index: {}}},", code);
  }
  const ModelPtr model = model_from_bytes(tflite_from_json(fmt::format(
      "{{version: 3, operator_codes: [{}], subgraphs: [{{operators: [{}]}}]}}", codes, operators)));
  for (int code = 0; code < kBuiltinOpCount; ++code) {
    EXPECT_EQ(static_cast<int>(model->subgraphs[0].operators.at(code).code), code);
  }
  EXPECT_EQ(builtin_name(Op::CONV_3D), "CONV_3D");
  EXPECT_EQ(builtin_name(static_cast<Op>(kBuiltinOpCount)), "");
}

TEST(OperatorTable, RolesAgreeWithThePortsNames) {
  for (int code = 0; code < kBuiltinOpCount; ++code) {
    const Operator op{.code = static_cast<Op>(code)};
    const OperatorFacts facts = facts_of(op);
    for (int position = 0; position < 50; ++position) {
      const std::string name = input_name(op, position);
      SCOPED_TRACE(fmt::format("{} {}", builtin_name(op.code), name));
      EXPECT_EQ(facts.bias.contains(position), name.ends_with("bias"));
      EXPECT_TRUE(name != "filter" || facts.weights.contains(position));
      EXPECT_LE(facts.data.contains(position) + facts.weights.contains(position) +
                    facts.bias.contains(position),
                1);
    }
    const bool has_operands = !facts.data.empty() && !facts.weights.empty();
    EXPECT_TRUE(has_operands || (facts.products == Products::None && !facts.channel_axis))
        << builtin_name(op.code);
  }
}

std::optional<LayerPorts> ports_of(Op code, const std::vector<Shape>& shapes,
                                   const std::string& options = "") {
  ModelBuilder builder;
  std::vector<int> inputs;
  inputs.reserve(shapes.size());
  for (const Shape& shape : shapes) inputs.push_back(builder.input("", Type::Float32, shape));
  builder.op(code, inputs, {builder.tensor("y", Type::Float32, {1})}, options);
  const ModelPtr model = builder.build();
  return layer_ports(model->subgraphs[0], model->subgraphs[0].operators[0]);
}

TEST(OperatorTable, ALayersPortsFollowItsLayoutAndOptions) {
  const Shape four = {1, 1, 1, 1};
  const Shape five = {1, 1, 1, 1, 1};
  EXPECT_THAT(ports_of(Op::CONV_2D, {four, four}), Optional(FieldsAre(0, 1, kNone, 0)));
  EXPECT_THAT(ports_of(Op::DEPTHWISE_CONV_2D, {four, four, {1}}), Optional(FieldsAre(0, 1, 2, 3)));
  EXPECT_THAT(ports_of(Op::CONV_3D, {five, five, {1}}), Optional(FieldsAre(0, 1, 2, 4)));
  EXPECT_THAT(ports_of(Op::CONV_3D_TRANSPOSE, {{5}, five, five, {1}}),
              Optional(FieldsAre(2, 1, 3, 3)));
  EXPECT_THAT(ports_of(Op::BATCH_MATMUL, {four, four}), Optional(FieldsAre(0, 1, kNone, 3)));
  EXPECT_THAT(ports_of(Op::BATCH_MATMUL, {four, four}, "BatchMatMulOptions {adj_y: true}"),
              Optional(FieldsAre(0, 1, kNone, 2)));
  EXPECT_FALSE(ports_of(Op::CONV_2D, {four}));
  EXPECT_FALSE(ports_of(Op::CONV_2D, {four, {}}));
  EXPECT_FALSE(ports_of(Op::ADD, {four, four}));
}

TEST(OperatorTable, BothKindsOfLoopHaveAConditionAndABody) {
  for (const Op code : {Op::WHILE, Op::STABLEHLO_WHILE}) {
    EXPECT_EQ(subgraph_role({.code = code}, 0), "condition");
    EXPECT_EQ(subgraph_role({.code = code}, 1), "body");
  }
  EXPECT_EQ(subgraph_role({.code = Op::IF}, 1), "else");
  EXPECT_EQ(subgraph_role({.code = Op::CALL_ONCE}, 0), "calls");
}

TEST(OperatorTable, AVersionHasItsFirstRelease) {
  EXPECT_EQ(first_runtime_release({.code = Op::CONV_2D, .version = 5}), "2.4.0");
  EXPECT_EQ(first_runtime_release({.code = Op::FULLY_CONNECTED, .version = 12}), "2.17.0");
  EXPECT_EQ(first_runtime_release({.code = Op::BROADCAST_TO, .version = 2}), "2.5.0");
  for (const int version : {INT32_MIN, 0, 1, 4, INT32_MAX}) {
    EXPECT_EQ(first_runtime_release({.code = Op::BROADCAST_TO, .version = version}), "");
  }
}

// TensorFlow's converter quantized the sample.
TEST(OperatorTable, AConvertedModelKeepsTheScaleRules) {
  const ModelPtr model = open_model(source_path("resources/sample/shapes_int8.tflite"));
  const Subgraph& graph = model->subgraphs[0];
  for (const Operator& op : graph.operators) {
    SCOPED_TRACE(op.name);
    const OperatorFacts facts = facts_of(op);
    const Affine input = affine_of(graph.tensors[op.inputs[facts.data.first()]].quantization);
    const Affine result = affine_of(graph.tensors[op.outputs[0]].quantization);
    EXPECT_NE(facts.scale_rule, ScaleRule::None);
    EXPECT_TRUE(facts.scale_rule != ScaleRule::Same || result == input);
    EXPECT_EQ(facts.scale_rule == ScaleRule::Fixed, result == facts.int8_result);
  }
  EXPECT_EQ(facts_of(graph.operators.at(14)).scale_rule, ScaleRule::Fixed);
}

}  // namespace
}  // namespace litelens::test
