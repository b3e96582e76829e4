#include "core/kernels/convolution/depthwise.h"

#include <algorithm>

#include "core/base/checked.h"
#include "core/kernels/product/tiles.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/convolution/depthwise_simd.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/math/functions-inl.h"

HWY_BEFORE_NAMESPACE();
namespace litelens::simd::HWY_NAMESPACE {

// Output pixels side by side whose sums are in registers. It divides the widths that a picture of
// 224 pixels shrinks to.
constexpr int kStripPixels = 7;

// One vector of channels of one row of the input, from the strip's first tap on.
struct StripRow {
  const float* row;
  std::int64_t left;  // The first tap's column. It may lie in the padding.
  std::int64_t channels;
  const WindowAxis& columns;
};

// For a filter width and stride that are known, and no dilation: each pixel is loaded only once.
// Bit `i` of `inside` says whether the i-th column from the left is in the image.
template <int kWidth, int kStride>
HWY_INLINE void add_row(const StripRow& strip, unsigned inside, const float* taps,
                        Floats (&sums)[kStripPixels]) {
  const FloatTag d;
  Floats weights[kWidth];
#pragma GCC unroll 8
  for (int tap = 0; tap < kWidth; ++tap) weights[tap] = hn::Load(d, taps + tap * kFloatLanes);
  std::int64_t at = strip.left * strip.channels;
#pragma GCC unroll 32
  for (int column = 0; column < (kStripPixels - 1) * kStride + kWidth; ++column) {
    if (HWY_LIKELY((inside >> column & 1U) != 0)) {
      const Floats x = hn::LoadU(d, strip.row + at);
#pragma GCC unroll 8
      for (int pixel = 0; pixel < kStripPixels; ++pixel) {
        const int tap = column - pixel * kStride;
        if (tap >= 0 && tap < kWidth) sums[pixel] = hn::MulAdd(x, weights[tap], sums[pixel]);
      }
    }
    at += strip.channels;
  }
}

HWY_INLINE void add_any_row(const StripRow& strip, const float* taps,
                            Floats (&sums)[kStripPixels]) {
  const FloatTag d;
  const WindowAxis& columns = strip.columns;
  for (std::int64_t tap = 0; tap < columns.size; ++tap) {
    const Floats weight = hn::Load(d, taps + tap * kFloatLanes);
    std::int64_t x = strip.left + tap * columns.dilation;
#pragma GCC unroll 8
    for (Floats& sum : sums) {
      if (HWY_LIKELY(columns.has_input(x))) {
        sum = hn::MulAdd(hn::LoadU(d, strip.row + x * strip.channels), weight, sum);
      }
      x += columns.stride;
    }
  }
}

// A kWidth of 0 stands for any filter.
template <int kWidth, int kStride>
void convolve_strip(const ConvolutionImage& image, std::int64_t channels, const float* packed,
                    std::int64_t out_y, std::int64_t out_x) {
  const auto& [rows, columns] = image.window;
  const auto [first_tap, end_tap] = rows.taps_inside(out_y);
  const std::int64_t left = columns.input_at(out_x, 0);
  const auto below = [&](std::int64_t x) { return (1U << std::clamp<std::int64_t>(x, 0, 31)) - 1; };
  const unsigned inside = below(columns.input - left) & ~below(-left);
  const std::int64_t pixels = std::min<std::int64_t>(kStripPixels, columns.output - out_x);
  const std::int64_t row_length = columns.input * channels;
  const std::int64_t row_step = rows.dilation * row_length;
  const std::int64_t top = rows.input_at(out_y, first_tap) * row_length;
  const std::int64_t taps_step = columns.size * kFloatLanes;
  const std::int64_t packed_step = rows.size * taps_step + kFloatLanes;
  float* const out = image.output + (out_y * columns.output + out_x) * channels;
  const float* const input = image.input;
  const Floats min = splat(image.clamp.min);
  const Floats max = splat(image.clamp.max);
  for (std::int64_t channel = 0; channel < channels; channel += kFloatLanes) {
    Floats sums[kStripPixels];
#pragma GCC unroll 8
    for (Floats& sum : sums) sum = hn::Load(FloatTag(), packed);
    std::int64_t row = top + channel;
    for (std::int64_t tap = first_tap; tap < end_tap; ++tap, row += row_step) {
      const StripRow strip{input + row, left, channels, columns};
      const float* const taps = packed + kFloatLanes + tap * taps_step;
      if constexpr (kWidth == 0) {
        add_any_row(strip, taps, sums);
      } else {
        add_row<kWidth, kStride>(strip, inside, taps, sums);
      }
    }
#pragma GCC unroll 8
    for (int pixel = 0; pixel < kStripPixels; ++pixel) {
      if (pixel >= pixels) break;
      store_up_to(clamped(sums[pixel], min, max), channels - channel,
                  out + pixel * channels + channel);
    }
    packed += packed_step;
  }
}

void convolve_depthwise(const ConvolutionImage& image, std::int64_t channels, const float* packed) {
  const auto& [rows, columns] = image.window;
  const auto is = [&image](std::int64_t width, std::int64_t stride) {
    const WindowAxis& axis = image.window.columns;
    return axis.dilation == 1 && axis.size == width && axis.stride == stride;
  };
  const auto strip = is(3, 1)   ? convolve_strip<3, 1>
                     : is(3, 2) ? convolve_strip<3, 2>
                     : is(5, 1) ? convolve_strip<5, 1>
                     : is(5, 2) ? convolve_strip<5, 2>
                                : convolve_strip<0, 0>;
  for (std::int64_t y = 0; y < rows.output; ++y) {
    for (std::int64_t x = 0; x < columns.output; x += kStripPixels) {
      strip(image, channels, packed, y, x);
    }
  }
}

}  // namespace litelens::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace litelens {
namespace simd {

HWY_EXPORT(convolve_depthwise);

void run_depthwise(const ConvolutionImage& image, std::int64_t channels, const float* packed) {
  HWY_DYNAMIC_DISPATCH(convolve_depthwise)(image, channels, packed);
}

}  // namespace simd

DepthwiseConvolution::DepthwiseConvolution(const ConvolutionFilter& filter)
    : channels_(filter.outputs()), multiplier_(filter.outputs_per_group) {
  const auto lanes = static_cast<std::int64_t>(simd::tile_limits().lanes);
  const std::int64_t taps = filter.taps();
  const auto packed = packed_.allocate<float>({ceil_div(channels_, lanes), taps + 1, lanes});
  std::ranges::fill(packed, 0.0F);
  for (std::int64_t channel = 0; channel < channels_; ++channel) {
    float* const to = &packed[channel / lanes * (taps + 1) * lanes + channel % lanes];
    if (filter.bias != nullptr) *to = filter.bias[channel];
    for (std::int64_t tap = 0; tap < taps; ++tap) {
      to[(tap + 1) * lanes] =
          filter.values[filter.depthwise ? tap * channels_ + channel : channel * taps + tap];
    }
  }
}

void DepthwiseConvolution::run(const ConvolutionImage& image) const {
  ConvolutionImage widened = image;
  if (multiplier_ > 1) {
    const auto repeated = widened.scratch.allocate<float>(
        {image.window.rows.input, image.window.columns.input, channels_});
    const float* from = image.input;
    for (auto to = repeated.begin(); to != repeated.end();) {
      to = std::fill_n(to, multiplier_, *from++);
    }
    widened.input = repeated.data();
  }
  simd::run_depthwise(widened, channels_, packed_.values<float>().data());
}

}  // namespace litelens
#endif
