#include <algorithm>
#include <vector>

#include "core/kernels/math/vector_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/math/matmul_simd.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/math/functions-inl.h"

HWY_BEFORE_NAMESPACE();
namespace litelens::simd::HWY_NAMESPACE {

// Six rows of two vectors fill twelve of the sixteen registers that every target has.
constexpr std::size_t kTileRows = 6;
constexpr std::size_t kPanelWidth = 2 * kFloatLanes;

// One row of `a` against the rows of `b`, read in place: packing would cost as much as the product.
void row_times_rows(const float* a, const float* b, std::size_t k, std::size_t n, float* out) {
  constexpr std::size_t kRows = 8;
  const FloatTag d;
  const std::size_t whole = k - k % kFloatLanes;
  for (std::size_t first = 0; first < n; first += kRows) {
    const float* rows[kRows];
    Floats totals[kRows];
#pragma GCC unroll 8
    for (std::size_t r = 0; r < kRows; ++r) {
      rows[r] = b + std::min(first + r, n - 1) * k;
      totals[r] = splat(0);
    }
    for (std::size_t i = 0; i < whole; i += kFloatLanes) {
      const Floats x = hn::LoadU(d, a + i);
#pragma GCC unroll 8
      for (std::size_t r = 0; r < kRows; ++r) {
        totals[r] = hn::MulAdd(x, hn::LoadU(d, rows[r] + i), totals[r]);
        __builtin_prefetch(b + (first + kRows) * k + i * kRows + r * kFloatLanes);
      }
    }
#pragma GCC unroll 8
    for (std::size_t r = 0; r < kRows; ++r) {
      float total = lane_sum(totals[r]);
      for (std::size_t i = whole; i < k; ++i) total += a[i] * rows[r][i];
      if (first + r < n) out[first + r] = total;
    }
  }
}

void multiply_tile(const float* a, const float* panel, std::size_t rows, std::size_t k,
                   std::size_t columns, std::size_t n, float* out) {
  const FloatTag d;
  const float* from[kTileRows];
  Floats totals[kTileRows][2];
#pragma GCC unroll 6
  for (std::size_t r = 0; r < kTileRows; ++r) {
    from[r] = a + std::min(r, rows - 1) * k;
    totals[r][0] = totals[r][1] = splat(0);
  }
  for (std::size_t i = 0; i < k; ++i, panel += kPanelWidth) {
    const Floats left = hn::LoadU(d, panel);
    const Floats right = hn::LoadU(d, panel + kFloatLanes);
#pragma GCC unroll 6
    for (std::size_t r = 0; r < kTileRows; ++r) {
      const Floats x = splat(from[r][i]);
      totals[r][0] = hn::MulAdd(x, left, totals[r][0]);
      totals[r][1] = hn::MulAdd(x, right, totals[r][1]);
    }
  }
  HWY_ALIGN float tile[kTileRows][kPanelWidth];
  const bool whole = rows == kTileRows && columns == kPanelWidth;
#pragma GCC unroll 6
  for (std::size_t r = 0; r < kTileRows; ++r) {
    float* to = whole ? out + r * n : tile[r];
    hn::StoreU(totals[r][0], d, to);
    hn::StoreU(totals[r][1], d, to + kFloatLanes);
  }
  for (std::size_t r = 0; r < rows && !whole; ++r) std::copy_n(tile[r], columns, out + r * n);
}

void matmul_any(const float* a, const float* b, bool transpose_b, std::size_t m, std::size_t k,
                std::size_t n, float* out) {
  if (transpose_b && m < 4) {
    for (std::size_t row = 0; row < m; ++row) row_times_rows(a + row * k, b, k, n, out + row * n);
    return;
  }
  std::vector<float> panel(k * kPanelWidth);
  for (std::size_t first = 0; first < n; first += kPanelWidth) {
    const std::size_t columns = std::min(kPanelWidth, n - first);
    for (std::size_t i = 0; i < k; ++i) {
      float* to = &panel[i * kPanelWidth];
      if (transpose_b) {
        for (std::size_t c = 0; c < columns; ++c) to[c] = b[(first + c) * k + i];
      } else {
        std::copy_n(b + i * n + first, columns, to);
      }
    }
    for (std::size_t row = 0; row < m; row += kTileRows) {
      multiply_tile(a + row * k, panel.data(), std::min(kTileRows, m - row), k, columns, n,
                    out + row * n + first);
    }
  }
}

}  // namespace litelens::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace litelens::simd {

HWY_EXPORT(matmul_any);

void matmul(const float* a, const float* b, bool transpose_b, std::size_t m, std::size_t k,
            std::size_t n, float* out) {
  if (m != 0 && n != 0) HWY_DYNAMIC_DISPATCH(matmul_any)(a, b, transpose_b, m, k, n, out);
}

}  // namespace litelens::simd
#endif
