#include <cstring>

#include "core/kernels/quantized/products.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/quantized/products_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace litelens::quantized::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using SumTag = hn::ScalableTag<std::int32_t>;
using SumVector = hn::Vec<SumTag>;
constexpr SumTag kSums;
constexpr auto kPanelWidth = static_cast<std::int64_t>(hn::MaxLanes(kSums));

#if HWY_TARGET == HWY_SCALAR

struct Pairs {
  std::int32_t even;
  std::int32_t odd;
};

template <typename T>
HWY_INLINE Pairs load_pairs(const T* from) {
  return {from[0], from[1]};
}

HWY_INLINE Pairs repeat_pair(const std::int16_t* from) { return load_pairs(from); }

HWY_INLINE SumVector add_products(Pairs a, Pairs b, SumVector sum, SumVector& /*spare*/) {
  return hn::Add(sum, hn::Set(kSums, a.even * b.even + a.odd * b.odd));
}

void multiply_depthwise(const std::int16_t* weights, const DepthwiseRun& run, std::int32_t* out) {
  for (std::int64_t pixel = 0; pixel < run.pixels; ++pixel) {
    for (std::int64_t channel = 0; channel < run.channels; ++channel) {
      const std::int64_t first = channel / kDepthwiseBlock * run.tap_pairs * kDepthwiseBlock;
      std::int64_t sum = 0;
      for (std::int64_t tap = 0; tap < 2 * run.tap_pairs; ++tap) {
        const std::int64_t slot = first + tap / 2 * kDepthwiseBlock + depthwise_slot(channel);
        sum += run.taps[tap][pixel * run.pixel_stride + channel] * weights[2 * slot + tap % 2];
      }
      *out++ = static_cast<std::int32_t>(sum);
    }
  }
}

#else

using PairTag = hn::Repartition<std::int16_t, SumTag>;
using Pairs = hn::Vec<PairTag>;

HWY_INLINE Pairs load_pairs(const std::int16_t* from) { return hn::LoadU(PairTag(), from); }

HWY_INLINE Pairs load_pairs(const std::int8_t* from) {
  return hn::PromoteTo(PairTag(), hn::LoadU(hn::Rebind<std::int8_t, PairTag>(), from));
}

HWY_INLINE Pairs repeat_pair(const std::int16_t* from) {
  std::int32_t pair = 0;
  std::memcpy(&pair, from, sizeof pair);
  return hn::BitCast(PairTag(), hn::Set(kSums, pair));
}

// Some CPUs keep half of the products in `spare`.
HWY_INLINE SumVector add_products(Pairs a, Pairs b, SumVector sum, SumVector& spare) {
  return hn::ReorderWidenMulAccumulate(kSums, a, b, sum, spare);
}

// A vector of channels, for a few pixels that share the loaded weights.
template <int kPixels>
HWY_INLINE void depthwise_tile(const std::int16_t* weights, const DepthwiseRun& run,
                               std::int64_t offset, std::int32_t* out, bool is_last) {
  const hn::CappedTag<std::int16_t, kDepthwiseBlock> steps;
  const hn::Repartition<std::int32_t, decltype(steps)> sums;
  hn::Vec<decltype(sums)> total[kPixels][4];
#pragma GCC unroll 4
  for (int p = 0; p < kPixels; ++p) {
    total[p][0] = total[p][1] = total[p][2] = total[p][3] = hn::Zero(sums);
  }
  for (std::int64_t pair = 0; pair < run.tap_pairs; ++pair, weights += 2 * kDepthwiseBlock) {
    const auto lower_weights = hn::LoadU(steps, weights);
    const auto upper_weights = hn::LoadU(steps, weights + kDepthwiseBlock);
#pragma GCC unroll 4
    for (int p = 0; p < kPixels; ++p) {
      const auto a = hn::LoadU(steps, run.taps[2 * pair] + offset + p * run.pixel_stride);
      const auto b = hn::LoadU(steps, run.taps[2 * pair + 1] + offset + p * run.pixel_stride);
      total[p][0] = hn::ReorderWidenMulAccumulate(sums, hn::InterleaveLower(steps, a, b),
                                                  lower_weights, total[p][0], total[p][1]);
      total[p][2] = hn::ReorderWidenMulAccumulate(sums, hn::InterleaveUpper(steps, a, b),
                                                  upper_weights, total[p][2], total[p][3]);
    }
  }
#pragma GCC unroll 4
  for (int p = 0; p < kPixels; ++p) {
    auto lower = hn::RearrangeToOddPlusEven(total[p][0], total[p][1]);
    auto upper = hn::RearrangeToOddPlusEven(total[p][2], total[p][3]);
    if constexpr (hn::MaxLanes(steps) == kDepthwiseBlock) {
      const auto first_half = hn::ConcatLowerLower(sums, upper, lower);
      upper = hn::ConcatUpperUpper(sums, upper, lower);
      lower = first_half;
    }
    hn::StoreU(lower, sums, out + p * run.channels);
    if (!is_last) hn::StoreU(upper, sums, out + p * run.channels + hn::Lanes(sums));
  }
}

// The last channels come first: what they spill into the next pixel is then overwritten.
template <int kPixels>
HWY_INLINE void depthwise_pixels(const std::int16_t* weights, const DepthwiseRun& run,
                                 std::int64_t pixel, std::int32_t* out) {
  constexpr std::int64_t kStep = HWY_MIN(2 * kPanelWidth, kDepthwiseBlock);
  for (std::int64_t channel = (run.channels - 1) / kStep * kStep; channel >= 0; channel -= kStep) {
    const std::int64_t within = channel & (kDepthwiseBlock - 1);
    depthwise_tile<kPixels>(weights + (channel - within) * 2 * run.tap_pairs + within, run,
                            pixel * run.pixel_stride + channel,
                            out + pixel * run.channels + channel,
                            run.channels - channel <= kStep / 2);
  }
}

void multiply_depthwise(const std::int16_t* weights, const DepthwiseRun& pixels,
                        std::int32_t* out) {
  const DepthwiseRun run = pixels;
  std::int64_t pixel = 0;
  for (; pixel + 3 <= run.pixels; pixel += 3) depthwise_pixels<3>(weights, run, pixel, out);
  for (; pixel < run.pixels; ++pixel) depthwise_pixels<1>(weights, run, pixel, out);
}

#endif

// Sums of a few rows and panels stay in registers over the whole depth.
template <int kRows, int kPanels, typename Weight>
HWY_NOINLINE void multiply_tile(const Weight* weights, const Panels& panels,
                                const ProductRows& rows, std::int64_t row, std::int64_t unit) {
  SumVector sums[kRows][kPanels];
  SumVector spare[kRows][kPanels];
#pragma GCC unroll 8
  for (int r = 0; r < kRows; ++r) {
#pragma GCC unroll 2
    for (int p = 0; p < kPanels; ++p) sums[r][p] = spare[r][p] = hn::Zero(kSums);
  }
  const std::int16_t* in = rows.in + row * rows.in_stride;
  for (std::int64_t pair = 0; pair < panels.pairs; ++pair, in += 2, weights += 2 * kPanelWidth) {
    Pairs loaded[kPanels];
#pragma GCC unroll 2
    for (int p = 0; p < kPanels; ++p) loaded[p] = load_pairs(weights + p * panels.panel_stride);
#pragma GCC unroll 8
    for (int r = 0; r < kRows; ++r) {
      const Pairs steps = repeat_pair(in + r * rows.in_stride);
#pragma GCC unroll 2
      for (int p = 0; p < kPanels; ++p) {
        sums[r][p] = add_products(steps, loaded[p], sums[r][p], spare[r][p]);
      }
    }
  }
  const std::int64_t stride = rows.out_stride;
  std::int32_t* const first = rows.out + row * stride + unit;
  const std::int64_t units = panels.units - unit;
  const bool add = rows.add;
#pragma GCC unroll 8
  for (int r = 0; r < kRows; ++r) {
#pragma GCC unroll 2
    for (int p = 0; p < kPanels; ++p) {
      std::int32_t* out = first + r * stride + p * kPanelWidth;
      SumVector sum = hn::RearrangeToOddPlusEven(sums[r][p], spare[r][p]);
      if (add) sum = hn::Add(sum, hn::LoadU(kSums, out));
      if (p == kPanels - 1 && units < kPanels * kPanelWidth) {
        const auto in_use = hn::FirstN(kSums, units - p * kPanelWidth);
        sum = hn::IfThenElse(in_use, sum, hn::LoadU(kSums, out));
      }
      hn::StoreU(sum, kSums, out);
    }
  }
}

template <int kPanels, typename Weight>
void multiply_rows(const Weight* weights, const Panels& panels, const ProductRows& rows,
                   std::int64_t unit) {
  std::int64_t row = 0;
  for (; row + 4 <= rows.count; row += 4)
    multiply_tile<4, kPanels>(weights, panels, rows, row, unit);
  for (; row < rows.count; ++row) multiply_tile<1, kPanels>(weights, panels, rows, row, unit);
}

template <typename Weight>
void multiply_units(const Weight* weights, const Panels& panels, const ProductRows& rows) {
  for (std::int64_t unit = 0; unit < panels.units; unit += 2 * kPanelWidth) {
    const Weight* panel = weights + unit / kPanelWidth * panels.panel_stride;
    if (panels.units - unit > kPanelWidth) {
      multiply_rows<2>(panel, panels, rows, unit);
    } else {
      multiply_rows<1>(panel, panels, rows, unit);
    }
  }
}

void multiply_panels(const Panels& weights, const ProductRows& rows) {
  if (weights.bytes != nullptr) {
    multiply_units(weights.bytes, weights, rows);
  } else {
    multiply_units(weights.words, weights, rows);
  }
}

std::int64_t panel_width() { return kPanelWidth; }

}  // namespace litelens::quantized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace litelens::quantized {

HWY_EXPORT(panel_width);
std::int64_t panel_width() { return HWY_DYNAMIC_DISPATCH(panel_width)(); }

HWY_EXPORT(multiply_panels);
void multiply_panels(const Panels& weights, const ProductRows& rows) {
  HWY_DYNAMIC_DISPATCH(multiply_panels)(weights, rows);
}

HWY_EXPORT(multiply_depthwise);
void multiply_depthwise(const std::int16_t* weights, const DepthwiseRun& run, std::int32_t* out) {
  HWY_DYNAMIC_DISPATCH(multiply_depthwise)(weights, run, out);
}

}  // namespace litelens::quantized
#endif
