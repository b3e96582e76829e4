#include "core/profile/reduce/summary.h"

#include <algorithm>
#include <cmath>

#include "core/profile/reduce/vector_loops.h"

namespace litelens {
namespace {

Summary summarize_in_float64(std::span<const float> values) {
  Summary summary;
  double sum = 0;
  for (const float value : values) {
    if (!std::isfinite(value)) {
      ++(std::isnan(value) ? summary.nans : summary.infinities);
      continue;
    }
    ++summary.count;
    summary.min = std::min(summary.min, value);
    summary.max = std::max(summary.max, value);
    summary.zeros += value == 0 ? 1 : 0;
    sum += value;
  }
  if (summary.count == 0) return summary;
  summary.mean = sum / static_cast<double>(summary.count);
  for (const float value : values) {
    const double offset = value - summary.mean;
    if (std::isfinite(value)) summary.squared_deviations += offset * offset;
  }
  return summary;
}

}  // namespace

// Chan's formula, which stays precise where the mean is large beside the deviation.
void Summary::merge(const Summary& later) {
  zeros += later.zeros;
  nans += later.nans;
  infinities += later.infinities;
  if (later.count == 0) return;
  if (later.min <= min) min_samples = later.min_samples + (later.min == min ? min_samples : 0);
  if (later.max >= max) max_samples = later.max_samples + (later.max == max ? max_samples : 0);
  if (later.min < min) {
    min = later.min;
    min_sample = later.min_sample;
  }
  if (later.max > max) {
    max = later.max;
    max_sample = later.max_sample;
  }
  const double share = static_cast<double>(later.count) / static_cast<double>(count + later.count);
  const double shift = later.mean - mean;
  squared_deviations +=
      later.squared_deviations + shift * shift * static_cast<double>(count) * share;
  mean += shift * share;
  count += later.count;
}

Summary summarize_range(std::span<const float> values) {
  const auto scan = values.empty() ? std::nullopt : scan_range(values);
  if (!scan) return summarize_in_float64(values);
  return {.count = values.size(), .min = scan->min, .max = scan->max};
}

Summary summarize(std::span<const float> values) {
  if (values.empty()) return {};
  const FloatScan scan = scan_floats(values);
  const float width = scan.max - scan.min;
  const bool squares_underflow = width > 0 && width < 1e-12F;
  if (!std::isfinite(scan.sum + scan.squares) || squares_underflow) {
    return summarize_in_float64(values);
  }
  const double shift = scan.sum / static_cast<double>(values.size());
  // The float32 sums are of distances from the first value. They cancel if that one is an outlier,
  // here more than 8 deviations from the mean.
  const double squared_deviations = scan.squares - scan.sum * shift;
  if (scan.sum * shift > 64 * squared_deviations) return summarize_in_float64(values);
  return {.count = values.size(),
          .min = scan.min,
          .max = scan.max,
          .mean = values[0] + shift,
          .squared_deviations = std::max(squared_deviations, 0.0),
          .zeros = scan.zeros};
}

Summary summarize_steps(std::span<const std::uint64_t> counts, double first) {
  Summary summary;
  double sum = 0;
  double squares = 0;
  for (std::size_t step = 0; step < counts.size(); ++step) {
    if (counts[step] == 0) continue;
    const double value = first + static_cast<double>(step);
    const auto weight = static_cast<double>(counts[step]);
    if (summary.count == 0) summary.min = static_cast<float>(value);
    if (value == 0) summary.zeros = counts[step];
    summary.max = static_cast<float>(value);
    summary.count += counts[step];
    sum += weight * value;
    squares += weight * value * value;
  }
  if (summary.count == 0) return summary;
  summary.mean = sum / static_cast<double>(summary.count);
  summary.squared_deviations = std::max(squares - sum * summary.mean, 0.0);
  return summary;
}

}  // namespace litelens
