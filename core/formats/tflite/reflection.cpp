#include "core/formats/tflite/reflection.h"

#include <flatbuffers/reflection.h>

#include <algorithm>

#include "core/base/error.h"

namespace litelens {
namespace {

class TableDecoder {
 public:
  TableDecoder(const std::uint8_t* binary_schema, CopyBudget& budget)
      : schema_(*reflection::GetSchema(binary_schema)), budget_(budget) {}

  const reflection::Schema& schema() const { return schema_; }

  Value table(const reflection::Object& object, const flatbuffers::Table& data) {
    std::vector<const reflection::Field*> fields(object.fields()->begin(), object.fields()->end());
    std::ranges::sort(fields, {}, &reflection::Field::id);
    budget_.spend(fields.size() * sizeof(Field));
    Value::Map map;
    for (const reflection::Field* field : fields) {
      // The verifier skips deprecated fields, so they are not safe to read.
      if (field->deprecated()) continue;
      Value value = field_value(*field, data);
      if (!value.is_null()) map.push_back({field->name()->str(), std::move(value)});
    }
    return {std::move(map)};
  }

  Value member(const reflection::Enum& members, int tag, const void* data) {
    const reflection::EnumVal* entry = members.values()->LookupByKey(tag);
    if (tag == 0 || entry == nullptr || data == nullptr) return {};
    return table(*schema_.objects()->Get(entry->union_type()->index()),
                 *static_cast<const flatbuffers::Table*>(data));
  }

 private:
  Value field_value(const reflection::Field& field, const flatbuffers::Table& data) {
    const reflection::Type& type = *field.type();
    const std::uint8_t* address = data.GetAddressOf(field.offset());
    if (address == nullptr) {
      if (flatbuffers::IsFloat(type.base_type())) return {field.default_real()};
      if (!flatbuffers::IsScalar(type.base_type())) return {};
      return whole_number(type.base_type(), type.index(), field.default_integer());
    }
    if (type.base_type() == reflection::Vector) return vector(type, follow(address));
    if (type.base_type() == reflection::Union) {
      const int tag =
          data.GetField<std::uint8_t>(field.offset() - sizeof(flatbuffers::voffset_t), 0);
      return member(*schema_.enums()->Get(type.index()), tag, follow(address));
    }
    return element(type.base_type(), type.index(), address);
  }

  Value vector(const reflection::Type& type, const std::uint8_t* start) {
    const std::size_t size = flatbuffers::ReadScalar<flatbuffers::uoffset_t>(start);
    const std::uint8_t* items = start + sizeof(flatbuffers::uoffset_t);
    if (type.element() == reflection::UByte) return {std::as_bytes(std::span(items, size))};
    if (type.element() == reflection::Union) return {};
    budget_.spend(size * sizeof(Value));
    Value::List list;
    list.reserve(size);
    for (std::size_t i = 0; i < size; ++i) {
      list.push_back(element(type.element(), type.index(),
                             items + i * flatbuffers::GetTypeSize(type.element())));
    }
    return {std::move(list)};
  }

  Value element(reflection::BaseType type, int index, const std::uint8_t* address) {
    if (flatbuffers::IsFloat(type)) return {flatbuffers::GetAnyValueF(type, address)};
    if (flatbuffers::IsScalar(type)) {
      return whole_number(type, index, flatbuffers::GetAnyValueI(type, address));
    }
    if (type == reflection::String) {
      const auto* text = reinterpret_cast<const flatbuffers::String*>(follow(address));
      budget_.spend(text->size());
      return {text->str()};
    }
    return table(*schema_.objects()->Get(index),
                 *reinterpret_cast<const flatbuffers::Table*>(follow(address)));
  }

  Value whole_number(reflection::BaseType type, int enum_index, std::int64_t number) const {
    if (type == reflection::Bool) return {number != 0};
    if (type == reflection::ULong && number < 0) {
      return {Value::Enum{number, std::to_string(static_cast<std::uint64_t>(number))}};
    }
    if (enum_index < 0) return {number};
    const auto* entry = schema_.enums()->Get(enum_index)->values()->LookupByKey(number);
    return {Value::Enum{number, entry != nullptr ? entry->name()->str() : std::to_string(number)}};
  }

  static const std::uint8_t* follow(const std::uint8_t* offset) {
    return offset + flatbuffers::ReadScalar<flatbuffers::uoffset_t>(offset);
  }

  const reflection::Schema& schema_;
  CopyBudget& budget_;
};

}  // namespace

Value decode_root(const std::uint8_t* binary_schema, Bytes verified, CopyBudget& budget) {
  TableDecoder decoder(binary_schema, budget);
  return decoder.table(*decoder.schema().root_table(),
                       *flatbuffers::GetRoot<flatbuffers::Table>(verified.data()));
}

Value decode_union_member(const std::uint8_t* binary_schema, const char* union_name, int tag,
                          const void* table, CopyBudget& budget) {
  TableDecoder decoder(binary_schema, budget);
  return decoder.member(*decoder.schema().enums()->LookupByKey(union_name), tag, table);
}

}  // namespace litelens
