#include "core/kernels/product/packed_weights.h"

#include <algorithm>

#include "core/base/checked.h"
#include "core/kernels/buffer_pool.h"
#include "core/kernels/product/tiles.h"
#include "core/kernels/support/strided.h"

namespace litelens {
namespace {

void fill_panel(const WeightMatrix& weights, const PackedWeights::Panel& panel, float* to) {
  std::fill_n(to, panel.width, 0.0F);
  if (weights.bias != nullptr) std::copy_n(weights.bias + panel.first_output, panel.outputs, to);
  to += panel.width;
  if (panel.outputs < panel.width) std::fill_n(to, panel.width * weights.inputs, 0.0F);

  const auto inputs = static_cast<std::int64_t>(weights.inputs);
  const auto outputs = static_cast<std::int64_t>(weights.outputs);
  const auto taken = static_cast<std::int64_t>(panel.outputs);
  kernels::View source(weights.inputs_first ? Shape{inputs, outputs} : Shape{outputs, inputs});
  if (!weights.inputs_first) source.permute(Shape{1, 0});
  kernels::View target({inputs, static_cast<std::int64_t>(panel.width)});
  kernels::copy_view(reinterpret_cast<const std::byte*>(weights.values),
                     source.narrow(1, static_cast<std::int64_t>(panel.first_output), taken),
                     reinterpret_cast<std::byte*>(to), target.narrow(1, 0, taken), sizeof(float));
}

}  // namespace

void PackedWeights::pack(const WeightMatrix& weights) {
  const simd::TileLimits tile = simd::tile_limits();
  std::size_t vectors = ceil_div(weights.outputs, tile.lanes);
  inputs_ = weights.inputs;
  outputs_ = weights.outputs;
  bytes_ = vectors * tile.lanes * (inputs_ + 1) * sizeof(float);
  if (bytes_ > capacity_) {
    memory_ = allocate_buffer(bytes_);
    capacity_ = bytes_;
  }
  panels_.clear();
  auto* to = reinterpret_cast<float*>(memory_.get());
  std::size_t first = 0;
  // Panels of even width: five vectors run faster as three and two than as four and one.
  for (std::size_t left = ceil_div(vectors, tile.vectors); left > 0; --left) {
    const std::size_t width = ceil_div(vectors, left) * tile.lanes;
    panels_.push_back({first, std::min(width, outputs_ - first), width, to});
    fill_panel(weights, panels_.back(), to);
    vectors -= width / tile.lanes;
    first += width;
    to += width * (inputs_ + 1);
  }
}

}  // namespace litelens
