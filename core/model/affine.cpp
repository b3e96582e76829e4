#include "core/model/affine.h"

namespace litelens {

bool has_one_scale(Type type, const Quantization& quantization) {
  return is_integer(type) && quantization.scales.size() == 1 &&
         quantization.zero_points.size() == 1;
}

Affine affine_of(const Quantization& quantization, std::size_t channel) {
  if (quantization.scales.size() == 1) channel = 0;
  return {quantization.scales[channel], static_cast<double>(quantization.zero_points[channel]) +
                                            quantization.zero_point_fraction};
}

std::optional<ValueRange> representable_range(const Tensor& tensor, std::size_t channel) {
  const Quantization& quantization = tensor.quantization;
  const bool listed = quantization.kind == Quantization::Kind::PerTensor ||
                      quantization.kind == Quantization::Kind::PerAxis;
  if (!listed || quantization.scales.empty() || !is_integer(tensor.type)) return std::nullopt;
  const Affine affine = affine_of(quantization, channel);
  if (!affine.has_usable_scale()) return std::nullopt;
  return affine.range(tensor.type);
}

Affine fit_affine(ValueRange range, IntegerRange limits, Fit fit) {
  const auto [min, max] = range.with_zero();
  if (min == max) return {0, 0};
  if (fit == Fit::Symmetric) return {std::max(-min, max) / limits.max, 0};

  const double steps = limits.max - limits.min;
  double scale = (max - min) / steps;
  double zero_point = limits.min - min / scale;
  if (fit == Fit::FakeQuant) {
    const auto lowest = static_cast<float>(range.min);
    const float step = (static_cast<float>(range.max) - lowest) / static_cast<float>(steps);
    scale = step;
    zero_point = limits.min - lowest / step;
  } else if (fit == Fit::WhileRunning &&
             std::abs(limits.min) - min / scale >= std::abs(limits.max) + max / scale) {
    zero_point = limits.max - max / scale;
  }
  // Adding 0 turns -0 into 0.
  return {scale, std::clamp(std::round(zero_point), limits.min, limits.max) + 0.0};
}

}  // namespace litelens
