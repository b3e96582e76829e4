#include <cfloat>
#include <cmath>
#include <numeric>

#include "core/profile/profile_csv.h"
#include "tests/core/profile/profile_fixture.h"
#include "tests/support/instruction_sets.h"

namespace litelens::test {
namespace {

using namespace testing;

// Each value's place from 0 to `bins`, by the documented float64 formula, in ascending order.
std::vector<double> positions_by_definition(const FloatSamples& samples, int bins) {
  std::vector<double> values;
  for (const auto& sample : samples) values.insert(values.end(), sample.begin(), sample.end());
  std::ranges::sort(values);
  const double low = values.front();
  const double high = values.back();
  for (double& value : values) value = low == high ? 0 : (value - low) * (bins / (high - low));
  return values;
}

std::vector<std::uint64_t> counts_by_definition(const FloatSamples& samples, int bins) {
  std::vector<std::uint64_t> counts(bins);
  for (const double position : positions_by_definition(samples, bins)) {
    ++counts[std::min(static_cast<int>(position), bins - 1)];
  }
  return counts;
}

// The floats on and beside every edge of 1,000 bins and of 256.
FloatSamples samples_on_edges(float low, float high) {
  std::vector<float> values;
  for (const int bins : {1000, 256}) {
    for (int edge = 0; edge <= bins; ++edge) {
      const auto on = static_cast<float>(low + (static_cast<double>(high) - low) * edge / bins);
      values.insert(values.end(), {std::nextafter(on, low), on, std::nextafter(on, high)});
    }
  }
  return {values};
}

std::vector<FloatSamples> awkward_datasets() {
  std::vector<float> spikes(5000, 6.F);
  std::fill_n(spikes.begin(), 2000, -0.F);
  std::fill_n(spikes.begin(), 500, 1.7F);
  FloatSamples masked = bell_samples(2, 3000);
  masked[1][5] = -FLT_MAX;
  // Enough values to be counted in pairs, and more of one pair than a 16-bit counter holds.
  FloatSamples crowd = samples_on_edges(-1, 3);
  const std::vector<float> edges = crowd[0];
  while (crowd[0].size() < 20'000) crowd[0].insert(crowd[0].end(), edges.begin(), edges.end());
  crowd.emplace_back(140'001, 0.3F);
  return {bell_samples(3, 4999),
          bell_samples(5, 17'001),
          crowd,
          bell_samples(2, 5000, 1000, 1e-4F),
          bell_samples(2, 5000, -3, 1e-2F),
          bell_samples(2, 5000, 0, 1e-41F),
          bell_samples(2, 5000, 0, 1e30F),
          bell_samples(3, 5),
          samples_on_edges(-1, 1),
          samples_on_edges(0.1F, 255.3F),
          samples_on_edges(-FLT_MAX, FLT_MAX),
          masked,
          {spikes},
          {std::vector<float>(300, 2.5F)},
          {std::vector<float>(300, 0.F), std::vector<float>(300, -1e-3F)}};
}

TEST(Histogram, ExactCountsFollowTheFloat64DefinitionOnEveryInstructionSet) {
  for (const FloatSamples& samples : awkward_datasets()) {
    const ProfileCase data(relu_model(), samples);
    for (const int bins : {1, 256, 1000}) {
      const auto expected = counts_by_definition(samples, bins);
      on_every_instruction_set([&] {
        for (const bool statistics : {false, true}) {
          EXPECT_EQ(data.run({.bins = bins, .statistics = statistics}).tensors[0].counts.values(),
                    expected)
              << samples[0][0] << ", " << bins << " bins";
        }
      });
    }
  }
}

// Without statistics, it counts a sample before it knows the sample's range.
TEST(Histogram, SinglePassCountsTheSameWithAndWithoutStatistics) {
  auto datasets = awkward_datasets();
  datasets.push_back(bell_samples(12, 9001));
  datasets.back()[8][4000] = NAN;
  datasets.back()[9][9000] = INFINITY;
  datasets.back()[10][77] = 3e9F;
  for (const FloatSamples& samples : datasets) {
    const ProfileCase data(relu_model(), samples);
    const std::string expected = profile_csv(data.run({.single_pass = true}));
    on_every_instruction_set([&] {
      EXPECT_EQ(profile_csv(data.run({.single_pass = true, .statistics = false})), expected);
    });
  }
}

// The documented bound: no value is counted more than a quarter of a bin from where it lies.
TEST(Histogram, SinglePassKeepsRangesAndTotalsAndMovesNoValueFar) {
  for (const FloatSamples& samples : awkward_datasets()) {
    const ProfileCase data(relu_model(), samples);
    for (const int bins : {7, 256, 1000}) {
      const TensorProfile exact = data.run({.bins = bins}).tensors[0];
      const TensorProfile quick = data.run({.bins = bins, .single_pass = true}).tensors[0];
      EXPECT_EQ(quick.min, exact.min);
      EXPECT_EQ(quick.max, exact.max);
      const auto counts = quick.counts.values();
      EXPECT_EQ(std::reduce(counts.begin(), counts.end()), exact.total);
      const auto positions = positions_by_definition(samples, bins);
      const auto truly_below = [&](double edge) {
        return std::ranges::lower_bound(positions, edge) - positions.begin();
      };
      std::ptrdiff_t below = 0;
      for (int edge = 1; edge < bins; ++edge) {
        below += static_cast<std::ptrdiff_t>(counts[edge - 1]);
        ASSERT_GE(below, truly_below(edge - 0.25))
            << samples[0][0] << ", edge " << edge << " of " << bins;
        ASSERT_LE(below, truly_below(edge + 0.25))
            << samples[0][0] << ", edge " << edge << " of " << bins;
      }
    }
  }
}

TEST(Histogram, SinglePassDoesNotDependOnTheOrderOfSamples) {
  FloatSamples samples = bell_samples(6, 6000);
  samples.push_back(std::vector<float>(6000, -1e-30F));
  samples.push_back({1e9F});
  const std::string forwards =
      profile_csv(ProfileCase(relu_model(), samples).run({.single_pass = true}));
  std::ranges::reverse(samples);
  EXPECT_EQ(profile_csv(ProfileCase(relu_model(), samples).run({.single_pass = true})), forwards);
}

TEST(Histogram, StatisticsAgreeWithPlainArithmetic) {
  for (const auto& [centre, width] :
       {std::pair{0.F, 1.F}, {1000.F, 0.01F}, {0.F, 1e-25F}, {0.F, 1e30F}}) {
    const FloatSamples samples = bell_samples(3, 7001, centre, width);
    std::vector<double> values;
    for (const auto& sample : samples) values.insert(values.end(), sample.begin(), sample.end());
    std::ranges::sort(values);
    const auto count = static_cast<double>(values.size());
    const double mean = std::reduce(values.begin(), values.end()) / count;
    double variance = 0;
    for (const double value : values) variance += (value - mean) * (value - mean) / count;

    const TensorStatistics found = *ProfileCase(relu_model(), samples).run().tensors[0].statistics;
    EXPECT_NEAR(found.mean, mean, 1e-5 * width);
    EXPECT_NEAR(found.deviation, std::sqrt(variance), 1e-5 * width);
    for (std::size_t index = 0; index < kPercentiles.size(); ++index) {
      EXPECT_NEAR(found.percentiles[index],
                  values[static_cast<std::size_t>(count * kPercentiles[index] / 100)],
                  (values.back() - values.front()) / 2048);
    }
  }
}

TEST(Histogram, ZerosAreCountedAndHoldTheirPercentiles) {
  const FloatSamples samples = bell_samples(1, 9001, -1);
  const Profile profile = ProfileCase(relu_model(), samples).run();
  const TensorStatistics& relu = *profile.tensors[1].statistics;
  EXPECT_EQ(relu.zeros, std::ranges::count_if(samples[0], [](float value) { return value <= 0; }));
  EXPECT_THAT(relu.percentiles,
              ElementsAre(0, 0, 0, 0, 0, 0, DoubleNear(1.33, 0.1), Gt(1.5), Gt(2)));
}

TEST(Histogram, AnOutlierInFirstPlaceSpoilsNeitherMeanNorDeviation) {
  std::vector<float> values(100'000, 0.37F);
  values[0] = -1e9F;
  const TensorStatistics found =
      *ProfileCase(relu_model(), FloatSamples{values}).run().tensors[0].statistics;
  EXPECT_NEAR(found.mean, -9999.63, 0.01);
  EXPECT_NEAR(found.deviation, 1e9 * std::sqrt(99'999.0) / 100'000, 1);
}

TEST(Histogram, OutliersAndMasksDoNotMovePercentiles) {
  for (const auto& [outlier, times] : {std::pair{1e5F, 1}, {-FLT_MAX, 1}, {-1e9F, 3000}}) {
    FloatSamples samples = bell_samples(4, 5001);
    std::fill_n(samples[3].begin(), times, outlier);
    std::fill_n(samples[2].begin(), 2000, -0.F);
    std::vector<double> values;
    for (const auto& sample : samples) values.insert(values.end(), sample.begin(), sample.end());
    std::ranges::sort(values);
    const ProfileCase data(relu_model(), samples);
    for (const bool single_pass : {false, true}) {
      const TensorStatistics found = *data.run({.single_pass = single_pass}).tensors[0].statistics;
      for (std::size_t index = 0; index < kPercentiles.size(); ++index) {
        const double rank =
            std::ceil(static_cast<double>(values.size()) * kPercentiles[index] / 100);
        const double expected = values[static_cast<std::size_t>(rank) - 1];
        EXPECT_NEAR(found.percentiles[index], expected, std::abs(expected) / 128)
            << outlier << ", " << index;
      }
    }
  }
}

}  // namespace
}  // namespace litelens::test
