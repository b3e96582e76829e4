#include "core/kernels/math/numbers.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "core/base/error.h"
#include "core/model/element.h"

namespace litelens {
namespace {

template <typename To, typename From, typename Convert>
void store_converted(std::span<const From> values, const Shape& shape, Array& out,
                     Convert convert) {
  std::ranges::transform(values, out.allocate<To>(shape).begin(), convert);
}

std::uint16_t to_bfloat16(double value) {
  const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(value));
  if (std::isnan(value)) return 0x7FC0;
  return static_cast<std::uint16_t>((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
}

// Out of range is undefined in C++; x86-64 gives the lowest value.
template <typename T>
std::int64_t truncated(double value) {
  constexpr T kLowest = std::numeric_limits<T>::min();
  return std::fabs(value) < -static_cast<double>(kLowest) ? static_cast<T>(value) : kLowest;
}

}  // namespace

std::vector<double> to_reals(const Array& array) {
  if (!is_float(array.type())) {
    const std::vector<std::int64_t> integers = array.integers();
    return {integers.begin(), integers.end()};
  }
  const Bytes stored = array.bytes();
  std::vector<double> values(array.size());
  decode_elements(array.type(), stored, 0, values);
  return values;
}

void store_reals(std::span<const double> values, const Shape& shape, Array& out) {
  const auto narrow = [](double value) { return static_cast<float>(value); };
  switch (out.type()) {
    case Type::Float32:
      return store_converted<float>(values, shape, out, narrow);
    case Type::Float64:
      return store_converted<double>(values, shape, out, std::identity());
    case Type::Complex64:
      return store_converted<std::complex<float>>(values, shape, out, narrow);
    case Type::Complex128:
      return store_converted<std::complex<double>>(values, shape, out, std::identity());
    case Type::BFloat16:
      return store_converted<std::uint16_t>(values, shape, out, to_bfloat16);
    case Type::Float16:
      return store_converted<std::uint16_t>(
          values, shape, out, [&](double value) { return float_to_float16(narrow(value)); });
    case Type::Bool:
      return store_converted<std::uint8_t>(values, shape, out,
                                           [](double value) { return value != 0; });
    default:
      break;
  }
  require(is_integer(out.type()), "it cannot produce {}", type_name(out.type()));
  const bool wide = type_bits(out.type()) == 64 || out.type() == Type::UInt32;
  std::vector<std::int64_t> integers(values.size());
  std::ranges::transform(values, integers.begin(),
                         wide ? truncated<std::int64_t> : truncated<std::int32_t>);
  store_cast_integers(integers, shape, out);
}

void store_cast_integers(std::span<const std::int64_t> values, const Shape& shape, Array& out) {
  if (!is_integer(out.type())) {
    return store_reals(std::vector<double>(values.begin(), values.end()), shape, out);
  }
  const std::size_t width = element_bytes(out.type());
  std::byte* to = out.allocate_bytes(shape).data();
  for (const std::int64_t& value : values) {
    std::memcpy(to, &value, width);
    to += width;
  }
}

}  // namespace litelens
