#pragma once

#include <cstdint>
#include <string_view>

namespace litelens {

// Element types, numbered as in the file format.
enum class Type : std::int8_t {
  Float32,
  Float16,
  Int32,
  UInt8,
  Int64,
  String,
  Bool,
  Int16,
  Complex64,
  Int8,
  Float64,
  Complex128,
  UInt64,
  Resource,
  Variant,
  UInt32,
  UInt16,
  Int4,
  BFloat16,
  Int2,
  UInt4,
  Float8E4M3FN,
  Float8E5M2,
  Unknown,  // Newer than this release.
};

// "float32"
std::string_view type_name(Type type);

// "FLOAT32"
std::string_view schema_name(Type type);

// Stored bits per element; 0 for strings, resources, variants and unknown types.
int type_bits(Type type);

bool is_float(Type type);
bool is_integer(Type type);  // Not bool.
bool is_complex(Type type);

struct IntegerRange {
  double min = 0;
  double max = 0;
};

// For an integer type.
IntegerRange integer_range(Type type);

float float16_to_float(std::uint16_t bits);
std::uint16_t float_to_float16(float value);
float bfloat16_to_float(std::uint16_t bits);
float float8_e4m3fn_to_float(std::uint8_t bits);
float float8_e5m2_to_float(std::uint8_t bits);

}  // namespace litelens
