#include "core/kernels/window.h"

#include "core/base/checked.h"

namespace litelens {

WindowAxis window_axis(std::int64_t input, std::int64_t size, std::int64_t stride,
                       std::int64_t dilation, bool same_padding) {
  constexpr std::int64_t kLargest = std::int64_t{1} << 30;
  const auto in_range = [](std::int64_t value) { return value >= 1 && value <= kLargest; };
  require(in_range(size) && in_range(stride) && in_range(dilation) &&
              in_range((size - 1) * dilation + 1),
          "a window of {} with stride {} and dilation {} is not valid", size, stride, dilation);
  const std::int64_t reach = (size - 1) * dilation + 1;
  WindowAxis axis{.input = input, .size = size, .stride = stride, .dilation = dilation};
  axis.output =
      ceil_div(same_padding ? input : std::max<std::int64_t>(0, input - reach + 1), stride);
  const std::int64_t padding =
      std::max<std::int64_t>(0, (axis.output - 1) * stride + reach - input);
  axis.pad_before = padding / 2;
  axis.pad_after = padding - axis.pad_before;
  return axis;
}

Window2d window_2d(const Node& node, const Array& input, std::int64_t height, std::int64_t width) {
  require(input.rank() == 4, "its input has rank {}, not 4", input.rank());
  const bool same = node.option("padding").integer() == 0;
  return {window_axis(input.dim(1), height, node.option("stride_h").integer(),
                      node.option("dilation_h_factor").integer(1), same),
          window_axis(input.dim(2), width, node.option("stride_w").integer(),
                      node.option("dilation_w_factor").integer(1), same)};
}

}  // namespace litelens
