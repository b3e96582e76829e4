#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "tests/core/compare/sample_twins.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

ErrorSums sums_of(const std::vector<float>& reference, const std::vector<float>& values) {
  ErrorSums sums;
  sums.add(reference, values);
  return sums;
}

TEST(ErrorSums, GivesTheTextbookFigures) {
  const ErrorSums sums = sums_of({6, 0, 0, 0, 8}, {6, 0.6F, 0, 0, 7.2F});
  EXPECT_NEAR(sums.sqnr_db(), 20, 1e-5);
  EXPECT_NEAR(sums.rmse(), std::sqrt(0.2), 1e-6);
  EXPECT_NEAR(sums.rmse_in_steps(0.5), 2 * std::sqrt(0.2), 1e-6);
  EXPECT_NEAR(sums.max_error, 0.8, 1e-6);
  EXPECT_NEAR(sums.cosine(), 93.6 / (10 * std::sqrt(88.2)), 1e-6);
}

TEST(ErrorSums, AValueThatIsNonFiniteOnOneSideOnlyIsTheWorstError) {
  EXPECT_TRUE(sums_of({1, -INFINITY, NAN, 3e38F}, {1, -INFINITY, NAN, 3e38F}).is_exact());
  const ErrorSums sums = sums_of({1, 2, 3, 4}, {1, NAN, 3, 5});
  EXPECT_EQ(sums.non_finite, 1);
  EXPECT_EQ(sums.count, 3);
  EXPECT_EQ(sums.sqnr_db(), -INFINITY);
}

TEST(TwinHistogram, KeepsEveryValueAsItsRangeGrows) {
  TwinHistogram histogram;
  histogram.add(std::vector{0.0F, 0.0F}, std::vector{0.0F, NAN});
  histogram.add(std::vector{1.5F, -0.5F}, std::vector{1.5F, 1.25F});
  histogram.add(std::vector{100.0F}, std::vector{99.5F});
  EXPECT_EQ(histogram.min(), -1);
  EXPECT_EQ(histogram.max(), 101);
  EXPECT_THAT(std::span(histogram.reference()).first(3), ElementsAre(1, 2, 1));
  EXPECT_THAT(std::span(histogram.candidate()).first(3), ElementsAre(0, 1, 2));
  EXPECT_THAT(std::span(histogram.candidate()).last(2), ElementsAre(1, 0));
  histogram.add(std::vector{-3e38F}, std::vector{3e38F});
  EXPECT_EQ(std::reduce(histogram.reference().begin(), histogram.reference().end()), 6);
  EXPECT_LE(histogram.reference().size(), TwinHistogram::kMostBins);
}

// y = x + first, z = y + second.
ModelPtr two_additions(const std::vector<float>& first, const std::vector<float>& second) {
  ModelBuilder builder;
  int last = builder.input("x", Type::Float32, {1, 2});
  for (const auto* addend : {&first, &second}) {
    const int sum = builder.tensor(addend == &first ? "y" : "z", Type::Float32, {1, 2});
    builder.op(Op::ADD,
               {std::exchange(last, sum), builder.constant("c", Type::Float32, {2}, *addend)},
               {sum});
  }
  builder.output(last);
  return builder.build();
}

Measurement measured_on(const ModelPtr& reference, const ModelPtr& candidate,
                        const std::vector<std::vector<float>>& samples) {
  const TempDir folder;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    folder.write(fmt::format("{}.bin", i), as_text(std::as_bytes(std::span(samples[i]))));
  }
  const Dataset dataset(input_specs(*reference, 0), {.sources = {{.path = folder.path()}}});
  return measure_error(compare_models(reference, candidate), dataset);
}

TEST(Measurement, OwnErrorLeavesOutWhatEarlierLayersDid) {
  const Measurement measurement =
      measured_on(two_additions({1, 1}, {1, 1}), two_additions({1, 3}, {1, 1}), {{1, 0}, {5, 0}});
  const ActivationError& last = measurement.rows[2];
  EXPECT_TRUE(last.sums.own.is_exact());
  EXPECT_EQ(last.sums.accumulated.max_error, 2);
  EXPECT_DOUBLE_EQ(last.sums.accumulated.rmse(), std::sqrt(2));
  EXPECT_EQ(last.top1_agreement(), 0.5);
  EXPECT_EQ(measurement.ranking[0], 1);
}

ModelPtr reshape_of(Type type, const std::string& extra) {
  ModelBuilder builder;
  const int output = builder.tensor("y", type, {4}, extra);
  builder.op(Op::RESHAPE,
             {builder.input("x", type, {1, 4}, extra),
              builder.constant<int>("shape", Type::Int32, {1}, {4})},
             {output});
  builder.output(output);
  return builder.build();
}

TEST(Measurement, CountsClippingAndChargesItToTheInputThatClips) {
  const Measurement measurement =
      measured_on(reshape_of(Type::Float32, ""),
                  reshape_of(Type::Int8, "quantization: {scale: [1], zero_point: [0]}"),
                  {{-200, 127.25F, 300, 400}});
  EXPECT_EQ(measurement.rows[0].sums.clipped_low, 1);
  EXPECT_EQ(measurement.rows[0].sums.clipped_high, 2);
  EXPECT_EQ(measurement.rows[0].clipped_share(), 0.75);
  EXPECT_EQ(measurement.rows[0].sums.accumulated.max_error, 273);
  EXPECT_EQ(measurement.rows[1].cause, 0);
  EXPECT_THAT(measurement.warnings, ElementsAre(HasSubstr("75.0% of the values are clipped")));
}

}  // namespace
}  // namespace litelens::test
