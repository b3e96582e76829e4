#include "core/kernels/quantized/fixed_point.h"

#include <gemmlowp/fixedpoint/fixedpoint.h>

#include <array>
#include <atomic>
#include <bit>
#include <cmath>

namespace litelens::quantized {
namespace {

// The fixed-point series cost some hundred cycles a value, so each result is kept, for all threads.
// Filling the whole table ahead would take longer than a small model's profile.
template <std::int16_t (*kFunction)(std::int16_t)>
void apply_remembered(std::span<std::int16_t> values) {
  static std::array<std::atomic<std::int16_t>, 1 << 16> results;
  for (std::int16_t& value : values) {
    std::atomic<std::int16_t>& slot = results[static_cast<std::uint16_t>(value)];
    std::int16_t result = slot.load(std::memory_order_relaxed);
    if (result == 0) {
      result = kFunction(value);
      slot.store(result, std::memory_order_relaxed);
    }
    value = result;
  }
}

std::int16_t logistic_series(std::int16_t x) {
  return gemmlowp::logistic(gemmlowp::FixedPoint<std::int16_t, 3>::FromRaw(x)).raw();
}

template <int kIntegerBits>
std::int16_t tanh_series(std::int16_t x) {
  return gemmlowp::tanh(gemmlowp::FixedPoint<std::int16_t, kIntegerBits>::FromRaw(x)).raw();
}

}  // namespace

double wide_factor(Multiplier by) {
  return std::ldexp(std::min<std::int64_t>((by.value + 0x8000LL) >> 16, 0x7FFF), by.shift - 15);
}

std::int32_t round_to_int(double value) {
  if (std::isnan(value)) return 0;
  return saturate<std::int32_t>(std::llround(std::clamp(value, -0x1p32, 0x1p32)));
}

Multiplier inverse_square_root(std::int32_t value) {
  if (value <= 1) return {std::numeric_limits<std::int32_t>::max(), 0};

  // Powers of four bring the value between 2^27 and 2^29, where five Newton steps from 1 suffice.
  const int fours = (static_cast<int>(std::bit_width(static_cast<std::uint32_t>(value))) - 28) >> 1;
  const std::int32_t normal = fours > 0 ? value >> (2 * fours) : value << (-2 * fours);
  const std::int32_t half = shift_right_rounded(normal >> 1, 1);
  constexpr std::int32_t kUnit = 1 << 28;
  std::int32_t root = kUnit;
  for (int step = 0; step < 5; ++step) {
    const std::int32_t cube = shift_left_saturated(high_product(high_product(root, root), root), 6);
    root = shift_left_saturated(high_product(kUnit / 2 * 3, root) - high_product(half, cube), 3);
  }
  constexpr std::int32_t kRootOfHalf = 1'518'500'250;
  root = high_product(root, kRootOfHalf);
  const int shift = -11 - fours;
  return shift > 0 ? Multiplier{shift_left_saturated(root, shift), 0} : Multiplier{root, shift};
}

std::int32_t exp_of_negative(std::int32_t x) {
  return gemmlowp::exp_on_negative_values(gemmlowp::FixedPoint<std::int32_t, 5>::FromRaw(x)).raw();
}

std::int32_t reciprocal_of_one_plus(std::int32_t x) {
  const auto fraction = gemmlowp::FixedPoint<std::int32_t, 0>::FromRaw(x);
  return gemmlowp::one_over_one_plus_x_for_x_in_0_1(fraction).raw();
}

void gate_logistic(std::span<std::int16_t> values) { apply_remembered<logistic_series>(values); }

void gate_tanh(int integer_bits, std::span<std::int16_t> values) {
  static constexpr std::array kByIntegerBits = {
      apply_remembered<tanh_series<0>>, apply_remembered<tanh_series<1>>,
      apply_remembered<tanh_series<2>>, apply_remembered<tanh_series<3>>,
      apply_remembered<tanh_series<4>>, apply_remembered<tanh_series<5>>,
      apply_remembered<tanh_series<6>>};
  kByIntegerBits.at(integer_bits)(values);
}

}  // namespace litelens::quantized
