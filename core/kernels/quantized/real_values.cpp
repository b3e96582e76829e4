#include "core/kernels/quantized/real_values.h"

#include "core/kernels/quantized/steps.h"
#include "core/kernels/quantized/weights.h"
#include "core/model/tensor_values.h"

namespace litelens::quantized {
namespace {

void read_constant(const Node& node, std::size_t position, std::int64_t start,
                   std::span<float> out) {
  const TensorValues values(*node.graph, node.op->input(position));
  require(values.is_quantized() && values.size() == node.input(position).size(),
          "the scales of input {} do not fit it", position);
  constexpr std::size_t kBlock = 256;
  std::array<double, kBlock> block{};
  for (std::size_t done = 0; done < out.size(); done += kBlock) {
    const std::span part(block.data(), std::min(kBlock, out.size() - done));
    values.read(start + static_cast<std::int64_t>(done), part, Reading::Real);
    std::ranges::copy(part, out.begin() + static_cast<std::ptrdiff_t>(done));
  }
}

void quantize_per_axis(const Array& floats, Array& output) {
  const Quantization& all = output.quantization();
  const auto [outer, length, inner] =
      kernels::split_at(floats.shape(), floats.resolve_axis(all.axis));
  require(std::ssize(all.scales) == length && std::ssize(all.zero_points) == length,
          "the output has {} scales for {} channels", all.scales.size(), length);
  Destination out = allocate_output(output, floats.shape(), stored_limits(output));
  if (floats.size() == 0) return;
  Quantization one{.kind = Quantization::Kind::PerTensor};
  for (std::int64_t channel = 0; channel < length; ++channel) {
    one.scales = {all.scales[channel]};
    one.zero_points = {all.zero_points[channel]};
    const KernelAffine affine = output_affine(Array(output.type(), nullptr, &one));
    out.zero_point = affine.zero_point;
    for (std::int64_t row = 0; row < outer; ++row) {
      const std::int64_t first = (row * length + channel) * inner;
      round_floats(&floats.values<float>()[first], inner, affine.scale, 1, 0, out.from(first));
    }
  }
}

}  // namespace

bool is_quantized(const Array& array) {
  return is_integer(array.type()) && array.quantization().kind != Quantization::Kind::None;
}

void read_real(const Node& node, std::size_t position, std::int64_t start, std::span<float> out) {
  const Array& array = node.input(position);
  if (array.quantization().scales.size() != 1 || has_scale_tensor(array) ||
      element_bytes(array.type()) > 2) {
    return read_constant(node, position, start, out);
  }
  const Weights steps = integer_weights(array);
  const float scale = input_affine(array).scale;
  for (float& value : out) value = static_cast<float>(steps[start++]) * scale;
}

Array dequantize(const Node& node, std::size_t position) {
  const Array& array = node.input(position);
  Array floats = array.scratch(Type::Float32);
  floats.announce(array.shape());
  if (!array.is_outline()) read_real(node, position, 0, floats.allocate<float>(array.shape()));
  return floats;
}

void quantize(const Array& floats, Array& output) {
  if (output.quantization().scales.size() > 1) return quantize_per_axis(floats, output);
  const Destination out = allocate_output(output, floats.shape(), output_limits(output));
  round_floats(floats.values<float>().data(), floats.size(), output_affine(output).scale, 1, 0,
               out);
}

}  // namespace litelens::quantized
