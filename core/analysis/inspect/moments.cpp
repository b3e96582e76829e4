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

ValueMoments moments_one_by_one(std::span<const double> values) {
  ValueMoments moments;
  long double sum = 0;
  for (const double value : values) {
    if (!std::isfinite(value)) {
      ++(std::isnan(value) ? moments.nans : moments.infinities);
      continue;
    }
    ++moments.finite;
    moments.zeros += value == 0 ? 1 : 0;
    moments.min = std::min(moments.min, value);
    moments.max = std::max(moments.max, value);
    sum += value;
  }
  if (moments.finite == 0) return moments;
  moments.mean = sum / moments.finite;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    moments.squared_deviations += (value - moments.mean) * (value - moments.mean);
  }
  return moments;
}

// For a multiple of four values. A NaN, an infinity or an overflow shows in the spread.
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
  if (!std::isfinite(squares[0] + squares[1])) return moments_one_by_one(values);
  return {.finite = std::ssize(values),
          .zeros = zeros[0] + zeros[1],
          .min = std::min(low[0], low[1]),
          .max = std::max(high[0], high[1]),
          .mean = mean,
          .squared_deviations = squares[0] + squares[1]};
}

}  // namespace

ValueMoments ValueMoments::of(std::span<const double> values) {
  const std::size_t whole = values.size() / 4 * 4;
  ValueMoments moments = moments_one_by_one(values.subspan(whole));
  if (whole > 0) moments.merge(moments_four_at_a_time(values.first(whole)));
  return moments;
}

void ValueMoments::merge(const ValueMoments& other) {
  nans += other.nans;
  infinities += other.infinities;
  if (other.finite == 0) return;
  const long double weight = static_cast<long double>(other.finite) / (finite + other.finite);
  const long double shift = other.mean - mean;
  squared_deviations += other.squared_deviations + shift * shift * weight * finite;
  mean += shift * weight;
  finite += other.finite;
  zeros += other.zeros;
  min = std::min(min, other.min);
  max = std::max(max, other.max);
}

}  // namespace litelens
