#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/bytes.h"

// Just enough of the protocol buffer wire format to walk a message without its schema.
namespace litelens {

struct WireField {
  enum class Kind { Varint = 0, Fixed64 = 1, Delimited = 2, Fixed32 = 5 };
  std::uint64_t number = 0;
  Kind kind = Kind::Varint;
  std::uint64_t varint = 0;
  Bytes bytes;  // The payload of every kind but Varint.
};

// These consume from the front of `rest`, and give nothing where it is malformed or empty.
std::optional<std::uint64_t> take_varint(Bytes& rest);
std::optional<WireField> take_wire_field(Bytes& rest);

}  // namespace litelens
