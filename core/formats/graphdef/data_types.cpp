#include "core/formats/graphdef/data_types.h"

#include <array>

namespace litelens::graphdef {
namespace {

constexpr std::int64_t kReferenceTypes = 100;

// By code.
constexpr auto kDataTypes = std::to_array<DataType>({
    {"invalid"},
    {"float32", Type::Float32, ValueList::Floats},
    {"float64", Type::Float64, ValueList::Doubles},
    {"int32", Type::Int32, ValueList::Ints},
    {"uint8", Type::UInt8, ValueList::Ints},
    {"int16", Type::Int16, ValueList::Ints},
    {"int8", Type::Int8, ValueList::Ints},
    {"string", Type::String, ValueList::Strings},
    {"complex64", Type::Complex64, ValueList::FloatPairs},
    {"int64", Type::Int64, ValueList::Int64s},
    {"bool", Type::Bool, ValueList::Bools},
    {"qint8", Type::Int8, ValueList::Ints},
    {"quint8", Type::UInt8, ValueList::Ints},
    {"qint32", Type::Int32, ValueList::Ints},
    {"bfloat16", Type::BFloat16, ValueList::HalfPatterns},
    {"qint16", Type::Int16, ValueList::Ints},
    {"quint16", Type::UInt16, ValueList::Ints},
    {"uint16", Type::UInt16, ValueList::Ints},
    {"complex128", Type::Complex128, ValueList::DoublePairs},
    {"float16", Type::Float16, ValueList::HalfPatterns},
    {"resource", Type::Resource},
    {"variant", Type::Variant},
    {"uint32", Type::UInt32, ValueList::UInt32s},
    {"uint64", Type::UInt64, ValueList::UInt64s},
    {"float8_e5m2", Type::Float8E5M2, ValueList::Float8s},
    {"float8_e4m3fn", Type::Float8E4M3FN, ValueList::Float8s},
    {"float8_e4m3fnuz"},
    {"float8_e4m3b11fnuz"},
    {"float8_e5m2fnuz"},
    {"int4", Type::Int4, ValueList::Ints},
    {"uint4", Type::UInt4, ValueList::Ints},
});

}  // namespace

DataType data_type(std::int64_t code) {
  if (code > kReferenceTypes) code -= kReferenceTypes;
  return code >= 0 && code < std::ssize(kDataTypes) ? kDataTypes[code] : DataType{};
}

const DataType* data_type_named(std::string_view name) {
  for (const DataType& type : kDataTypes) {
    if (type.name == name) return &type;
  }
  return nullptr;
}

}  // namespace litelens::graphdef
