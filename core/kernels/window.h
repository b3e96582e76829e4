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
