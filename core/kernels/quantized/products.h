#pragma once

#include <cstdint>

// The inner loops of matrix products and convolutions, on steps (see integer_math.h). Both rest on
// the instruction that multiplies two pairs of 16-bit values and adds them into 32 bits.
namespace litelens::quantized {

// Weights are packed in panels of this many units, as [panel][depth / 2][unit][2], zero-filled.
std::int64_t panel_width();

// Rows of steps, and where each row's sums go.
struct ProductRows {
  const std::int16_t* in = nullptr;
  std::int64_t in_stride = 0;
  std::int64_t count = 0;
  std::int32_t* out = nullptr;
  std::int64_t out_stride = 0;
  bool add = false;  // To what `out` holds.
};

struct Panels {
  const std::int8_t* bytes = nullptr;  // One of these two is set.
  const std::int16_t* words = nullptr;
  std::int64_t units = 0;
  std::int64_t pairs = 0;
  std::int64_t panel_stride = 0;
};

void multiply_panels(const Panels& weights, const ProductRows& rows);

// Depthwise weights are packed as [channel / 16][tap / 2][depthwise_slot(channel)][2], zero-filled.
inline constexpr std::int64_t kDepthwiseBlock = 16;

// Vectors interleave within 128 bits, which swaps the middle quarters of a block.
constexpr std::int64_t depthwise_slot(std::int64_t channel) {
  return (channel & 3) | (channel & 4) << 1 | (channel & 8) >> 1;
}

// Neighbouring output pixels. `taps` holds each tap's input for the first of them.
struct DepthwiseRun {
  const std::int16_t* const* taps;
  std::int64_t tap_pairs;
  std::int64_t pixels;
  std::int64_t pixel_stride;
  std::int64_t channels;
};

// Spills up to a block past the last sum.
void multiply_depthwise(const std::int16_t* weights, const DepthwiseRun& run, std::int32_t* out);

}  // namespace litelens::quantized
