#include "core/formats/tflite/flex_attributes.h"

#include <algorithm>
#include <array>

#include "core/formats/tflite/wire_fields.h"

namespace litelens {
namespace {

// Field numbers that AttrValue and its ListValue share.
enum AttributeField : std::uint8_t { kList = 1, kText, kInteger, kReal, kFlag, kDataType, kShape };

Value tensorflow_type(std::uint64_t number) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"invalid",    "float32", "float64",   "int32",   "uint8",   "int16",
       "int8",       "string",  "complex64", "int64",   "bool",    "qint8",
       "quint8",     "qint32",  "bfloat16",  "qint16",  "quint16", "uint16",
       "complex128", "float16", "resource",  "variant", "uint32",  "uint64"});
  return {Value::Enum{static_cast<std::int64_t>(number), number < kNames.size()
                                                             ? std::string(kNames[number])
                                                             : std::to_string(number)}};
}

Value tensorflow_shape(Bytes message) {
  Value::List sizes;
  while (auto field = take_wire_field(message)) {
    if (field->number == 3 && field->varint != 0) return {};
    if (field->number != 2) continue;
    const auto size = take_wire_field(field->bytes);
    sizes.push_back({static_cast<std::int64_t>(size && size->number == 1 ? size->varint : 0)});
  }
  return {std::move(sizes)};
}

Value attribute_item(const WireField& field) {
  switch (field.number) {
    case kText:
      return {std::string(as_text(field.bytes))};
    case kInteger:
      return {static_cast<std::int64_t>(field.varint)};
    case kReal:
      return field.bytes.size() == 4 ? Value{double{load<float>(field.bytes, 0)}} : Value{};
    case kFlag:
      return {field.varint != 0};
    case kDataType:
      return tensorflow_type(field.varint);
    case kShape:
      return tensorflow_shape(field.bytes);
    default:
      return {field.bytes};
  }
}

Value attribute_list(Bytes message) {
  Value::List items;
  while (auto field = take_wire_field(message)) {
    const bool packed = field->kind == WireField::Kind::Delimited && field->number >= kInteger &&
                        field->number <= kDataType;
    if (!packed) {
      items.push_back(attribute_item(*field));
    } else if (field->number == kReal) {
      for (std::size_t at = 0; at + 4 <= field->bytes.size(); at += 4) {
        items.push_back({double{load<float>(field->bytes, at)}});
      }
    } else {
      while (const auto number = take_varint(field->bytes)) {
        items.push_back(attribute_item({.number = field->number, .varint = *number}));
      }
    }
  }
  return {std::move(items)};
}

Field attribute_entry(Bytes message) {
  Field attribute;
  while (auto field = take_wire_field(message)) {
    if (field->number == 1) attribute.name = as_text(field->bytes);
    if (field->number != 2) continue;
    if (const auto value = take_wire_field(field->bytes)) {
      attribute.value =
          value->number == kList ? attribute_list(value->bytes) : attribute_item(*value);
    }
  }
  return attribute;
}

}  // namespace

Value decode_flex_attributes(Bytes node_def, CopyBudget& budget) {
  constexpr int kAttributeMap = 5;
  budget.spend(node_def.size() * sizeof(Value));
  Value::Map attributes;
  while (const auto field = take_wire_field(node_def)) {
    if (field->number == kAttributeMap) attributes.push_back(attribute_entry(field->bytes));
  }
  std::ranges::stable_sort(attributes, {}, &Field::name);
  return {std::move(attributes)};
}

}  // namespace litelens
