#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include "core/model/requantization.h"

// The runtime's fixed-point arithmetic. Its roundings are kept exactly, since a step of difference
// in one layer grows over the next ones.
namespace litelens::quantized {

template <typename T>
T saturate(std::int64_t value) {
  return static_cast<T>(std::clamp<std::int64_t>(value, std::numeric_limits<T>::min(),
                                                 std::numeric_limits<T>::max()));
}

// The nearest integer, halves away from zero, saturated; 0 for NaN.
std::int32_t round_to_int(double value);

// a × b / 2^31, halves rounded up.
inline std::int32_t high_product(std::int32_t a, std::int32_t b) {
  return saturate<std::int32_t>((std::int64_t{a} * b + (1 << 30)) >> 31);
}

// value / 2^bits, halves rounded away from zero.
inline std::int32_t shift_right_rounded(std::int32_t value, int bits) {
  if (bits == 0) return value;
  const std::int64_t half = (std::int64_t{1} << (bits - 1)) - (value < 0 ? 1 : 0);
  return static_cast<std::int32_t>((value + half) >> bits);
}

// For up to 31 bits.
inline std::int32_t shift_left_saturated(std::int32_t value, int bits) {
  return saturate<std::int32_t>(value * (std::int64_t{1} << bits));
}

inline std::int32_t rescale(std::int32_t value, Multiplier by) {
  if (by.shift > 0) return high_product(shift_left_saturated(value, by.shift), by.value);
  return shift_right_rounded(high_product(value, by.value), -by.shift);
}

// Sums past 32 bits are scaled by only 16 bits of a multiplier, and halves are rounded up.
double wide_factor(Multiplier by);

// 1 / √value; 1 for a value below 2.
Multiplier inverse_square_root(std::int32_t value);

// e^x as Q0.31, for an x ≤ 0 in Q5.26.
std::int32_t exp_of_negative(std::int32_t x);

// 1 / (1 + x), for 0 ≤ x < 1; both in Q0.31.
std::int32_t reciprocal_of_one_plus(std::int32_t x);

// The gate functions of an integer LSTM, in place, to Q0.15. The logistic function takes Q3.12.
inline constexpr int kMostTanhIntegerBits = 6;
void gate_logistic(std::span<std::int16_t> values);
void gate_tanh(int integer_bits, std::span<std::int16_t> values);

}  // namespace litelens::quantized
