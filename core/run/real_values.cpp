#include "core/run/real_values.h"

#include <algorithm>

#include "core/model/affine.h"
#include "core/model/tensor_values.h"

namespace litelens {
namespace {

bool has_usable_scale(const Array& array) {
  return has_one_scale(array.type(), array.quantization()) &&
         affine_of(array.quantization()).has_usable_scale();
}

template <typename T>
void dequantize_array(const Array& array, std::vector<float>& out) {
  dequantize_values(array.values<T>(), affine_of(array.quantization()), out);
}

template <typename T>
void quantize_into_array(std::span<const float> values, Array& array) {
  const Shape shape = array.shape();
  quantize_values(values, affine_of(array.quantization()), array.allocate<T>(shape));
}

}  // namespace

bool holds_numbers(Type type) { return is_float(type) || is_integer(type) || type == Type::Bool; }

void read_real_values(const Array& array, std::vector<float>& out) {
  out.resize(array.size());
  if (array.type() == Type::Float32) {
    std::ranges::copy(array.values<float>(), out.begin());
    return;
  }
  if (has_usable_scale(array)) {
    if (array.type() == Type::Int8) return dequantize_array<std::int8_t>(array, out);
    if (array.type() == Type::UInt8) return dequantize_array<std::uint8_t>(array, out);
    if (array.type() == Type::Int16) return dequantize_array<std::int16_t>(array, out);
  }
  // While running, 2- and 4-bit values take a byte each.
  const Type type = type_bits(array.type()) < 8 ? Type::Int8 : array.type();
  std::vector<double> wide(out.size());
  TensorValues(type, array.shape(), array.bytes(), &array.quantization())
      .read(0, wide, Reading::Real);
  std::ranges::copy(wide, out.begin());
}

bool replace_real_values(std::span<const float> values, Array& array) {
  const Shape shape = array.shape();
  if (array.type() == Type::Float32) {
    std::ranges::copy(values, array.allocate<float>(shape).begin());
  } else if (array.type() == Type::Float16) {
    std::ranges::transform(values, array.allocate<std::uint16_t>(shape).begin(), float_to_float16);
  } else if (array.type() == Type::Int8 && has_usable_scale(array)) {
    quantize_into_array<std::int8_t>(values, array);
  } else if (array.type() == Type::UInt8 && has_usable_scale(array)) {
    quantize_into_array<std::uint8_t>(values, array);
  } else if (array.type() == Type::Int16 && has_usable_scale(array)) {
    quantize_into_array<std::int16_t>(values, array);
  } else {
    return false;
  }
  return true;
}

}  // namespace litelens
