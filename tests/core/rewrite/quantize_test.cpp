#include <gmock/gmock.h>

#include "core/compare/comparison_tables.h"
#include "core/model/operator_table.h"
#include "core/profile/profile_csv.h"
#include "core/profile/profiler.h"
#include "core/quantize/report.h"
#include "tests/core/rewrite/net.h"

namespace litelens::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const Tensor& operand(const Model& model, int op, std::size_t position) {
  const Subgraph& graph = model.subgraphs[0];
  return graph.tensors[graph.operators.at(op).inputs.at(position)];
}

ModelPtr small_classifier() {
  Net net;
  const Net::Ref features =
      net.depthwise(net.unary(Op::RELU, net.conv(net.input({1, 4, 4, 3}), 40, 3)));
  const Net::Ref pooled = net.op(Op::AVERAGE_POOL_2D, {features}, {1, 1, 1, 40},
                                 "Pool2DOptions {padding: VALID, stride_w: 1, stride_h: 1, "
                                 "filter_width: 4, filter_height: 4}");
  return net.finish({net.unary(Op::SOFTMAX, net.dense(pooled, 3), "SoftmaxOptions {beta: 1}")});
}

// The second layer undoes how unlike the first one's channels are, as after a folded batch norm.
ModelPtr uneven_channels() {
  constexpr int kChannels = 8;
  Net net;
  const Net::Ref uneven = net.conv(net.input({1, 6, 6, 4}), kChannels, 1, "RELU", 8);
  std::vector<float> weights(kChannels);
  for (int channel = 0; channel < kChannels; ++channel)
    weights[channel] = std::exp2(static_cast<float>(channel));
  return net.finish({net.op(
      Op::DEPTHWISE_CONV_2D,
      {uneven, net.constant({1, 1, 1, kChannels}, weights), net.noise({kChannels}, 0)},
      uneven.shape, "DepthwiseConv2DOptions {stride_w: 1, stride_h: 1, depth_multiplier: 1}")});
}

TEST(Quantize, Int8HasTheFormThatTheRuntimesDemand) {
  const QuantizeResult result = quantized(small_classifier());
  const Model& model = *result.model;
  EXPECT_THAT(operator_names(model), ElementsAre("QUANTIZE", "CONV_2D", "DEPTHWISE_CONV_2D", "MEAN",
                                                 "FULLY_CONNECTED", "SOFTMAX", "DEQUANTIZE"));
  EXPECT_EQ(fused_activation_of(model.subgraphs[0].operators[1]), "RELU");
  EXPECT_EQ(model.subgraphs[0].operators[1].version, 3);
  EXPECT_EQ(operand(model, 2, 1).quantization->axis, 3);
  EXPECT_THAT(operand(model, 2, 1).quantization->zero_points, testing::Each(0));
  EXPECT_EQ(operand(model, 2, 2).type, Type::Int32);
  EXPECT_EQ(operand(model, 2, 2).quantization->scales.at(7),
            operand(model, 2, 0).quantization->scales.at(0) *
                operand(model, 2, 1).quantization->scales.at(7));
  EXPECT_EQ(affine_of(operand(model, 6, 0).quantization), (Affine{1.0 / 256, -128}));
  EXPECT_EQ(result.calibration_samples, 16);
  EXPECT_GT(worst_db(result), 35);
  EXPECT_THAT(
      quantize_report(result),
      AllOf(Contains(HasSubstr("agrees closely with the float model on 4 held-back samples")),
            Contains(HasSubstr("top-1")), Contains("Nothing stayed in float.")));
}

TEST(Quantize, EachOtherSchemeHasItsTypes) {
  const ModelPtr source = small_classifier();
  const QuantizeResult wide = quantized(source, {.scheme = Scheme::Int16x8});
  EXPECT_EQ(operand(*wide.model, 1, 0).type, Type::Int16);
  EXPECT_EQ(operand(*wide.model, 1, 0).quantization->zero_points.at(0), 0);
  EXPECT_EQ(operand(*wide.model, 1, 2).type, Type::Int64);
  EXPECT_GT(worst_db(wide), 50);

  const QuantizeResult dynamic = quantized(source, {.scheme = Scheme::Dynamic});
  EXPECT_EQ(operand(*dynamic.model, 0, 1).type, Type::Int8);
  EXPECT_EQ(operand(*dynamic.model, 0, 2).type, Type::Float32);
  EXPECT_EQ(dynamic.model->subgraphs[0].operators[0].version, 5);
  EXPECT_THAT(dynamic.float_nodes.at(FloatCause::FewWeights), ElementsAre(2, 4));
  EXPECT_GT(worst_db(dynamic), 40);

  // XNNPACK fails on a layer whose bias is not halved with its weights.
  const QuantizeResult half = quantized(source, {.scheme = Scheme::Float16});
  EXPECT_EQ(operand(*half.model, 0, 0).type, Type::Float16);
  EXPECT_EQ(operand(*half.model, 1, 0).type, Type::Float16);
  EXPECT_GT(worst_db(half), 60);
}

TEST(Quantize, EveningOutTheChannelsBeatsPlainRangesAndCompareSeesThroughIt) {
  const ModelPtr source = uneven_channels();
  const QuantizeResult best = quantized(source);
  EXPECT_EQ(best.method, Method::Equalized);
  EXPECT_GT(worst_db(best), worst_db(quantized(source, {.minmax = true})) + 10);

  const Comparison comparison = compare_models(source, best.model);
  for (const ActivationError& row : measure_error(comparison, random_data(*source, 4)).rows) {
    EXPECT_GT(row.sums.accumulated.sqnr_db(), 25);
    EXPECT_GT(row.sums.own.sqnr_db(), 25);
  }
  for (const WeightError& weight : comparison.weights) {
    if (weight.error.signal > 0) {
      EXPECT_GT(weight.error.sqnr_db(), 20);
    }
  }
}

TEST(Quantize, ClippingThatMakesNoDifferenceIsNotBlamed) {
  Net net;
  const Net::Ref uneven = net.conv(net.input({1, 6, 6, 4}), 8, 1, "RELU", 8);
  std::vector<float> weights(8);
  for (std::size_t channel = 0; channel < 8; ++channel)
    weights[channel] = -20 * std::exp2(static_cast<float>(channel));
  const Net::Ref mostly_negative = net.op(
      Op::DEPTHWISE_CONV_2D,
      {uneven, net.constant({1, 1, 1, 8}, weights), net.constant({8}, std::vector<float>(8, 3))},
      uneven.shape, "DepthwiseConv2DOptions {stride_w: 1, stride_h: 1, depth_multiplier: 1}");
  const ModelPtr source = net.finish({net.unary(Op::HARD_SWISH, mostly_negative)});
  const ModelPtr model = quantized(source).model;
  EXPECT_NEAR(affine_of(operand(*model, 3, 0).quantization).range(Type::Int8).min, -3, 0.1);
  for (const ActivationError& row :
       measure_error(compare_models(source, model), random_data(*source, 4)).rows) {
    EXPECT_GT(row.sums.accumulated.sqnr_db(), 15);
  }
}

TEST(Quantize, FittedWeightsBeatTheNearestOnes) {
  // Few inputs spread over many channels, so that one weight's error can be made up by others.
  Net net;
  const ModelPtr source = net.finish({net.conv(net.conv(net.input({1, 6, 6, 2}), 48), 8)});
  EXPECT_GT(worst_db(quantized(source, {.scheme = Scheme::Int16x8})),
            worst_db(quantized(source, {.scheme = Scheme::Int16x8, .minmax = true})) + 3);
}

TEST(Quantize, TheBytesDependOnNeitherTheRunNorTheThreads) {
  const ModelPtr source = small_classifier();
  EXPECT_EQ(bytes_of_model(*quantized(source, {.threads = 1}).model),
            bytes_of_model(*quantized(source, {.threads = 3}).model));
}

TEST(Quantize, WhatStaysFloatIsListedWithItsCause) {
  Net net;
  const Net::Ref kept = net.dense(net.unary(Op::SIN, net.dense(net.input({1, 4}), 4)), 4);
  const Net::Ref masked =
      net.op(Op::ADD, {net.dense(kept, 4), net.constant({4}, {0, 0, 0, -1e9F})}, {1, 4});
  const QuantizeResult result =
      quantized(net.finish({net.unary(Op::SOFTMAX, masked, "SoftmaxOptions {beta: 1}")}),
                {.io = Type::Int8, .keep_float = {2}});
  EXPECT_THAT(result.float_nodes.at(FloatCause::NoKernel), ElementsAre(1));
  EXPECT_THAT(result.float_nodes.at(FloatCause::Asked), ElementsAre(2));
  EXPECT_THAT(result.float_nodes.at(FloatCause::Unbounded), ElementsAre(4, 5));
  EXPECT_EQ(operator_names(*result.model).back(), "QUANTIZE");
  EXPECT_GT(worst_db(result), 30);
  EXPECT_THAT(quantize_report(result),
              Contains(HasSubstr("SIN at node 1, since the runtime has no kernel")));
}

TEST(Quantize, DeadChannelsAndConstantResultsGetUsableScales) {
  Net net;
  const Net::Ref input = net.input({1, 2});
  const Net::Ref nearly_dead = net.op(
      Op::FULLY_CONNECTED,
      {input, net.constant({3, 2}, {1, 1, 1e-12F, 0, 0, 0}), net.constant({3}, {0, 2, 0})}, {1, 3});
  const Net::Ref zeros = net.op(Op::SUB, {nearly_dead, nearly_dead}, {1, 3});
  const ModelPtr source = net.finish({net.op(Op::ADD, {zeros, nearly_dead}, {1, 3})});
  keep_for_oracle("dead_channels", *source);
  for (const bool minmax : {false, true})
    EXPECT_GT(worst_db(quantized(source, {.minmax = minmax}, 200)), 30);
}

TEST(Quantize, SharedWeightsAreStoredOnce) {
  Net net;
  const Net::Ref weights = net.noise({64, 64}, 0.2F);
  Net::Ref value = net.input({1, 64});
  for (int use = 0; use < 3; ++use)
    value = net.op(Op::FULLY_CONNECTED, {value, weights, net.noise({64})}, {1, 64});
  const ModelPtr model = quantized(net.finish({value})).model;
  EXPECT_EQ(operand(*model, 1, 1).buffer, operand(*model, 3, 1).buffer);
}

TEST(Quantize, MediaPipesTransposedConvolutionBecomesTheBuiltin) {
  Net net;
  const std::vector<int> inputs{net.input({1, 3, 3, 4}).index, net.noise({2, 3, 3, 4}).index,
                                net.noise({2}).index};
  const int output = net.builder.tensor("large", Type::Float32, {1, 6, 6, 2});
  const std::array<std::int32_t, 3> same_and_strides{1, 2, 2};
  net.builder.custom_op("Convolution2DTransposeBias", inputs, {output},
                        std::as_bytes(std::span(same_and_strides)));
  const QuantizeResult result = quantized(net.finish({{output}}));
  EXPECT_THAT(operator_names(*result.model),
              ElementsAre("QUANTIZE", "TRANSPOSE_CONV", "DEQUANTIZE"));
  EXPECT_GT(worst_db(result), 35);
}

TEST(Quantize, AnOperatorThatThePlainRuntimeLacksMustBeKeptByName) {
  Net net;
  const int output = net.builder.tensor("out", Type::Float32, {1, 64});
  net.builder.custom_op("Mine", {net.dense(net.input({1, 64}), 64).index}, {output});
  const ModelPtr source = net.finish({{output}});
  const auto halve = [&](std::set<int> kept) {
    return quantize_model(source, nullptr,
                          {.scheme = Scheme::Float16, .keep_float = std::move(kept)},
                          TempDir() / "q");
  };
  EXPECT_THAT(error_of([&] { halve({}); }), HasSubstr("keep Mine in float"));
  EXPECT_EQ(operator_names(*halve({1}).model).back(), "Mine");
}

TEST(Quantize, AnInputThatNothingReadsTakesTheTypeOfTheEnds) {
  Net net;
  net.input({1, 2});
  const ModelPtr model =
      quantized(net.finish({net.dense(net.input({1, 4}), 4)}), {.io = Type::UInt8}).model;
  const Subgraph& graph = model->subgraphs[0];
  EXPECT_EQ(graph.tensors[graph.inputs.at(0)].type, Type::UInt8);
}

TEST(Quantize, AProfileGivesTheRangesOfItsOwnModelOnly) {
  const TempDir folder;
  const ModelPtr source = small_classifier();
  const auto csv =
      folder.write("p.csv", profile_csv(run_profile(source, random_data(*source, 20), {})));
  const QuantizeResult blind =
      quantize_model(source, nullptr, {.profile = csv}, folder / "q.tflite");
  EXPECT_THAT(quantize_headline(blind), HasSubstr("not measured"));
  EXPECT_GT(worst_db(quantized(source, {.profile = csv})), 35);
  EXPECT_THAT(error_of([&] { quantized(uneven_channels(), {.profile = csv}); }),
              HasSubstr("p.csv does not fit"));
}

TEST(Quantize, RefusalsNameTheCauseAndLeaveNoFile) {
  const TempDir folder;
  const auto refusal = [&](const ModelPtr& model, const Dataset* dataset,
                           const QuantizeOptions& options = {}) {
    return error_of([&] { quantize_model(model, dataset, options, folder / "q.tflite"); });
  };
  const ModelPtr source = small_classifier();
  const Dataset dataset = random_data(*source, 5);
  EXPECT_THAT(refusal(quantized(source).model, &dataset), HasSubstr("already quantized"));
  EXPECT_THAT(refusal(source, nullptr), HasSubstr("Give a dataset or a profile"));
  EXPECT_THAT(refusal(source, &dataset, {.scheme = Scheme::Dynamic, .io = Type::Int8}),
              HasSubstr("Only the int8 scheme"));

  Net net;
  const ModelPtr roots = net.finish({net.dense(net.unary(Op::SQRT, net.input({1, 8})), 2)});
  const Dataset negative = random_data(*roots, 5);
  EXPECT_THAT(refusal(roots, &negative), AllOf(HasSubstr("NaN"), HasSubstr("SQRT")));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Quantize, ASampleWithNanIsNamedWhetherOrNotItIsHeldBack) {
  Net net;
  const ModelPtr source = net.finish({net.dense(net.input({1, 1}), 2)});
  for (const int bad : {0, 4}) {
    const TempDir folder;
    for (int sample = 0; sample < 5; ++sample) {
      const float value = sample == bad ? NAN : static_cast<float>(sample);
      folder.write(fmt::format("data/{}.bin", sample),
                   as_text(std::as_bytes(std::span(&value, 1))));
    }
    const Dataset dataset(input_specs(*source, 0), {.sources = {{.path = folder / "data"}}});
    EXPECT_THAT(error_of([&] { quantize_model(source, &dataset, {}, folder / "q.tflite"); }),
                AllOf(HasSubstr(fmt::format("{}.bin", bad)), HasSubstr("NaN")));
  }
}

TEST(Quantize, ACancelledRunLeavesNoFile) {
  const TempDir folder;
  const ModelPtr source = small_classifier();
  const Dataset dataset = random_data(*source, 10);
  std::stop_source stop;
  const auto stop_while_fitting = [&](std::string_view stage, std::uint64_t, std::uint64_t) {
    if (stage == "Fitting layers") stop.request_stop();
  };
  EXPECT_THROW(quantize_model(source, &dataset, {}, folder / "q.tflite",
                              {stop.get_token(), stop_while_fitting}),
               Cancelled);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Quantize, HeldBackSamplesAreSpreadUnlessTheOrderMatters) {
  EXPECT_THAT(split_samples(10, false).held_back, ElementsAre(4, 9));
  EXPECT_THAT(split_samples(10, true).held_back, ElementsAre(8, 9));
  EXPECT_THAT(split_samples(2, false).held_back, ElementsAre(1));
  EXPECT_TRUE(split_samples(1, false).held_back.empty());
}

TEST(Quantize, NodesAreNumbersRunsOrOperators) {
  const ModelPtr model = small_classifier();
  EXPECT_THAT(parse_nodes(model->subgraphs[0], "0, 2-3,softmax"), ElementsAre(0, 2, 3, 5));
  EXPECT_THAT(error_of([&] { parse_nodes(model->subgraphs[0], "6"); }), HasSubstr("0 to 5"));
  EXPECT_THAT(error_of([&] { parse_nodes(model->subgraphs[0], "TANH"); }),
              HasSubstr("no node 'TANH'"));
}

TEST(CompareOutputs, TheWorstPartLeadsAndOnlyClassesHaveATop1) {
  Net net;
  const Net::Ref features = net.input({1, 4, 4, 3});
  const Net::Ref boxes =
      net.op(Op::MUL, {net.conv(features, 4), net.constant({1}, {900})}, {1, 4, 4, 4});
  const Net::Ref joined =
      net.op(Op::CONCATENATION, {boxes, net.unary(Op::LOGISTIC, net.conv(features, 2))},
             {1, 4, 4, 6}, "ConcatenationOptions {axis: 3}");
  const ModelPtr source = net.finish({joined, net.conv(features, 2)});
  const Comparison comparison = compare_models(source, quantized(source).model);
  EXPECT_THAT(
      output_texts(comparison, measure_error(comparison, random_data(*source, 4))),
      ElementsAre(AllOf(HasSubstr("the worst of its 2 parts, 4 to 5 along axis 3, has SQNR 0.0 dB"),
                        HasSubstr("all zeros"), Not(HasSubstr("top-1"))),
                  Not(HasSubstr("top-1")), HasSubstr("--split-outputs")));
}

}  // namespace
}  // namespace litelens::test
