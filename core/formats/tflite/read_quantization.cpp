#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/tflite/read_context.h"
#include "core/model/scale_layout.h"

namespace litelens {
namespace {

using QuantizationKind = Quantization::Kind;

void mark_unusable(Tensor& tensor, const std::string& cause,
                   Fault::Kind kind = Fault::Kind::BadQuantization) {
  tensor.quantization.edit().kind = QuantizationKind::Unusable;
  tensor.faults.edit().push_back({kind, cause + " Only its stored values can be shown."});
}

// The runtime looks at no scale on these.
bool ignores_scales(const Tensor& tensor) {
  const auto& scales = tensor.quantization->scales;
  if (is_integer(tensor.type)) return type_bits(tensor.type) >= 32 && scales == std::vector{0.0F};
  return !is_float(tensor.type) || type_bits(tensor.type) > 8;
}

void match_zero_points(Tensor& tensor) {
  auto& zero_points = tensor.quantization.edit().zero_points;
  const std::size_t count = tensor.quantization->scales.size();
  if (zero_points.size() == count) return;
  const std::string mismatch = fmt::format("it has {} but {}", counted(count, "scale"),
                                           counted(zero_points.size(), "zero point"));
  if (zero_points.size() > 1) return mark_unusable(tensor, mismatch + ".");
  const std::int64_t shared = zero_points.empty() ? 0 : zero_points.front();
  zero_points.assign(count, shared);
  tensor.faults.edit().push_back(
      {Fault::Kind::BadQuantization,
       fmt::format("{}, which TensorFlow Lite 2.19 refuses; all are read as {}.", mismatch,
                   shared)});
}

void match_axis(Tensor& tensor) {
  Quantization& quantization = tensor.quantization.edit();
  const Shape& shape = tensor.shape;
  const std::int64_t count = std::ssize(quantization.scales);
  const int axis = quantization.declared_axis;
  if (axis >= 0 && axis < std::ssize(shape) && shape[axis] == count) {
    quantization.axis = axis;
  } else if (shape == Shape{count}) {
    tensor.faults.edit().push_back(
        {Fault::Kind::WrongQuantizedAxis,
         fmt::format("its quantized axis is {}, but it has one dimension; read as axis 0. Current "
                     "TensorFlow Lite refuses such a file.",
                     axis)});
  } else {
    mark_unusable(tensor,
                  fmt::format("its {} do not fit axis {} of the shape {}.", counted(count, "scale"),
                              axis, shape_text(shape)),
                  Fault::Kind::WrongQuantizedAxis);
  }
}

template <typename Details>
void read_scale_tensors(const Details& details, QuantizationKind kind, Quantization& quantization) {
  quantization.kind = kind;
  quantization.scales_tensor = details.scales();
  quantization.zero_points_tensor = details.zero_points();
  quantization.block_size = details.block_size();
}

bool holds_parameters(const Subgraph& graph, int index, std::int64_t count) {
  if (index < 0 || index >= std::ssize(graph.tensors)) return false;
  const Tensor& tensor = graph.tensors[index];
  return tensor.is_constant() && tensor.blocking_fault() == nullptr && !tensor.sparsity &&
         (is_float(tensor.type) || is_integer(tensor.type)) && element_count(tensor.shape) == count;
}

}  // namespace

void read_quantization(ReadContext& context, const tflite::QuantizationParameters& stored,
                       Tensor& tensor) {
  // The converter gives every float tensor an empty table.
  if (stored.details_type() == tflite::QuantizationDetails::NONE && stored.min() == nullptr &&
      stored.max() == nullptr && stored.scale() == nullptr) {
    return;
  }
  Quantization& quantization = tensor.quantization.edit();
  if (const auto* blocks = stored.details_as_BlockwiseQuantization()) {
    return read_scale_tensors(*blocks, QuantizationKind::Blockwise, quantization);
  }
  if (const auto* axes = stored.details_as_MultiAxisQuantization()) {
    quantization.axes = context.copy<int>(axes->quantized_dimensions());
    return read_scale_tensors(*axes, QuantizationKind::MultiAxis, quantization);
  }
  if (stored.details_type() != tflite::QuantizationDetails::NONE) {
    return mark_unusable(tensor, "its quantization is custom, or newer than this LiteLens.");
  }
  quantization.min = context.copy<float>(stored.min());
  quantization.max = context.copy<float>(stored.max());
  quantization.scales = context.copy<float>(stored.scale());
  if (quantization.scales.empty() || ignores_scales(tensor)) return quantization.scales.clear();

  context.budget.spend(quantization.scales.size() * sizeof(std::int64_t));
  quantization.zero_points = context.copy<std::int64_t>(stored.zero_point());
  quantization.declared_axis = stored.quantized_dimension();
  const bool per_axis = quantization.scales.size() > 1;
  quantization.kind = per_axis ? QuantizationKind::PerAxis : QuantizationKind::PerTensor;
  match_zero_points(tensor);
  if (per_axis) match_axis(tensor);
}

void check_scale_tensors(Subgraph& graph) {
  for (Tensor& tensor : graph.tensors) {
    const Quantization& quantization = tensor.quantization;
    if (quantization.kind != QuantizationKind::Blockwise &&
        quantization.kind != QuantizationKind::MultiAxis) {
      continue;
    }
    const auto layout =
        element_count(tensor.shape) ? ScaleLayout::of(tensor.shape, quantization) : std::nullopt;
    const int zero_points = quantization.zero_points_tensor;
    if (!layout) {
      mark_unusable(tensor,
                    fmt::format("its quantized axes or block size of {} do not fit the shape {}.",
                                quantization.block_size, shape_text(tensor.shape)));
    } else if (!holds_parameters(graph, quantization.scales_tensor, layout->scale_count())) {
      mark_unusable(
          tensor, fmt::format("it needs {}, which tensor {} does not hold.",
                              counted(layout->scale_count(), "scale"), quantization.scales_tensor));
    } else if (zero_points != kNone &&
               !holds_parameters(graph, zero_points, layout->scale_count())) {
      mark_unusable(tensor, fmt::format("it needs {}, which tensor {} does not hold.",
                                        counted(layout->scale_count(), "zero point"), zero_points));
    } else {
      continue;
    }
    Quantization& unusable = tensor.quantization.edit();
    unusable.scales_tensor = unusable.zero_points_tensor = kNone;
  }
}

}  // namespace litelens
