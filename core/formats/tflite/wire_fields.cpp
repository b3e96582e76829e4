#include "core/formats/tflite/wire_fields.h"

namespace litelens {

std::optional<std::uint64_t> take_varint(Bytes& rest) {
  std::uint64_t value = 0;
  for (int shift = 0; shift < 64 && !rest.empty(); shift += 7) {
    const auto byte = std::to_integer<std::uint64_t>(rest.front());
    rest = rest.subspan(1);
    value |= (byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
  return std::nullopt;
}

std::optional<WireField> take_wire_field(Bytes& rest) {
  using Kind = WireField::Kind;
  const auto key = take_varint(rest);
  if (!key || *key < 8) return std::nullopt;
  WireField field{.number = *key >> 3, .kind = static_cast<Kind>(*key & 7)};
  std::optional<std::uint64_t> operand;
  if (field.kind == Kind::Varint || field.kind == Kind::Delimited) operand = take_varint(rest);
  if (field.kind == Kind::Fixed64) operand = 8;
  if (field.kind == Kind::Fixed32) operand = 4;
  if (!operand) return std::nullopt;
  if (field.kind == Kind::Varint) {
    field.varint = *operand;
    return field;
  }
  if (*operand > rest.size()) return std::nullopt;
  field.bytes = rest.first(*operand);
  rest = rest.subspan(*operand);
  return field;
}

}  // namespace litelens
