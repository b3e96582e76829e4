#include "core/compare/error_sums.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace litelens {
namespace {

constexpr double kNotMeasured = std::numeric_limits<double>::quiet_NaN();

// Independent sums, so that the compiler can keep them in vectors without reordering any.
constexpr std::size_t kErrorLanes = 4;

ErrorSums sums_if_all_finite(std::span<const float> reference, std::span<const float> values) {
  std::array<double, kErrorLanes> signal{}, candidate{}, product{}, noise{}, largest{};
  for (std::size_t i = 0; i + kErrorLanes <= reference.size(); i += kErrorLanes) {
    for (std::size_t lane = 0; lane < kErrorLanes; ++lane) {
      const double a = reference[i + lane];
      const double b = values[i + lane];
      const double error = std::abs(b - a);
      signal[lane] += a * a;
      candidate[lane] += b * b;
      product[lane] += a * b;
      noise[lane] += error * error;
      largest[lane] = error > largest[lane] ? error : largest[lane];
    }
  }
  ErrorSums sums;
  for (std::size_t lane = 0; lane < kErrorLanes; ++lane) {
    sums.add({signal[lane], candidate[lane], product[lane], noise[lane], largest[lane],
              reference.size() / kErrorLanes});
  }
  return sums;
}

}  // namespace

void ErrorSums::add(std::span<const float> reference, std::span<const float> values) {
  std::size_t done = 0;
  if (const ErrorSums quick = sums_if_all_finite(reference, values); std::isfinite(quick.noise)) {
    add(quick);
    done = quick.count;
  }
  for (std::size_t i = done; i < reference.size(); ++i) {
    const double a = reference[i];
    const double b = values[i];
    if (std::isfinite(a) && std::isfinite(b)) {
      add({a * a, b * b, a * b, (b - a) * (b - a), std::abs(b - a), 1});
    } else if (a != b && !(std::isnan(a) && std::isnan(b))) {
      ++non_finite;
    }
  }
}

void ErrorSums::add(const ErrorSums& other) {
  signal += other.signal;
  candidate += other.candidate;
  product += other.product;
  noise += other.noise;
  max_error = std::max(max_error, other.max_error);
  count += other.count;
  non_finite += other.non_finite;
}

double ErrorSums::sqnr_db() const {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (non_finite > 0) return -kInfinity;
  if (count == 0) return kNotMeasured;
  return noise == 0 ? kInfinity : 10 * std::log10(signal / noise);
}

double ErrorSums::rmse() const {
  return count == 0 ? kNotMeasured : std::sqrt(noise / static_cast<double>(count));
}

double ErrorSums::rmse_in_steps(double step) const {
  return step > 0 ? rmse() / step : kNotMeasured;
}

double ErrorSums::cosine() const {
  if (count == 0) return kNotMeasured;
  if (noise == 0) return 1;
  if (signal == 0 || candidate == 0) return 0;
  return std::clamp(product / (std::sqrt(signal) * std::sqrt(candidate)), -1.0, 1.0);
}

}  // namespace litelens
