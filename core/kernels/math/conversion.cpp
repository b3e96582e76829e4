#include <algorithm>
#include <array>
#include <cmath>

#include "core/kernels/math/math_kernels.h"
#include "core/kernels/math/numbers.h"
#include "core/model/tensor_values.h"

namespace litelens {
namespace {

using ComplexPart = double (*)(std::complex<double>);

std::vector<double> complex_parts(const Array& in, ComplexPart part) {
  if (in.is_outline()) throw NoValues();
  std::vector<double> values(in.size());
  if (in.type() == Type::Complex64) {
    std::ranges::transform(in.values<std::complex<float>>(), values.begin(), part);
  } else {
    std::ranges::transform(in.values<std::complex<double>>(), values.begin(), part);
  }
  return values;
}

double real_part(std::complex<double> value) { return value.real(); }

void run_cast(Node& node) {
  const Array& in = node.input(0);
  Array& out = node.output();
  out.announce(in.shape());
  if (in.type() == out.type()) {
    out.share(in);
  } else if (is_complex(in.type())) {
    store_reals(complex_parts(in, real_part), in.shape(), out);
  } else if (is_float(in.type())) {
    store_reals(to_reals(in), in.shape(), out);
  } else {
    store_cast_integers(in.integers(), in.shape(), out);
  }
}

template <typename T>
void dequantize_per_tensor(const Array& in, std::span<float> out) {
  dequantize_values(in.values<T>(), affine_of(in.quantization()), out);
}

TensorValues values_to_dequantize(const Node& node) {
  const Array& in = node.input(0);
  const int index = node.op->input(0);
  if (node.is_constant(0) && node.graph->tensors[index].is_constant()) return {*node.graph, index};
  const Type type = type_bits(in.type()) < 8 ? Type::Int8 : in.type();
  return {type, in.shape(), in.bytes(), &in.quantization()};
}

void run_dequantize(Node& node) {
  const Array& in = node.input(0);
  const std::span<float> out = node.output().allocate<float>(in.shape());
  if (in.quantization().kind == Quantization::Kind::PerTensor) {
    if (in.type() == Type::Int8) return dequantize_per_tensor<std::int8_t>(in, out);
    if (in.type() == Type::UInt8) return dequantize_per_tensor<std::uint8_t>(in, out);
    if (in.type() == Type::Int16) return dequantize_per_tensor<std::int16_t>(in, out);
  }
  const TensorValues values = values_to_dequantize(node);
  require(is_float(in.type()) || values.is_quantized(), "its input has no scale");
  std::array<double, 1024> block;
  for (std::size_t at = 0; at < out.size(); at += block.size()) {
    const auto part = std::span(block).first(std::min(block.size(), out.size() - at));
    values.read(static_cast<std::int64_t>(at), part, Reading::Real);
    std::ranges::transform(part, &out[at], [](double value) { return static_cast<float>(value); });
  }
}

}  // namespace

void add_conversion_kernels(Registry& registry) {
  const auto numbers = types_where([](Type type) { return type_bits(type) != 0; });
  registry.add(Op::CAST, {stateless(run_cast), Domain::Any, input_types(numbers)});
  registry.add(Op::DEQUANTIZE, {stateless(run_dequantize), Domain::Any, input_types(numbers)});
  // Sparse constants are made dense when they are loaded.
  registry.add(Op::DENSIFY,
               {stateless([](Node& node) { node.output().share(node.input(0)); }), Domain::Any});

  const auto add_part = [&](Op code, ComplexPart part) {
    const auto run = [part](Node& node) {
      node.output().announce(node.input(0).shape());
      store_reals(complex_parts(node.input(0), part), node.input(0).shape(), node.output());
    };
    registry.add(code, {stateless(run), Domain::Plain, input_types(types_where(is_complex))});
  };
  add_part(Op::REAL, real_part);
  add_part(Op::IMAG, [](std::complex<double> value) { return value.imag(); });
  add_part(Op::COMPLEX_ABS, [](std::complex<double> value) {
    // std::abs is slow, and only needed where the squares leave a double's range.
    const double square = value.real() * value.real() + value.imag() * value.imag();
    return std::isnormal(square) ? std::sqrt(square) : std::abs(value);
  });
}

}  // namespace litelens
