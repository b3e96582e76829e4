#pragma once

#include <cstdint>
#include <string_view>

#include "core/model/type.h"

namespace litelens::graphdef {

// TensorProto's lists of values, by field number.
enum class ValueList : std::uint32_t {
  None = 0,
  Floats = 5,
  Doubles = 6,
  Ints = 7,
  Strings = 8,
  FloatPairs = 9,
  Int64s = 10,
  Bools = 11,
  DoublePairs = 12,
  HalfPatterns = 13,
  UInt32s = 16,
  UInt64s = 17,
  Float8s = 18,
};

// One of TensorFlow's element types.
struct DataType {
  std::string_view name;      // Empty for a code newer than this release.
  Type type = Type::Unknown;  // quint8 and its like are the plain integers of their width.
  ValueList list = ValueList::None;
};

// A reference to a type counts as that type.
DataType data_type(std::int64_t code);

// Null if no type has this name.
const DataType* data_type_named(std::string_view name);

}  // namespace litelens::graphdef
