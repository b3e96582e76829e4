#include "core/model/requantization.h"
#include "tests/core/health/health_fixture.h"

namespace litelens::test {
namespace {

using testing::IsEmpty;

TEST(Health, AHealthyLayerGivesNothing) { EXPECT_THAT(IntegerLayer().findings(), IsEmpty()); }

TEST(Health, ZeroNegativeAndInfiniteScalesAreErrors) {
  EXPECT_THAT(IntegerLayer{.output = scaled({0})}.findings(), only("error scale-invalid", "is 0."));
  EXPECT_THAT(IntegerLayer{.input = scaled({-1})}.findings(),
              only("error scale-invalid", "is -1."));
  EXPECT_THAT(IntegerLayer{.weights = scaled({0.25, INFINITY})}.findings(),
              only("error scale-invalid", "Channel 1 has the scale inf"));
}

TEST(Health, AbsurdScalesAreWarnings) {
  EXPECT_THAT(IntegerLayer{.output = scaled({9e5})}.findings(), IsEmpty());
  EXPECT_THAT(IntegerLayer{.output = scaled({2e6})}.findings(),
              only("warning scale-absurd", "2e+06"));
  const auto with_input_scale = [](double scale) {
    return IntegerLayer{.input = scaled({scale}), .bias = scaled({scale / 4, scale / 8})}
        .findings();
  };
  EXPECT_THAT(with_input_scale(2e-12), IsEmpty());
  EXPECT_THAT(with_input_scale(5e-13), only("warning scale-absurd", "5e-13"));
}

TEST(Health, ABiasScaleMustBeTheProductOfTheOtherTwo) {
  EXPECT_THAT(IntegerLayer{.bias = scaled({0.125, 0.0626})}.findings(), IsEmpty());
  EXPECT_THAT(IntegerLayer{.bias = scaled({0.125, 0.125})}.findings(),
              only("error bias-scale", "Channel 1's scale is 0.125, but 0.5 × 0.125 = 0.0625"));
}

TEST(Health, ADeadChannelOfScaleZeroIsANote) {
  EXPECT_THAT(
      (IntegerLayer{.weights = scaled({0.25, 0}), .bias = scaled({0.125, 0})}.findings()),
      testing::AllOf(testing::SizeIs(2), testing::Each(testing::StartsWith("note scale-zero"))));
}

TEST(Health, ABiasAtTheLimitIsSaturated) {
  EXPECT_THAT((IntegerLayer{.bias_values = {1, -2'147'483'647}}.findings()),
              only("warning bias-saturated",
                   "1 of 2 values at the limit of int32, the first in channel 1"));
}

TEST(Health, AWrongAxisIsAnErrorOnWeightsAndAWarningWhereItCanBeReadAround) {
  EXPECT_THAT(IntegerLayer{.weights = scaled({1, 1, 1, 1}, 0, 1)}.findings(),
              only("error quantized-axis", "along axis 1 of 2×4"));
  EXPECT_THAT(IntegerLayer{.bias = scaled({0.125, 0.0625}, 0, 3)}.findings(),
              only("warning quantized-axis", "axis is 3"));
}

TEST(Health, ChannelsThatUseFewStepsOfASharedScaleAreTold) {
  IntegerLayer layer{.weight_values = {127, -90, 30, 5, 3, -3, 0, 1}};
  EXPECT_THAT(layer.findings(), IsEmpty());
  layer.weights = scaled({0.25});
  layer.bias = scaled({0.125});
  EXPECT_THAT(layer.findings(),
              only("warning coarse-channels", "1 of 2 channels span fewer than 8 steps"));
  layer.weight_values[4] = 4;
  EXPECT_THAT(layer.findings(), IsEmpty());
}

TEST(Health, AVolumeConvolutionIsALayerLikeAnyOther) {
  const auto findings_of = [](const std::string& weights, const std::string& bias) {
    ModelBuilder builder;
    builder.op(
        Op::CONV_3D,
        {builder.input("x", Type::Int8, {1, 2, 1, 1, 1}, scaled({0.5})),
         builder.constant<std::int8_t>("w", Type::Int8, {2, 1, 1, 1, 2}, {1, 2, 3, 4}, weights),
         builder.constant<std::int32_t>("b", Type::Int32, {2}, {5, 6}, bias)},
        {builder.tensor("y", Type::Int8, {1, 1, 1, 1, 2}, scaled({1}))});
    // TensorFlow Lite has it only in float, which is not what this is about.
    Findings findings = check_structure(*builder.build());
    std::erase_if(findings, [](const Finding& finding) { return finding.id == "kernel-types"; });
    return told(findings);
  };
  EXPECT_THAT(findings_of(scaled({2, 4}, 0, 4), scaled({1, 2})), IsEmpty());
  EXPECT_THAT(findings_of(scaled({2, 4}, 0, 4), scaled({1, 3})),
              only("error bias-scale", "Channel 1's scale is 3, but 0.5 × 4 = 2"));
  EXPECT_THAT(findings_of(scaled({2, 4}, 0, 0), scaled({1, 2})),
              only("error quantized-axis", "the output channels are axis 4"));
}

std::vector<std::string> findings_of_detector(double box_range) {
  ModelBuilder builder;
  const std::string shared = scaled({box_range / 255}, -128);
  const int scores = builder.tensor("scores", Type::Int8, {1, 4}, scaled({1.0 / 256}, -128));
  const int rescaled = builder.tensor("rescaled", Type::Int8, {1, 4}, shared);
  builder.op(Op::LOGISTIC, {builder.input("logits", Type::Int8, {1, 4}, scaled({0.1}))}, {scores});
  builder.op(Op::QUANTIZE, {scores}, {rescaled});
  builder.op(Op::CONCATENATION, {builder.input("boxes", Type::Int8, {1, 4}, shared), rescaled},
             {builder.tensor("both", Type::Int8, {2, 4}, shared)});
  return told(check_structure(*builder.build()));
}

TEST(Health, BoxesAndScoresInOneTensorAreTold) {
  EXPECT_THAT(findings_of_detector(640),
              only("warning concat-ranges",
                   "Input 1 spans 0..0.9961, which is 0.4 steps of the result's 0..640"));
  EXPECT_THAT(findings_of_detector(30), IsEmpty());
}

std::vector<std::string> findings_of_float_stretch(bool returns_to_integers) {
  ModelBuilder builder;
  int last = builder.input("x", Type::Int8, {4}, scaled({1}));
  for (const Op code : {Op::DEQUANTIZE, Op::SIN, Op::COS}) {
    const int next = builder.tensor("", Type::Float32, {4});
    builder.op(code, {std::exchange(last, next)}, {next});
  }
  if (returns_to_integers)
    builder.op(Op::QUANTIZE, {last}, {builder.tensor("y", Type::Int8, {4}, scaled({1}))});
  return told(check_structure(*builder.build()));
}

TEST(Health, FloatBetweenIntegersIsAnIslandButAFloatEndIsNot) {
  EXPECT_THAT(findings_of_float_stretch(true),
              only("warning float-island", "SIN, COS at nodes 1, 2"));
  EXPECT_THAT(findings_of_float_stretch(false), only("note float-end", "SIN, COS at nodes 1, 2"));
}

TEST(Requantization, GivesEachChannelsMultiplierAndShift) {
  const ModelPtr model = IntegerLayer{.weights = scaled({0.25, 6})}.build();
  const auto channels = requantization_of(model->subgraphs[0], model->subgraphs[0].operators[0]);
  ASSERT_EQ(channels.size(), 2);
  // 1/6 = 2/3 × 2^-2, and 4 = 1/2 × 2^3.
  EXPECT_EQ(channels[0].multiplier.value, 1'431'655'765);
  EXPECT_EQ(channels[0].multiplier.shift, -2);
  EXPECT_EQ(channels[1].multiplier.value, 1 << 30);
  EXPECT_EQ(channels[1].multiplier.shift, 3);
  const ModelPtr hybrid = IntegerLayer{.input = ""}.build();
  EXPECT_THAT(requantization_of(hybrid->subgraphs[0], hybrid->subgraphs[0].operators[0]),
              IsEmpty());
}

}  // namespace
}  // namespace litelens::test
