#pragma once

#include <cstdint>
#include <optional>

#include "core/base/bytes.h"
#include "core/base/error.h"

// Walks a protocol buffer without its schema. Every function consumes from the front of `rest`.
namespace litelens {

struct WireField {
  enum class Kind { Varint = 0, Fixed64 = 1, Delimited = 2, Fixed32 = 5 };
  std::uint32_t number = 0;
  Kind kind = Kind::Varint;
  std::uint64_t varint = 0;
  Bytes bytes;  // The payload of every kind but Varint.

  // A known number with another kind counts as an unknown field, as in Google's parsers.
  bool is_varint(std::uint32_t wanted) const { return number == wanted && kind == Kind::Varint; }
  bool is_delimited(std::uint32_t wanted) const {
    return number == wanted && kind == Kind::Delimited;
  }

  // Printable ASCII without spaces, by which a format without a magic can be told from noise.
  bool is_plain_name(std::uint32_t wanted) const;
};

class MalformedMessage : public Error {
 public:
  explicit MalformedMessage(const std::byte* at)
      : Error("a protocol buffer is cut off or damaged"), at_(at) {}

  // Where the field that cannot be read begins.
  const std::byte* at() const { return at_; }

 private:
  const std::byte* at_;
};

// Nothing at the end of the message. Both throw MalformedMessage.
std::optional<WireField> next_field(Bytes& rest);
std::uint64_t next_varint(Bytes& rest);

// For bytes that may be anything: these give nothing where they are malformed.
std::optional<WireField> take_wire_field(Bytes& rest);
std::optional<std::uint64_t> take_varint(Bytes& rest);

// The payload of the last such field, which is the one that counts; empty if there is none.
Bytes delimited_field(Bytes message, std::uint32_t number);

// Calls visit(number) for a field of a repeated integer, whether it is packed or not.
template <typename Visit>
void each_varint(const WireField& field, const Visit& visit) {
  if (field.kind == WireField::Kind::Varint) visit(field.varint);
  if (field.kind != WireField::Kind::Delimited) return;
  for (Bytes rest = field.bytes; !rest.empty();) visit(next_varint(rest));
}

// The values in a field of a repeated float or double, whether it is packed or not.
Bytes fixed_values(const WireField& field, std::size_t width);

}  // namespace litelens
