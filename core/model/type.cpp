#include "core/model/type.h"

#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace litelens {
namespace {

enum class Family { Float, Signed, Unsigned, Complex, Other };

struct TypeFacts {
  std::string_view name;
  std::string_view schema_name;
  int bits;
  Family family;
};

constexpr std::array<TypeFacts, static_cast<int>(Type::Unknown) + 1> kTypes{{
    {"float32", "FLOAT32", 32, Family::Float},
    {"float16", "FLOAT16", 16, Family::Float},
    {"int32", "INT32", 32, Family::Signed},
    {"uint8", "UINT8", 8, Family::Unsigned},
    {"int64", "INT64", 64, Family::Signed},
    {"string", "STRING", 0, Family::Other},
    {"bool", "BOOL", 8, Family::Other},
    {"int16", "INT16", 16, Family::Signed},
    {"complex64", "COMPLEX64", 64, Family::Complex},
    {"int8", "INT8", 8, Family::Signed},
    {"float64", "FLOAT64", 64, Family::Float},
    {"complex128", "COMPLEX128", 128, Family::Complex},
    {"uint64", "UINT64", 64, Family::Unsigned},
    {"resource", "RESOURCE", 0, Family::Other},
    {"variant", "VARIANT", 0, Family::Other},
    {"uint32", "UINT32", 32, Family::Unsigned},
    {"uint16", "UINT16", 16, Family::Unsigned},
    {"int4", "INT4", 4, Family::Signed},
    {"bfloat16", "BFLOAT16", 16, Family::Float},
    {"int2", "INT2", 2, Family::Signed},
    {"uint4", "UINT4", 4, Family::Unsigned},
    {"float8_e4m3fn", "FLOAT8_E4M3FN", 8, Family::Float},
    {"float8_e5m2", "FLOAT8_E5M2", 8, Family::Float},
    {"unknown", "UNKNOWN", 0, Family::Other},
}};

const TypeFacts& facts_of(Type type) { return kTypes[static_cast<std::size_t>(type)]; }

}  // namespace

std::string_view type_name(Type type) { return facts_of(type).name; }
std::string_view schema_name(Type type) { return facts_of(type).schema_name; }
int type_bits(Type type) { return facts_of(type).bits; }
bool is_float(Type type) { return facts_of(type).family == Family::Float; }
bool is_complex(Type type) { return facts_of(type).family == Family::Complex; }

bool is_integer(Type type) {
  return facts_of(type).family == Family::Signed || facts_of(type).family == Family::Unsigned;
}

IntegerRange integer_range(Type type) {
  const double steps = std::ldexp(1.0, type_bits(type));
  if (facts_of(type).family == Family::Signed) return {-steps / 2, steps / 2 - 1};
  return {0, steps - 1};
}

float float16_to_float(std::uint16_t bits) {
  const std::uint32_t sign = (bits & 0x8000U) << 16;
  const std::uint32_t magnitude = bits & 0x7FFFU;
  std::uint32_t wide = 0;
  if (magnitude >= 0x7C00) {
    wide = magnitude << 13 | 0x7F800000;
  } else if (magnitude >= 0x0400) {
    wide = (magnitude << 13) + ((127 - 15) << 23);
  } else {
    wide = std::bit_cast<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
  }
  return std::bit_cast<float>(sign | wide);
}

std::uint16_t float_to_float16(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const float magnitude = std::fabs(value);
  std::uint32_t half = 0;
  if (std::isnan(value)) {
    half = 0x7E00;
  } else if (magnitude >= 65520.0F) {
    half = 0x7C00;
  } else if (magnitude < 0x1p-14F) {
    half = static_cast<std::uint32_t>(std::nearbyint(magnitude * 0x1p24F));
  } else {
    const std::uint32_t rebased = (bits & 0x7FFFFFFF) - ((127 - 15) << 23);
    half = (rebased + 0xFFF + (rebased >> 13 & 1)) >> 13;  // To nearest, ties to even.
  }
  return static_cast<std::uint16_t>((bits >> 16 & 0x8000) | half);
}

float bfloat16_to_float(std::uint16_t bits) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits) << 16);
}

float float8_e4m3fn_to_float(std::uint8_t bits) {
  if ((bits & 0x7F) == 0x7F) return std::numeric_limits<float>::quiet_NaN();
  // The same fields inside a float16, whose exponent bias is 8 higher.
  return float16_to_float(static_cast<std::uint16_t>((bits & 0x80) << 8 | (bits & 0x7F) << 7)) *
         256;
}

float float8_e5m2_to_float(std::uint8_t bits) {
  return float16_to_float(static_cast<std::uint16_t>(bits << 8));
}

}  // namespace litelens
