#pragma once

#include <string_view>
#include <vector>

#include "core/formats/copy_budget.h"
#include "core/model/value.h"

// TensorFlow's attributes, as GraphDefs and Flex operators hold them. These throw MalformedMessage.
namespace litelens::graphdef {

inline constexpr std::uint32_t kNodeAttributes = 5;

struct Attributes {
  // A map, in the order of the names. Types are enums with TensorFlow's numbers, shapes are as
  // decode_shape() gives them, a function is its name, and a tensor is a blob of its TensorProto.
  Value values;
  std::vector<std::string_view> functions;  // Those that the values name, in the same order.
};

// The map in the fields `number` of a message.
Attributes decode_attributes(Bytes message, std::uint32_t number, CopyBudget& budget);

// A TensorShapeProto: a list of sizes, or null for an unknown rank.
Value decode_shape(Bytes message, CopyBudget& budget);

}  // namespace litelens::graphdef
