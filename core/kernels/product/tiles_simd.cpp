#include "core/kernels/product/tiles.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/checked.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/product/tiles_simd.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/math/functions-inl.h"

HWY_BEFORE_NAMESPACE();
namespace litelens::simd::HWY_NAMESPACE {

// The sums take 24 of the 32 registers of AVX-512 and NEON, or 12 of the 16 of the others.
constexpr bool kManyRegisters = HWY_ARCH_ARM_A64 || kFloatLanes == 16;
constexpr std::size_t kTileVectors = kManyRegisters ? 4 : 2;
constexpr std::size_t kMostTileRows = 8;

constexpr std::size_t tile_rows(std::size_t vectors) {
  return vectors == kTileVectors ? 6 : kMostTileRows;
}

// A run of tiles of one height.
struct TileRun {
  std::size_t first_row;
  std::size_t tiles;
  const char* ahead;  // Fetched into the second-level cache a little at each step.
  std::size_t ahead_step;
};

template <std::size_t kRows, std::size_t kVectors>
HWY_INLINE void add_products(const float* const (&from)[kRows], std::size_t at,
                             const float* weights, Floats (&sums)[kRows][kVectors]) {
  Floats row[kVectors];
#pragma GCC unroll 4
  for (std::size_t v = 0; v < kVectors; ++v) {
    row[v] = hn::Load(FloatTag(), weights + v * kFloatLanes);
    if (kFloatLanes == 16 && kVectors > 2) __builtin_prefetch(weights + (v + 8 * kVectors) * 16);
  }
#pragma GCC unroll 8
  for (std::size_t r = 0; r < kRows; ++r) {
    const Floats x = splat(from[r][at]);
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kVectors; ++v) sums[r][v] = hn::MulAdd(x, row[v], sums[r][v]);
  }
}

template <std::size_t kRows, std::size_t kVectors>
void multiply_tiles(const PanelProduct& job, TileRun run) {
  const FloatTag d;
  constexpr std::size_t kWidth = kVectors * kFloatLanes;
  const std::size_t last_lanes = job.columns - (kVectors - 1) * kFloatLanes;
  const std::size_t stride = job.output_stride;
  const std::size_t depth = job.depth;
  for (std::size_t top = run.first_row; run.tiles > 0; --run.tiles, top += kRows) {
    float* const out = job.output + top * stride;
    const float* const start = job.bias != nullptr ? job.bias : out;
    const std::size_t start_stride = job.bias != nullptr ? 0 : stride;
    Floats sums[kRows][kVectors];
#pragma GCC unroll 8
    for (std::size_t r = 0; r < kRows; ++r) {
#pragma GCC unroll 4
      for (std::size_t v = 0; v < kVectors; ++v) {
        sums[r][v] = hn::LoadU(d, start + r * start_stride + v * kFloatLanes);
      }
    }
    const float* weights = job.weights;
    const float* const* piece = job.pieces + top * job.pieces_per_row;
    for (const float* const* const end = piece + job.taken; piece != end; ++piece) {
      const float* from[kRows];
#pragma GCC unroll 8
      for (std::size_t r = 0; r < kRows; ++r) from[r] = piece[r * job.pieces_per_row] + job.offset;
      // Unrolled by hand, this loop makes GCC spill the sums on AVX2.
#pragma GCC unroll 2
      for (std::size_t at = 0; at < depth; ++at, weights += kWidth, run.ahead += run.ahead_step) {
        __builtin_prefetch(run.ahead, 0, 2);
        add_products(from, at, weights, sums);
      }
    }
    const Floats min = splat(job.clamp.min);
    const Floats max = splat(job.clamp.max);
#pragma GCC unroll 8
    for (std::size_t r = 0; r < kRows; ++r) {
#pragma GCC unroll 4
      for (std::size_t v = 0; v < kVectors; ++v) {
        store_up_to(clamped(sums[r][v], min, max), v + 1 < kVectors ? kFloatLanes : last_lanes,
                    out + r * stride + v * kFloatLanes);
      }
    }
  }
}

using TileLoop = void (*)(const PanelProduct&, TileRun);

template <std::size_t... kPlaces>
constexpr std::array<TileLoop, sizeof...(kPlaces)> tile_loops(std::index_sequence<kPlaces...>) {
  return {
      multiply_tiles<std::min(kPlaces % kMostTileRows + 1, tile_rows(kPlaces / kMostTileRows + 1)),
                     kPlaces / kMostTileRows + 1>...};
}

// Tiles of even height: 49 rows run faster as sixes and fives than as sixes and a one.
void multiply_panel_here(const PanelProduct& job) {
  static constexpr auto kLoops =
      tile_loops(std::make_index_sequence<kTileVectors * kMostTileRows>());
  const std::size_t vectors = ceil_div(job.columns, kFloatLanes);
  const TileLoop* const by_height = &kLoops[(vectors - 1) * kMostTileRows];
  const std::size_t tiles = ceil_div(job.rows, tile_rows(vectors));
  const std::size_t height = job.rows / tiles;
  const std::size_t taller = job.rows % tiles;

  const std::size_t row_bytes = vectors * sizeof(Floats);
  const std::size_t steps = job.taken * job.depth;
  const char* const ahead = reinterpret_cast<const char*>(job.weights) + steps * row_bytes;
  const std::size_t ahead_step = job.fetch_ahead ? ceil_div(row_bytes, tiles) : 0;
  if (taller > 0) by_height[height](job, {0, taller, ahead, ahead_step});
  by_height[height - 1](job, {taller * (height + 1), tiles - taller,
                              ahead + taller * steps * ahead_step, ahead_step});
}

TileLimits tile_limits_here() { return {kFloatLanes, kTileVectors}; }

void multiply_in_place_here(const float* const* inputs, std::size_t input_count,
                            const float* weights, std::size_t depth, std::size_t count,
                            float* const* outputs) {
  constexpr std::size_t kRows = 8;
  const FloatTag d;
  const std::size_t whole = depth - depth % kFloatLanes;
  for (std::size_t first = 0; first < count; first += kRows) {
    const float* rows[kRows];
    for (std::size_t r = 0; r < kRows; ++r) {
      rows[r] = weights + std::min(first + r, count - 1) * depth;
    }
    // The passes over these rows share the fetching of the next.
    const float* ahead = weights + (first + kRows) * depth;
    const std::size_t ahead_step = kFloatLanes / input_count;
    for (std::size_t input = 0; input < input_count; ++input) {
      const float* const values = inputs[input];
      Floats totals[kRows];
#pragma GCC unroll 8
      for (Floats& total : totals) total = splat(0);
      for (std::size_t i = 0; i < whole; i += kFloatLanes) {
        const Floats x = hn::LoadU(d, values + i);
#pragma GCC unroll 8
        for (std::size_t r = 0; r < kRows; ++r, ahead += ahead_step) {
          totals[r] = hn::MulAdd(x, hn::LoadU(d, rows[r] + i), totals[r]);
          __builtin_prefetch(ahead, 0, 2);
        }
      }
#pragma GCC unroll 8
      for (std::size_t r = 0; r < kRows; ++r) {
        float total = lane_sum(totals[r]);
        for (std::size_t i = whole; i < depth; ++i) total += values[i] * rows[r][i];
        if (first + r < count) outputs[input][first + r] = total;
      }
    }
  }
}

}  // namespace litelens::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace litelens::simd {

HWY_EXPORT(tile_limits_here);
HWY_EXPORT(multiply_panel_here);
HWY_EXPORT(multiply_in_place_here);

TileLimits tile_limits() { return HWY_DYNAMIC_DISPATCH(tile_limits_here)(); }

void multiply_panel(const PanelProduct& product) {
  HWY_DYNAMIC_DISPATCH(multiply_panel_here)(product);
}

void multiply_in_place(std::span<const float* const> inputs, const float* weights,
                       std::size_t depth, std::size_t count, float* const* outputs) {
  if (inputs.empty()) return;
  HWY_DYNAMIC_DISPATCH(multiply_in_place_here)(inputs.data(), inputs.size(), weights, depth, count,
                                               outputs);
}

}  // namespace litelens::simd
#endif
