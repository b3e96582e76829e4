#include "core/analysis/inspect/moments.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace litelens {
namespace {

// Two lanes are what every x86-64 and Arm64 CPU has.
using DoublePair = double __attribute__((vector_size(16)));
using MaskPair = decltype(DoublePair{} == DoublePair{});

DoublePair pair_at(std::span<const double> values, std::size_t index) {
  DoublePair pair;
  std::memcpy(&pair, values.data() + index, sizeof pair);
  return pair;
}

// The values are divided by two to this power.
int scale_exponent(const ValueMoments& moments) {
  const double largest = moments.finite > 0 ? std::max(-moments.min, moments.max) : 0;
  if (largest > 0x1p400) return 600;
  return largest > 0 && largest < 0x1p-400 ? -600 : 0;
}

ValueMoments moments_one_by_one(std::span<const double> values) {
  ValueMoments moments;
  for (const double value : values) {
    if (!std::isfinite(value)) {
      ++(std::isnan(value) ? moments.nans : moments.infinities);
      continue;
    }
    ++moments.finite;
    moments.zeros += value == 0 ? 1 : 0;
    moments.min = std::min(moments.min, value);
    moments.max = std::max(moments.max, value);
  }
  if (moments.finite == 0) return moments;
  const double factor = std::ldexp(1.0, -scale_exponent(moments));
  double sum = 0;
  for (const double value : values) sum += std::isfinite(value) ? value * factor : 0;
  moments.scaled_mean = sum / static_cast<double>(moments.finite);
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    const double offset = value * factor - moments.scaled_mean;
    moments.scaled_squared_deviations += offset * offset;
  }
  return moments;
}

// For a multiple of four values. A NaN or an infinity shows in the spread.
ValueMoments moments_four_at_a_time(std::span<const double> values) {
  DoublePair low = pair_at(values, 0);
  DoublePair high = low;
  DoublePair sum{};
  MaskPair zeros{};
  for (std::size_t i = 0; i < values.size(); i += 4) {
    const DoublePair a = pair_at(values, i);
    const DoublePair b = pair_at(values, i + 2);
    const DoublePair smaller = a < b ? a : b;
    const DoublePair larger = a > b ? a : b;
    low = low < smaller ? low : smaller;
    high = high > larger ? high : larger;
    sum += a + b;
    zeros -= (a == 0) + (b == 0);
  }
  const double mean = (sum[0] + sum[1]) / static_cast<double>(values.size());
  DoublePair squares{};
  for (std::size_t i = 0; i < values.size(); i += 4) {
    const DoublePair a = pair_at(values, i) - mean;
    const DoublePair b = pair_at(values, i + 2) - mean;
    squares += a * a + b * b;
  }
  const ValueMoments moments{.finite = std::ssize(values),
                             .zeros = zeros[0] + zeros[1],
                             .min = std::min(low[0], low[1]),
                             .max = std::max(high[0], high[1]),
                             .scaled_mean = mean,
                             .scaled_squared_deviations = squares[0] + squares[1]};
  const bool holds =
      std::isfinite(moments.scaled_squared_deviations) && scale_exponent(moments) == 0;
  return holds ? moments : moments_one_by_one(values);
}

}  // namespace

ValueMoments ValueMoments::of(std::span<const double> values) {
  const std::size_t whole = values.size() / 4 * 4;
  ValueMoments moments = moments_one_by_one(values.subspan(whole));
  if (whole > 0) moments.merge(moments_four_at_a_time(values.first(whole)));
  return moments;
}

ValueMoments ValueMoments::repeated(std::int64_t times) const {
  ValueMoments all = *this;
  for (std::int64_t* count : {&all.finite, &all.nans, &all.infinities, &all.zeros}) *count *= times;
  all.scaled_squared_deviations *= static_cast<double>(times);
  return all;
}

void ValueMoments::merge(const ValueMoments& other) {
  nans += other.nans;
  infinities += other.infinities;
  if (other.finite == 0) return;
  const int own_exponent = scale_exponent(*this);
  const auto own_count = static_cast<double>(finite);
  finite += other.finite;
  zeros += other.zeros;
  min = std::min(min, other.min);
  max = std::max(max, other.max);

  const int own_change = own_exponent - scale_exponent(*this);
  const int other_change = scale_exponent(other) - scale_exponent(*this);
  const double own_mean = std::ldexp(scaled_mean, own_change);
  const double shift = std::ldexp(other.scaled_mean, other_change) - own_mean;
  const double weight = static_cast<double>(other.finite) / static_cast<double>(finite);
  scaled_mean = own_mean + shift * weight;
  scaled_squared_deviations = std::ldexp(scaled_squared_deviations, 2 * own_change) +
                              std::ldexp(other.scaled_squared_deviations, 2 * other_change) +
                              shift * shift * weight * own_count;
}

// Rounding could carry either past the largest double.
double ValueMoments::mean() const {
  return std::clamp(std::ldexp(scaled_mean, scale_exponent(*this)), min, max);
}

double ValueMoments::deviation() const {
  const double scaled = std::sqrt(scaled_squared_deviations / static_cast<double>(finite));
  return std::min(std::ldexp(scaled, scale_exponent(*this)), std::max(-min, max));
}

}  // namespace litelens
