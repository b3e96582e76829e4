// Mel-frequency cepstral coefficients of a power spectrogram.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/kernels/families.h"
#include "core/kernels/support/entries.h"
#include "core/kernels/support/operands.h"

namespace litelens::kernels {
namespace {

double mel_of(double hertz) { return 1127 * std::log1p(hertz / 700); }

// Triangular filters overlap by half, so a bin is shared between the two peaks on either side.
struct MelShare {
  std::int64_t bin = 0;
  std::int64_t lower_peak = 0;  // Channel c has peak c + 1; peak 0 is the lower limit.
  double weight = 0;            // Of the lower peak.
};

struct MelBand {
  double low;
  double high;
  double bin_hertz;
};

// Fails unless the band fits the sample rate.
MelBand mel_band(const Node& node, std::int64_t bins) {
  // The runtime reads both limits as whole numbers.
  const double low = std::trunc(node.option("lower_frequency_limit").real());
  const double high = std::trunc(node.option("upper_frequency_limit").real());
  const auto rate = static_cast<double>(node.input(1).integer());
  require(bins >= 2 && rate > 0, "the spectrogram has {} bins at {} Hz", bins, rate);
  const double bin_hertz = rate / 2 / static_cast<double>(bins - 1);
  require(low >= 0 && low < high && high / bin_hertz < static_cast<double>(bins),
          "the band from {} to {} Hz does not fit a sample rate of {} Hz", low, high, rate);
  return {low, high, bin_hertz};
}

std::vector<MelShare> mel_shares(const Node& node, std::int64_t bins, std::int64_t channels) {
  const auto [low, high, bin_hertz] = mel_band(node, bins);
  const double spacing = (mel_of(high) - mel_of(low)) / static_cast<double>(channels + 1);
  require(spacing > 0, "the band from {} to {} Hz is too narrow", low, high);
  std::vector<MelShare> shares;
  for (auto bin = static_cast<std::int64_t>(1.5 + low / bin_hertz);
       bin <= static_cast<std::int64_t>(high / bin_hertz); ++bin) {
    const double place = (mel_of(static_cast<double>(bin) * bin_hertz) - mel_of(low)) / spacing;
    const double peak = std::clamp(std::floor(place), 0.0, static_cast<double>(channels));
    shares.push_back({bin, static_cast<std::int64_t>(peak), peak + 1 - place});
  }
  return shares;
}

// The first rows of the DCT-II matrix.
std::vector<double> cosine_rows(std::int64_t rows, std::int64_t channels) {
  const auto count = static_cast<double>(channels);
  std::vector<double> matrix;
  for (std::int64_t i = 0; i < rows; ++i) {
    for (std::int64_t j = 0; j < channels; ++j) {
      const double angle = std::numbers::pi * static_cast<double>(i * (2 * j + 1)) / (2 * count);
      matrix.push_back(std::sqrt(2 / count) * std::cos(angle));
    }
  }
  return matrix;
}

void run_mfcc(Node& node) {
  constexpr std::int64_t kMostChannels = 4096;
  constexpr double kSilence = 1e-12;
  const Array& in = node.input(0);
  require_rank(in, 3, "the spectrogram");
  const std::int64_t channels = node.option("filterbank_channel_count").integer();
  const std::int64_t count = node.option("dct_coefficient_count").integer();
  require(count >= 1 && count <= channels && channels <= kMostChannels,
          "it asks for {} coefficients of {} channels", count, channels);
  const Shape shape{in.dim(0), in.dim(1), count};
  node.output().announce(shape);
  if (node.output().size() > 0) mel_band(node, in.dim(2));
  float* out = node.output().allocate<float>(shape).data();
  if (node.output().size() == 0) return;
  const std::vector<MelShare> shares = mel_shares(node, in.dim(2), channels);
  const std::vector<double> cosines = cosine_rows(count, channels);
  std::vector<double> peaks;
  for (std::int64_t start = 0; start < in.size(); start += in.dim(2)) {
    node.host->check_stop();
    const float* powers = in.values<float>().data() + start;
    peaks.assign(channels + 2, 0);
    for (const MelShare& share : shares) {
      const double magnitude = std::sqrt(static_cast<double>(powers[share.bin]));
      peaks[share.lower_peak] += magnitude * share.weight;
      peaks[share.lower_peak + 1] += magnitude * (1 - share.weight);
    }
    for (double& peak : peaks) peak = std::log(std::max(peak, kSilence));
    for (std::int64_t i = 0; i < count; ++i) {
      *out++ = static_cast<float>(
          std::inner_product(peaks.begin() + 1, peaks.end() - 1, &cosines[i * channels], 0.0));
    }
  }
}

}  // namespace

void add_mfcc_kernel(Registry& registry) {
  registry.add_custom("Mfcc", floating(stateless(run_mfcc)));
}

}  // namespace litelens::kernels
