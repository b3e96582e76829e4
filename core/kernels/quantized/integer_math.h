#pragma once

#include <cstddef>
#include <cstdint>

#include "core/kernels/quantized/fixed_point.h"

// Integer loops in the widest vectors that the CPU has. They work on steps, which are stored values
// less their zero point, in 16 bits whatever the tensor's type. Sums wrap at 32 bits, as they do in
// the runtime.
namespace litelens::quantized {

// Integer inputs may be read a vector past their end, and so may buffers of steps and sums be
// written: give each this many spare elements. An Array's padding is enough for reading.
inline constexpr std::int64_t kSlack = 32;

// Where results go: the zero point is added, and the value clamped and stored. Nothing is written
// past the last value, unless there is room.
struct Destination {
  std::byte* data = nullptr;
  std::int64_t value_bytes = 1;  // 1 or 2.
  std::int32_t zero_point = 0;
  std::int32_t min = 0;
  std::int32_t max = 0;

  // For filling an array in order: so many values from `data` on may be spilled into.
  std::int64_t room = 0;

  Destination from(std::int64_t index) const {
    Destination rest = *this;
    rest.data += index * value_bytes;
    rest.room -= index;
    return rest;
  }
};

void bytes_to_steps(const std::byte* in, bool is_signed, std::int32_t zero_point,
                    std::int64_t count, std::int16_t* out);

// round(in / divisor × factor + offset), halves away from zero. NaN counts as 0.
void round_floats(const float* in, std::int64_t count, float divisor, float factor, float offset,
                  const Destination& out);

struct FloatRange {
  float min;
  float max;
};
inline constexpr FloatRange kAnyFloat{-std::numeric_limits<float>::infinity(),
                                      std::numeric_limits<float>::infinity()};

// Of the values and 0. Both are NaN if a value is not finite.
FloatRange float_range(const float* in, std::int64_t count);

void store_steps(const std::int32_t* steps, std::int64_t count, const Destination& out);
void rescale_in_place(std::int32_t* sums, std::int64_t count, Multiplier by);
void rescale_sums(const std::int32_t* sums, std::int64_t count, Multiplier by,
                  const Destination& out);

// A bias and a multiplier for each position of a period, which repeats over the sums.
struct ChannelScaling {
  const std::int32_t* bias;
  const std::int32_t* multiplier;
  const std::int32_t* left_shift;
  const std::int32_t* right_shift;
  std::int64_t period;
};
void rescale_channels(const std::int32_t* sums, std::int64_t count, const ChannelScaling& scaling,
                      const Destination& out);

// Sums past 32 bits are doubles, which hold them exactly and which every CPU has vectors of.
// totals[i] += sums[i] × weight
void add_to_wide(const std::int32_t* sums, std::int64_t count, double weight, double* totals);

// (sums + bias) × factors, halves rounded up, saturated.
void scale_wide(const double* sums, const double* bias, const double* factors, std::int64_t count,
                std::int32_t* out);

// out = clamp(base + sums × (scale × scales)). `out` may be `base`.
void sums_to_floats(const std::int32_t* sums, std::int64_t count, float scale, const float* scales,
                    const float* base, FloatRange clamp, float* out);

enum class Combination { Add, Subtract, SquaredDifference, Multiply, Prelu, Minimum, Maximum };

// The first three bring both operands to one scale: each is shifted left by `headroom` and
// rescaled. Prelu rescales a positive value by `first`.
struct Combiner {
  Combination kind = Combination::Add;
  int headroom = 0;
  Multiplier first;
  Multiplier second;
  Multiplier result;
};
void combine(const Combiner& how, const std::int16_t* a, const std::int16_t* b, std::int64_t count,
             const Destination& out);

// totals[i] += in[i]
void add_steps(const std::int16_t* in, std::int64_t count, std::int32_t* totals);
std::int32_t sum_steps(const std::int16_t* in, std::int64_t count);

// The pixels under a pooling window; there is at least one.
struct Patch {
  const std::int16_t* first;
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t row_stride;
  std::int64_t channels;
};
void pool_patch(const Patch& patch, bool average, const Destination& out);

// The four neighbours of a resized pixel, and how far it lies towards the lower and right ones.
struct Neighbours {
  const std::int16_t* upper_left;
  const std::int16_t* upper_right;
  const std::int16_t* lower_left;
  const std::int16_t* lower_right;
  float down;
  float right;
};

// For 8-bit values. With `in_fixed_point`, the distances are multiples of 1/1024.
void blend_pixel(const Neighbours& around, bool in_fixed_point, std::int64_t channels,
                 const Destination& out);

}  // namespace litelens::quantized
