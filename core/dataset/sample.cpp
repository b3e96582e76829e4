#include "core/dataset/sample.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/error.h"
#include "core/model/tensor_values.h"

namespace litelens {
namespace {

template <typename T, typename Convert>
void store_each(std::span<const double> values, Sample& out, Convert convert) {
  out.bytes.resize(values.size() * sizeof(T));
  std::byte* next = out.bytes.data();
  for (const double value : values) {
    const T stored = convert(value);
    std::memcpy(next, &stored, sizeof(T));
    next += sizeof(T);
  }
}

template <typename T>
void store_integers(std::span<const double> values, const InputSpec& input, Sample& out) {
  const IntegerRange range = integer_range(input.type);
  const Affine affine = input.affine();
  const Rounding rounding = input.is_quantized() ? Rounding::Quotient32 : Rounding::Exact;
  store_each<T>(values, out, [&](double real) {
    const double value = affine.quantize(real, range, rounding);
    // The largest 64-bit integers round up as doubles, and would not convert back.
    constexpr T kLargest = std::numeric_limits<T>::max();
    return value >= static_cast<double>(kLargest) ? kLargest : static_cast<T>(value);
  });
}

std::uint16_t nearest_bfloat16(float value) {
  if (std::isnan(value)) return 0x7fc0;
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return static_cast<std::uint16_t>((bits + 0x7fff + ((bits >> 16) & 1)) >> 16);
}

}  // namespace

std::size_t sample_value_bytes(Type type) { return (type_bits(type) + 7) / 8; }

Type widened_type(Type type) {
  if (type == Type::Int2 || type == Type::Int4) return Type::Int8;
  return type == Type::UInt4 ? Type::UInt8 : type;
}

std::vector<double> real_values(const Sample& sample, const InputSpec& input) {
  const std::size_t each = sample_value_bytes(sample.type);
  require(each > 0, "{} values are not numbers", type_name(sample.type));
  const Type type = widened_type(sample.type);
  std::vector<double> values(sample.bytes.size() / each);
  TensorValues(type, {std::ssize(values)}, sample.bytes).read(0, values, Reading::Stored);
  if (input.is_quantized() && is_integer(type)) {
    const Affine affine = input.affine();
    for (double& value : values) value = affine.dequantize(value);
  }
  return values;
}

void store_real_values(std::span<const double> values, const Shape& shape, const InputSpec& input,
                       Sample& out) {
  out.type = input.type;
  out.shape = shape;
  const auto as_float = [](double value) { return static_cast<float>(value); };
  switch (input.type) {
    case Type::Float32:
      return store_each<float>(values, out, as_float);
    case Type::Float64:
      return store_each<double>(values, out, [](double value) { return value; });
    case Type::Float16:
      return store_each<std::uint16_t>(
          values, out, [&](double value) { return float_to_float16(as_float(value)); });
    case Type::BFloat16:
      return store_each<std::uint16_t>(
          values, out, [&](double value) { return nearest_bfloat16(as_float(value)); });
    case Type::Complex64:
      return store_each<std::array<float, 2>>(
          values, out, [&](double value) { return std::array{as_float(value), 0.F}; });
    case Type::Complex128:
      return store_each<std::array<double, 2>>(values, out,
                                               [](double value) { return std::array{value, 0.}; });
    case Type::Bool:
      return store_each<bool>(values, out, [](double value) { return value != 0; });
    case Type::Int2:
    case Type::Int4:
    case Type::Int8:
      return store_integers<std::int8_t>(values, input, out);
    case Type::UInt4:
    case Type::UInt8:
      return store_integers<std::uint8_t>(values, input, out);
    case Type::Int16:
      return store_integers<std::int16_t>(values, input, out);
    case Type::UInt16:
      return store_integers<std::uint16_t>(values, input, out);
    case Type::Int32:
      return store_integers<std::int32_t>(values, input, out);
    case Type::UInt32:
      return store_integers<std::uint32_t>(values, input, out);
    case Type::Int64:
      return store_integers<std::int64_t>(values, input, out);
    case Type::UInt64:
      return store_integers<std::uint64_t>(values, input, out);
    default:
      fail("numbers cannot be converted for {}, which is {}", input_label(input),
           type_name(input.type));
  }
}

Sample convert_sample(const Sample& sample, const InputSpec& from, const InputSpec& to) {
  if (sample.type == to.type && from.affine() == to.affine()) {
    return sample;
  }
  Sample converted;
  store_real_values(real_values(sample, from), sample.shape, to, converted);
  return converted;
}

}  // namespace litelens
