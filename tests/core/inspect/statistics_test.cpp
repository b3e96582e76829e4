#include "core/analysis/inspect/statistics.h"

#include <gmock/gmock.h>

#include <cfloat>
#include <cmath>

#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

using ::testing::ElementsAre;

template <typename T>
ValueStatistics statistics_of(Type type, const Shape& shape, const std::vector<T>& values,
                              const StatisticsRequest& request,
                              const Quantization& quantization = {}) {
  return value_statistics(
      TensorValues(type, shape, std::as_bytes(std::span(values)), &quantization), request);
}

TEST(Statistics, NanAndInfinityAreCountedApart) {
  const auto statistics =
      statistics_of<float>(Type::Float32, {7}, {1, NAN, 0, -INFINITY, 3, INFINITY, 4}, {.bins = 2});
  EXPECT_EQ(statistics.nans, 1);
  EXPECT_EQ(statistics.infinities, 2);
  EXPECT_EQ(statistics.zeros, 1);
  EXPECT_EQ(statistics.min, 0);
  EXPECT_EQ(statistics.max, 4);
  EXPECT_DOUBLE_EQ(statistics.mean, 2);
  EXPECT_DOUBLE_EQ(statistics.deviation, std::sqrt(2.5));
  EXPECT_THAT(statistics.histogram, ElementsAre(2, 2));
  EXPECT_FALSE(statistics.at_limits);
  EXPECT_TRUE(std::isnan(statistics_of<float>(Type::Float32, {1}, {NAN}, {}).mean));
}

TEST(Statistics, ALargeOffsetDoesNotSwallowTheDeviation) {
  std::vector<double> values(100'002, 1e9);
  for (std::size_t i = 0; i < values.size(); i += 2) values[i] += 2;
  EXPECT_NEAR(statistics_of(Type::Float64, {100'002}, values, {}).deviation, 1, 1e-9);
}

TEST(Statistics, ValuesWhoseSquaresOverflowOrVanishHaveAMeanAndADeviation) {
  for (const double size : {DBL_MAX, 1e200, 1e-200}) {
    // One value in four is negative. The zeros before them fill whole blocks, and halve the mean.
    std::vector<double> values(40'000, 0.0);
    for (std::size_t i = 20'000; i < values.size(); ++i) values[i] = i % 4 == 0 ? -size : size;
    const auto statistics = statistics_of(Type::Float64, {40'000}, values, {});
    EXPECT_NEAR(statistics.mean / size, 0.25, 1e-12) << size;
    EXPECT_NEAR(statistics.deviation / size, std::sqrt(0.5 - 0.25 * 0.25), 1e-12) << size;
  }
}

TEST(Statistics, TheWidestAndNarrowestRangesHaveHistograms) {
  EXPECT_THAT(
      statistics_of<double>(Type::Float64, {4}, {-DBL_MAX, DBL_MAX, DBL_MAX, DBL_MAX}, {.bins = 2})
          .histogram,
      ElementsAre(1, 3));
  EXPECT_THAT(statistics_of<float>(Type::Float32, {2}, {5, 5}, {.bins = 2}).histogram,
              ElementsAre(2, 0));
}

TEST(Statistics, EachChannelIsDequantizedWithItsOwnScale) {
  const Quantization per_axis{Quantization::Kind::PerAxis, {1, 10}, {0, 0}, 1};
  const auto statistics = statistics_of<std::int8_t>(Type::Int8, {3, 2}, {-127, 1, 127, 2, 0, -3},
                                                     {.channel_axis = 1}, per_axis);
  ASSERT_EQ(statistics.channels.size(), 2);
  EXPECT_EQ(statistics.channels[0].max, 127);
  EXPECT_EQ(statistics.channels[1].min, -30);
  EXPECT_EQ(statistics.channels[1].max, 20);
  EXPECT_EQ(statistics.at_limits, 2);
}

TEST(Statistics, IntegerStepsFillTheirBinsEvenly) {
  std::vector<std::uint8_t> ramp(200);
  std::iota(ramp.begin(), ramp.end(), 0);
  const Quantization per_tensor{Quantization::Kind::PerTensor, {0.013F}, {100}};
  EXPECT_EQ(statistics_of(Type::UInt8, {200}, ramp, {}, per_tensor).histogram,
            std::vector<std::uint64_t>(200, 1));
  const auto coarse = statistics_of(Type::UInt8, {200}, ramp, {.bins = 64}, per_tensor);
  EXPECT_EQ(coarse.histogram, std::vector<std::uint64_t>(50, 4));
  EXPECT_EQ(coarse.zeros, 1);
  EXPECT_EQ(coarse.at_limits, 1);
}

TEST(Statistics, TheChannelAxisIsThatOfTheLayerBehindDequantize) {
  ModelBuilder builder;
  const int half = builder.constant<std::uint16_t>("h", Type::Float16, {1, 1, 1, 2}, {0, 0});
  const int weights = builder.tensor("w", Type::Float32, {1, 1, 1, 2});
  builder.op(Op::DEQUANTIZE, {half}, {weights});
  builder.op(Op::DEPTHWISE_CONV_2D, {kNone, weights}, {});
  EXPECT_EQ(channel_axis_of(builder.build()->subgraphs[0], half), 3);
}

TEST(Statistics, AConstantThatIsBroadcastHasItsChannelsLast) {
  for (const Op code : {Op::ADD, Op::SUB, Op::DIV, Op::PRELU}) {
    ModelBuilder builder;
    const int constant = builder.constant<float>("c", Type::Float32, {1, 1, 2}, {1, 2});
    builder.op(code, {kNone, constant}, {});
    EXPECT_EQ(channel_axis_of(builder.build()->subgraphs[0], constant), 2);
  }
}

}  // namespace
}  // namespace litelens::test
