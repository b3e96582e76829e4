#pragma once

#include "core/formats/copy_budget.h"
#include "core/model/value.h"

namespace litelens {

// Decodes the root table of a verified flatbuffer by its binary schema. Absent scalars get their
// defaults, other absent fields are left out, byte vectors become blobs, and a union field `x`
// comes with `x_type`.
Value decode_root(const std::uint8_t* binary_schema, Bytes verified, CopyBudget& budget);

// Decodes one verified member of the union with this qualified name. Null for an unknown tag.
Value decode_union_member(const std::uint8_t* binary_schema, const char* union_name, int tag,
                          const void* table, CopyBudget& budget);

}  // namespace litelens
