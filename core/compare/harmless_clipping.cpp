#include "core/compare/harmless_clipping.h"

#include <algorithm>

#include "core/model/operator_table.h"

namespace litelens {

HarmlessClipping::HarmlessClipping(const Subgraph& graph, int tensor) {
  constexpr int kMostReshapes = 4;
  const Tensor& held = graph.tensors[tensor];
  const auto range = has_one_scale(held) ? representable_range(held) : std::nullopt;
  for (int step = 0; range && step <= kMostReshapes; ++step) {
    const Tensor& read = graph.tensors[tensor];
    if (read.consumers.size() != 1 || std::ranges::count(graph.outputs, tensor) > 0) return;
    const Operator& reader = graph.operators[read.consumers[0]];
    if (has_trait(reader, Trait::Reshapes) && !reader.outputs.empty()) {
      tensor = reader.outputs[0];
      continue;
    }
    const ValueRange matters = unsaturated_inputs(reader, held.type);
    range_ = {std::min(matters.min, range->min), std::max(matters.max, range->max)};
    if (reader.code != Op::SOFTMAX || read.shape.empty()) return;
    row_ = read.shape.back();
    floor_ = range->min;
    least_peak_ = floor_ + softmax_depth(reader, row_, held.type);
    return;
  }
}

void HarmlessClipping::forgive(std::span<float> reference) const {
  const auto keep_within = [](std::span<float> values, ValueRange range) {
    for (float& value : values) {
      value = static_cast<float>(std::clamp<double>(value, range.min, range.max));
    }
  };
  if (std::isfinite(range_.min) || std::isfinite(range_.max)) keep_within(reference, range_);
  for (; row_ > 0 && reference.size() >= row_; reference = reference.subspan(row_)) {
    const auto row = reference.first(row_);
    if (std::ranges::max(row) >= least_peak_) keep_within(row, {floor_, kAllValues.max});
  }
}

}  // namespace litelens
