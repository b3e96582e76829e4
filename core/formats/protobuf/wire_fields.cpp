#include "core/formats/protobuf/wire_fields.h"

#include <algorithm>
#include <protozero/exception.hpp>
#include <protozero/pbf_reader.hpp>
#include <protozero/varint.hpp>

namespace litelens {

bool WireField::is_plain_name(std::uint32_t wanted) const {
  return is_delimited(wanted) && !bytes.empty() &&
         std::ranges::all_of(as_text(bytes), [](char c) { return c > ' ' && c <= '~'; });
}

std::optional<WireField> next_field(Bytes& rest) {
  using Kind = WireField::Kind;
  const std::string_view text = as_text(rest);
  protozero::pbf_reader reader(text.data(), text.size());
  try {
    if (!reader.next()) return std::nullopt;
    WireField field{.number = reader.tag(), .kind = static_cast<Kind>(reader.wire_type())};
    if (field.kind == Kind::Varint) {
      field.varint = reader.get_uint64();
    } else if (field.kind == Kind::Delimited) {
      const protozero::data_view payload = reader.get_view();
      field.bytes = bytes_of({payload.data(), payload.size()});
    } else {
      const Bytes payload = rest.last(reader.length());
      reader.skip();
      field.bytes = payload.first(payload.size() - reader.length());
    }
    rest = rest.last(reader.length());
    return field;
  } catch (const protozero::exception&) {
    throw MalformedMessage(rest.data());
  }
}

std::uint64_t next_varint(Bytes& rest) {
  const char* at = as_text(rest).data();
  const char* const end = at + rest.size();
  try {
    const std::uint64_t number = protozero::decode_varint(&at, end);
    rest = rest.last(end - at);
    return number;
  } catch (const protozero::exception&) {
    throw MalformedMessage(rest.data());
  }
}

std::optional<WireField> take_wire_field(Bytes& rest) {
  try {
    return next_field(rest);
  } catch (const MalformedMessage&) {
    return std::nullopt;
  }
}

std::optional<std::uint64_t> take_varint(Bytes& rest) {
  try {
    return next_varint(rest);
  } catch (const MalformedMessage&) {
    return std::nullopt;
  }
}

Bytes delimited_field(Bytes message, std::uint32_t number) {
  Bytes payload;
  while (const auto field = next_field(message)) {
    if (field->is_delimited(number)) payload = field->bytes;
  }
  return payload;
}

Bytes fixed_values(const WireField& field, std::size_t width) {
  if (field.kind != WireField::Kind::Delimited) {
    return field.bytes.size() == width ? field.bytes : Bytes();
  }
  if (field.bytes.size() % width != 0) throw MalformedMessage(field.bytes.data());
  return field.bytes;
}

}  // namespace litelens
