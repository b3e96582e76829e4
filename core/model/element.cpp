#include "core/model/element.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

namespace litelens {
namespace {

template <typename T>
T element_at(Bytes data, std::int64_t index) {
  return load<T>(data, static_cast<std::size_t>(index) * sizeof(T));
}

template <typename T, typename Convert = std::identity>
void decode_as(Bytes data, std::int64_t start, std::span<double> out, Convert convert = {}) {
  for (double& value : out) value = static_cast<double>(convert(element_at<T>(data, start++)));
}

template <typename T>
std::string complex_text(Bytes data, std::int64_t index) {
  return fmt::format("{}{:+}j", element_at<T>(data, 2 * index), element_at<T>(data, 2 * index + 1));
}

}  // namespace

std::int8_t packed_element(Type type, Bytes data, std::int64_t index) {
  const int bits = type == Type::Int2 ? 2 : 4;
  const std::int64_t bit = index * bits;
  const int value = element_at<std::uint8_t>(data, bit / 8) >> (bit % 8) & ((1 << bits) - 1);
  const int sign = type == Type::UInt4 ? 0 : 1 << (bits - 1);
  return static_cast<std::int8_t>((value ^ sign) - sign);
}

void decode_elements(Type type, Bytes data, std::int64_t start, std::span<double> out) {
  const auto magnitude = [](auto pair) { return std::hypot(double{pair[0]}, double{pair[1]}); };
  switch (type) {
    case Type::Float32:
      return decode_as<float>(data, start, out);
    case Type::Float64:
      return decode_as<double>(data, start, out);
    case Type::Int8:
      return decode_as<std::int8_t>(data, start, out);
    case Type::UInt8:
      return decode_as<std::uint8_t>(data, start, out);
    case Type::Int16:
      return decode_as<std::int16_t>(data, start, out);
    case Type::UInt16:
      return decode_as<std::uint16_t>(data, start, out);
    case Type::Int32:
      return decode_as<std::int32_t>(data, start, out);
    case Type::UInt32:
      return decode_as<std::uint32_t>(data, start, out);
    case Type::Int64:
      return decode_as<std::int64_t>(data, start, out);
    case Type::UInt64:
      return decode_as<std::uint64_t>(data, start, out);
    case Type::Float16:
      return decode_as<std::uint16_t>(data, start, out, float16_to_float);
    case Type::BFloat16:
      return decode_as<std::uint16_t>(data, start, out, bfloat16_to_float);
    case Type::Float8E4M3FN:
      return decode_as<std::uint8_t>(data, start, out, float8_e4m3fn_to_float);
    case Type::Float8E5M2:
      return decode_as<std::uint8_t>(data, start, out, float8_e5m2_to_float);
    case Type::Complex64:
      return decode_as<std::array<float, 2>>(data, start, out, magnitude);
    case Type::Complex128:
      return decode_as<std::array<double, 2>>(data, start, out, magnitude);
    case Type::Bool:
      return decode_as<std::uint8_t>(data, start, out, [](std::uint8_t byte) { return byte != 0; });
    case Type::Int4:
    case Type::UInt4:
    case Type::Int2:
      for (double& value : out) value = packed_element(type, data, start++);
      return;
    default:
      std::ranges::fill(out, 0.0);
  }
}

std::string element_text(Type type, Bytes data, std::int64_t index) {
  switch (type) {
    case Type::Int64:
      return std::to_string(element_at<std::int64_t>(data, index));
    case Type::UInt64:
      return std::to_string(element_at<std::uint64_t>(data, index));
    case Type::Float64:
      return fmt::format("{}", element_at<double>(data, index));
    case Type::Complex64:
      return complex_text<float>(data, index);
    case Type::Complex128:
      return complex_text<double>(data, index);
    default:
      break;
  }
  double value = 0;
  decode_elements(type, data, index, {&value, 1});
  if (type == Type::Bool) return value != 0 ? "true" : "false";
  if (is_integer(type)) return std::to_string(static_cast<std::int64_t>(value));
  return fmt::format("{}", static_cast<float>(value));
}

}  // namespace litelens
