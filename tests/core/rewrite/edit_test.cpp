#include <gmock/gmock.h>

#include "core/analysis/health/health.h"
#include "core/analysis/targets/gpu/gpu.h"
#include "core/edit/fixes.h"
#include "tests/core/rewrite/net.h"

namespace litelens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const Tensor& end_of(const EditResult& result, bool is_output, std::size_t position = 0) {
  const Subgraph& graph = result.model->subgraphs[0];
  return graph.tensors[(is_output ? graph.outputs : graph.inputs).at(position)];
}

// Flattens by a shape that it computes from the batch, as Keras does.
ModelPtr open_batch_model() {
  ModelBuilder builder;
  const auto open = [&](const char* name, const Shape& shape, const char* signature) {
    return builder.tensor(name, Type::Float32, shape,
                          fmt::format("shape_signature: [{}]", signature));
  };
  const auto list = [&](const std::vector<std::int32_t>& values) {
    return builder.constant("list", Type::Int32, {std::ssize(values)}, values);
  };
  const int input = builder.input("x", Type::Float32, {1, 2, 3}, "shape_signature: [-1, 2, 3]");
  const int shape = builder.tensor("shape", Type::Int32, {3});
  const int batch = builder.tensor("batch", Type::Int32, {1});
  const int wanted = builder.tensor("wanted", Type::Int32, {2});
  const int flat = open("flat", {1, 6}, "-1, 6");
  const int output = open("y", {1, 1, 6}, "-1, 1, 6");
  builder.op(Op::SHAPE, {input}, {shape}, "ShapeOptions {out_type: INT32}");
  builder.op(Op::STRIDED_SLICE, {shape, list({0}), list({1}), list({1})}, {batch},
             "StridedSliceOptions {}");
  builder.op(Op::CONCATENATION, {batch, list({6})}, {wanted}, "ConcatenationOptions {}");
  builder.op(Op::RESHAPE, {input, wanted}, {flat});
  builder.op(Op::EXPAND_DIMS, {flat, list({1})}, {output});
  builder.output(output);
  return builder.build();
}

// Boxes in the hundreds, then scores.
ModelPtr detector_model() {
  Net net;
  const Net::Ref features = net.input({1, 4, 4, 3});
  const Net::Ref boxes =
      net.op(Op::MUL, {net.conv(features, 4), net.constant({1}, {300})}, {1, 4, 4, 4});
  const Net::Ref scores = net.unary(Op::LOGISTIC, net.conv(features, 2));
  return net.finish({net.op(Op::CONCATENATION, {boxes, scores}, {1, 4, 4, 6},
                            "ConcatenationOptions {axis: -1}")});
}

TEST(Edit, AFixedShapeReachesEveryTensorAndFoldsTheArithmetic) {
  const EditResult result = edited(open_batch_model(), {.input_shapes = {"x=5,2,3"}});
  EXPECT_THAT(operator_names(*result.model), ElementsAre("RESHAPE", "EXPAND_DIMS"));
  EXPECT_EQ(end_of(result, true).display_shape(), (Shape{5, 1, 6}));
  EXPECT_EQ(result.check.samples, 3);
  EXPECT_EQ(result.check.largest_difference, 0);
}

TEST(Edit, AShapeThatTheModelCannotTakeIsRefusedWithTheNode) {
  const ModelPtr model = open_batch_model();
  EXPECT_THAT(error_of([&] { edited(model, {.input_shapes = {"1,2,4"}}); }),
              HasSubstr("node 3 (RESHAPE)"));
  EXPECT_THAT(error_of([&] { edited(model, {.input_shapes = {"1,6"}}); }), HasSubstr("2 axes"));
  EXPECT_THAT(error_of([&] { edited(model, {.input_shapes = {"?,2,3"}}); }),
              HasSubstr("not fixed"));
}

TEST(Edit, AShapeThatDependsOnValuesStaysOpen) {
  Net net;
  const Net::Ref mask =
      net.op(Op::GREATER, {net.input({4}), net.constant({1}, {0.5F})}, {4}, "", 1, Type::Bool);
  const int places = net.builder.tensor("places", Type::Int64, {1, 1}, "shape_signature: [-1, 1]");
  net.builder.op(Op::WHERE, {mask.index}, {places});
  const EditResult result = edited(net.finish({{places}}), {.input_shapes = {"9"}});
  EXPECT_EQ(end_of(result, true).display_shape(), (Shape{-1, 1}));
}

TEST(Edit, ACutDropsWhatIsNoLongerUsed) {
  Net net;
  const Net::Ref early = net.conv(net.input({1, 4, 4, 3}), 64);
  const Net::Ref middle = net.unary(Op::TANH, early);
  const Net::Ref other = net.input({1, 4, 4, 64});
  const Net::Ref sum = net.op(Op::ADD, {middle, other}, middle.shape);
  const ModelPtr model = net.finish({net.conv(sum, 64)});
  const EditResult result =
      edited(model, {.inputs = {std::to_string(early.index)}, .outputs = {"t6"}});
  EXPECT_THAT(operator_names(*result.model), ElementsAre("TANH", "ADD"));
  EXPECT_EQ(end_of(result, false, 0).name, "t3");
  EXPECT_EQ(end_of(result, false, 1).name, "t5");
  EXPECT_LT(bytes_of_model(*result.model).size(), 1000);
  EXPECT_THAT(error_of([&] { edited(model, {.inputs = {"t6"}, .outputs = {"t4"}}); }),
              HasSubstr("no output depends"));
  EXPECT_THAT(error_of([&] { edited(model, {.outputs = {"t1"}}); }), HasSubstr("a constant"));
}

TEST(Edit, AnOperatorThatCannotRunIsCutOffWithAWord) {
  Net net;
  const Net::Ref kept = net.unary(Op::TANH, net.input({1, 4}));
  const int result = net.builder.tensor("result", Type::Float32, {1, 4});
  net.builder.custom_op("Unheard", {kept.index}, {result});
  const EditResult cut = edited(net.finish({{result}}), {.outputs = {"t1"}});
  EXPECT_THAT(operator_names(*cut.model), ElementsAre("TANH"));
  EXPECT_THAT(cut.check.obstacle, HasSubstr("Unheard"));
}

TEST(Edit, TheEndsGoFromAnyTypeToAnyOther) {
  Net net;
  const ModelPtr floats = net.finish({net.dense(net.input({1, 8}), 4)});
  const std::map<std::string, std::vector<std::string>> operators{
      {"float", {"QUANTIZE", "FULLY_CONNECTED", "DEQUANTIZE"}},
      {"int8", {"FULLY_CONNECTED"}},
      {"uint8", {"QUANTIZE", "FULLY_CONNECTED", "QUANTIZE"}}};
  for (const Type from : {Type::Float32, Type::Int8, Type::UInt8}) {
    const ModelPtr model = quantized(floats, {.io = from}).model;
    for (const auto& [to, names] : operators) {
      const EditResult result = edited(model, {.io = to});
      EXPECT_EQ(operator_names(*result.model), names) << type_name(from) << " to " << to;
      EXPECT_TRUE(type_name(end_of(result, false).type).starts_with(to));
      EXPECT_TRUE(type_name(end_of(result, true).type).starts_with(to));
      EXPECT_EQ(end_of(result, true).name, "t3");
      EXPECT_EQ(result.check.largest_difference, 0);
    }
  }
  EXPECT_THAT(error_of([&] { edited(floats, {.io = "int8"}); }), HasSubstr("has no scale"));
}

TEST(Edit, SplittingGivesADetectorItsScoresBack) {
  const QuantizeResult joined = quantized(detector_model());
  const OutputAgreement together = joined.agreement.value_or(Agreement()).outputs.at(0);
  EXPECT_GT(together.whole.sqnr_db(), 30);
  EXPECT_EQ(together.sums.worst_part(), 1);
  EXPECT_TRUE(together.sums.calls_for_split());

  const EditResult split = edited(detector_model(), {.split_outputs = true});
  EXPECT_EQ(end_of(split, true, 1).shape, (Shape{1, 4, 4, 2}));
  EXPECT_GT(worst_db(quantized(split.model)), 30);
  EXPECT_THAT(error_of([&] { edited(split.model, {.split_outputs = true}); }),
              HasSubstr("nothing to split"));
}

TEST(Edit, TheFindingOnMixedRangesCarriesASplitThatMendsIt) {
  const ModelPtr model = quantized(detector_model(), {.io = Type::Int8}).model;
  Findings findings = check_structure(*model);
  offer_split(*model, findings);
  ASSERT_EQ(findings.at(0).id, "concat-ranges");
  EXPECT_THAT(findings[0].advice, HasSubstr("--split-outputs --output"));
  const EditResult result = edited(model, findings[0].fix.value_or(EditRequest()));
  EXPECT_EQ(end_of(result, true, 1).quantization->scales.at(0), 1.0F / 256);
}

TEST(Edit, ASplitReachesThroughAReshapeToTheFinerScale) {
  ModelBuilder builder;
  const auto int8 = [&](const char* name, const Shape& shape, double scale) {
    return builder.tensor(name, Type::Int8, shape,
                          fmt::format("quantization: {{scale: [{}], zero_point: [0]}}", scale));
  };
  const int scores =
      builder.input("scores", Type::Int8, {2, 2}, "quantization: {scale: [0.25], zero_point: [0]}");
  const int coarse = int8("coarse", {2, 2}, 64);
  const int flat = int8("flat", {1, 4}, 64);
  const int joined = int8("joined", {1, 8}, 64);
  const int boxes =
      builder.input("boxes", Type::Int8, {1, 4}, "quantization: {scale: [64], zero_point: [0]}");
  builder.op(Op::QUANTIZE, {scores}, {coarse});
  builder.op(Op::RESHAPE, {coarse}, {flat}, "ReshapeOptions {new_shape: [1, 4]}");
  builder.op(Op::CONCATENATION, {boxes, flat}, {joined}, "ConcatenationOptions {axis: 1}", 2);
  builder.output(joined);
  const EditResult result = edited(builder.build(), {.split_outputs = true});
  EXPECT_THAT(operator_names(*result.model), ElementsAre("RESHAPE"));
  EXPECT_EQ(end_of(result, true, 1).quantization->scales.at(0), 0.25F);
  EXPECT_EQ(end_of(result, true, 1).shape, (Shape{1, 4}));
  EXPECT_EQ(result.check.largest_difference, 0);
}

TEST(Edit, AGpuFindingCarriesAnEditOnlyIfThatMendsIt) {
  const auto first_fix = [](const ModelPtr& model) {
    Findings findings = target_findings(*model, predict_gpu(*model));
    offer_target_fixes(model, gpu_target(), findings);
    return findings.at(0).fix;
  };
  const ModelPtr model = open_batch_model();
  const EditRequest fix = first_fix(model).value_or(EditRequest());
  EXPECT_EQ(fix, (EditRequest{.input_shapes = {"1,2,3"}, .for_gpu = true}));
  EXPECT_FALSE(edited(model, fix).gpu_after->has_warnings());

  Net net;
  EXPECT_FALSE(first_fix(net.finish({net.unary(Op::ROUND, net.input({1, 4}))})));
}

TEST(Edit, TheCommandInAnAdviceKeepsNamesAsText) {
  Model model;
  model.source.path = "it's $(here).zip";
  model.source.entry = "a;b\n.tflite";
  EXPECT_THAT(edit_command_text(model, {.for_gpu = true}),
              HasSubstr(R"(edit 'it'\''s $(here).zip' --entry 'a;b\)"));
}

}  // namespace
}  // namespace litelens::test
