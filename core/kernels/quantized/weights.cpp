#include "core/kernels/quantized/weights.h"

#include <cmath>

#include "core/kernels/quantized/steps.h"

namespace litelens::quantized {
namespace {

Type widened_weight_type(Type type) {
  if (type == Type::Int8 || type == Type::Int4 || type == Type::Int2) return Type::Int8;
  if (type == Type::UInt8 || type == Type::UInt4) return Type::UInt8;
  require(type == Type::Int16, "the weights are {}, where integers of up to 16 bits are needed",
          type_name(type));
  return type;
}

}  // namespace

Weights integer_weights(const Array& array) {
  Weights weights{nullptr, widened_weight_type(array.type())};
  if (array.quantization().scales.size() == 1) {
    weights.zero_point = input_affine(array, "weight tensor").zero_point;
  }
  require(weights.type != Type::Int16 || weights.zero_point == 0,
          "int16 weights have the zero point {}, where the runtime needs 0", weights.zero_point);
  weights.data = array.bytes().data();
  return weights;
}

Weights hybrid_weights(const Array& array) {
  require(widened_weight_type(array.type()) != Type::Int16 && array.type() != Type::UInt4,
          "{} weights cannot multiply float activations", type_name(array.type()));
  return {array.bytes().data(), Type::Int8};
}

std::vector<float> channel_scales(const Array& weights, int axis) {
  const Quantization& quantization = weights.quantization();
  const auto channels = static_cast<std::size_t>(weights.dim(axis));
  std::vector<float> scales = quantization.scales;
  if (quantization.kind != Quantization::Kind::PerAxis || scales.size() == 1) {
    scales.assign(channels, input_affine(weights, "weight tensor").scale);
    return scales;
  }
  require(quantization.axis == weights.resolve_axis(axis) && scales.size() == channels,
          "the weights have {} scales along axis {}, but their {} channels lie along axis {}",
          scales.size(), quantization.axis, channels, weights.resolve_axis(axis));
  for (const float scale : scales) {
    require(std::isfinite(scale) && scale >= 0,
            "a channel of the weights has the scale {}; quantize the model again", scale);
  }
  return scales;
}

bool has_scale_tensor(const Array& array) {
  const Quantization::Kind kind = array.quantization().kind;
  return kind == Quantization::Kind::Blockwise || kind == Quantization::Kind::MultiAxis;
}

void require_weights(const Array& weights, int rank) {
  if (weights.rank() != rank || weights.size() == 0) {
    fail("the weights have the shape {}, where {} dimensions, none empty, are needed",
         shape_text(weights.shape()), rank);
  }
}

}  // namespace litelens::quantized
