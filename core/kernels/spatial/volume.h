#pragma once

#include "core/kernels/support/operands.h"
#include "core/kernels/window.h"

namespace litelens::kernels {

// A window that slides over depth, rows and columns. An image is a volume of depth 1. Positions
// and taps are numbered in row-major order, within one volume and one window.
struct VolumeWindow {
  static VolumeWindow over_image(const WindowAxis& rows, const WindowAxis& columns) {
    return {{WindowAxis{.input = 1, .output = 1}, rows, columns}};
  }

  std::int64_t inputs() const { return times(times(axes[0].input, axes[1].input), axes[2].input); }
  std::int64_t outputs() const {
    return times(times(axes[0].output, axes[1].output), axes[2].output);
  }
  std::int64_t taps() const { return times(times(axes[0].size, axes[1].size), axes[2].size); }
  Shape output_shape(std::int64_t batch, std::int64_t channels) const {
    return {batch, axes[0].output, axes[1].output, axes[2].output, channels};
  }

  struct Tap {
    std::int64_t number = 0;
    std::int64_t input = 0;
  };

  // The taps of one output's window that do not fall on padding. Both positions count on through
  // the volumes of a batch.
  void find_taps(std::int64_t output, std::vector<Tap>& found) const;

  std::array<WindowAxis, 3> axes;
};

// Writes [taps][channels] for each of `count` outputs from `first` on, with zeros for padding.
void copy_patches(const VolumeWindow& window, const float* in, std::int64_t channels,
                  std::int64_t first, std::int64_t count, float* patches);

// Fills `out`, already allocated, with a transposed convolution plus bias. The window is that of
// the convolution from `out` back to `in`, and the filter is [taps][out channels][in channels].
void convolve_transposed(const Node& node, const VolumeWindow& window, const Array& in,
                         const Array& filter, const float* bias, std::span<float> out);

}  // namespace litelens::kernels
