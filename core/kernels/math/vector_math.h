#pragma once

#include <cstddef>
#include <span>

// Float loops in the widest vectors that the CPU has. An output may be the same as an input.
namespace litelens::simd {

enum class Unary {
  Abs,
  Neg,
  Square,
  Sqrt,
  Rsqrt,
  Exp,
  Logistic,
  Tanh,
  Erf,
  Gelu,
  GeluTanh,
  HardSwish
};
void unary(Unary function, std::span<const float> in, float* out);

void clamp(std::span<const float> in, float min, float max, float* out);

enum class Binary { Add, Sub, Mul, Div, Min, Max, SquaredDifference, Prelu };

// An operand with step 0 is one value for all. The result is clamped to [min, max]; NaN stays.
void binary(Binary function, const float* a, std::size_t a_step, const float* b, std::size_t b_step,
            std::size_t count, float min, float max, float* out);

// total[i] += in[i]
void accumulate(std::span<const float> in, float* total);

float sum(std::span<const float> in);
float dot(std::span<const float> a, const float* b);

// One row.
void softmax(std::span<const float> in, float beta, float* out);

}  // namespace litelens::simd
