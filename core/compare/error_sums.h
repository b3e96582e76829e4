#pragma once

#include <cstdint>
#include <span>

namespace litelens {

// How far a candidate's values are from a reference's, as sums that can be added up.
struct ErrorSums {
  double signal = 0;     // Σ reference²
  double candidate = 0;  // Σ candidate²
  double product = 0;    // Σ reference × candidate
  double noise = 0;      // Σ (candidate − reference)²
  double max_error = 0;
  std::uint64_t count = 0;

  // Values that are NaN or infinite on one side only. They, and those that are so on both sides,
  // stay out of the sums.
  std::uint64_t non_finite = 0;

  // The spans are equally long.
  void add(std::span<const float> reference, std::span<const float> values);
  void add(const ErrorSums& other);

  bool is_measured() const { return count > 0 || non_finite > 0; }
  bool is_exact() const { return count > 0 && noise == 0 && non_finite == 0; }

  // Infinity without any error; minus infinity for error without signal, or with non-finite
  // values; NaN if nothing was measured. The others are NaN then too.
  double sqnr_db() const;
  double rmse() const;
  double cosine() const;

  // NaN without a step.
  double rmse_in_steps(double step) const;

  // The factor that best turns the reference into the candidate.
  double gain() const { return product / signal; }
};

}  // namespace litelens
