#pragma once

#include <span>

#include "core/kernels/kernel.h"

namespace litelens {

// One spatial axis of a convolution or pooling.
struct WindowAxis {
  std::int64_t input = 0;
  std::int64_t output = 0;
  std::int64_t size = 1;
  std::int64_t stride = 1;
  std::int64_t dilation = 1;
  std::int64_t pad_before = 0;
  std::int64_t pad_after = 0;

  // Where a tap of an output's window falls. That may be in the padding.
  std::int64_t input_at(std::int64_t out, std::int64_t tap) const {
    return out * stride - pad_before + tap * dilation;
  }
  bool has_input(std::int64_t at) const {
    return static_cast<std::uint64_t>(at) < static_cast<std::uint64_t>(input);
  }

  // The first tap of an output's window that is not in the padding, and the end of those.
  std::pair<std::int64_t, std::int64_t> taps_inside(std::int64_t out) const {
    std::int64_t first = 0;
    std::int64_t end = size;
    while (first < end && !has_input(input_at(out, first))) ++first;
    while (first < end && !has_input(input_at(out, end - 1))) --end;
    return {first, end};
  }
};

// Fails on a size, stride or dilation below 1.
WindowAxis window_axis(std::int64_t input, std::int64_t size, std::int64_t stride,
                       std::int64_t dilation, bool same_padding);

struct Window2d {
  WindowAxis rows;
  WindowAxis columns;
};

// From the node's padding, stride and dilation options, over an NHWC input.
Window2d window_2d(const Node& node, const Array& input, std::int64_t height, std::int64_t width);

}  // namespace litelens
