#include "core/compare/real_values.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/model/tensor_values.h"

namespace litelens {
namespace {

bool has_usable_scale(const Array& array) {
  const Quantization& quantization = array.quantization();
  return quantization.scales.size() == 1 && std::isfinite(quantization.scales[0]) &&
         quantization.scales[0] > 0;
}

template <typename T>
void dequantize_array(const Array& array, std::vector<float>& out) {
  const float scale = array.quantization().scales[0];
  const auto zero = static_cast<float>(array.quantization().zero_points[0]);
  std::ranges::transform(array.values<T>(), out.begin(),
                         [=](T stored) { return (static_cast<float>(stored) - zero) * scale; });
}

template <typename T>
void quantize_into_array(std::span<const float> values, Array& array) {
  const float scale = array.quantization().scales[0];
  const auto zero = static_cast<int>(std::clamp<std::int64_t>(array.quantization().zero_points[0],
                                                              std::numeric_limits<T>::min(),
                                                              std::numeric_limits<T>::max()));
  const auto low = static_cast<float>(std::numeric_limits<T>::min() - zero);
  const auto high = static_cast<float>(std::numeric_limits<T>::max() - zero);
  const Shape shape = array.shape();
  std::ranges::transform(values, array.allocate<T>(shape).begin(), [=](float value) {
    const float steps = std::isnan(value) ? 0 : std::clamp(value / scale, low, high);
    return static_cast<T>(static_cast<int>(steps + std::copysign(0.5F, steps)) + zero);
  });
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
