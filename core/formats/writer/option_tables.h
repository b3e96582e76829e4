#pragma once

#include <flatbuffers/flatbuffers.h>

#include "core/model/model.h"

namespace litelens {

struct OptionTable {
  std::uint8_t kind = 0;  // In the union BuiltinOptions.
  flatbuffers::Offset<void> table;
};

// The reverse of reading, for options that are numbers and lists of int32.
OptionTable encode_options(const Operator& op, flatbuffers::FlatBufferBuilder& builder);

}  // namespace litelens
