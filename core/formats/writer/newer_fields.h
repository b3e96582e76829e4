#pragma once

#include <string>

#include "core/base/bytes.h"

// Each takes a verified flatbuffer, and names the first field or union member that our schema does
// not have, such as "field 11 of a Tensor". Empty if there is none.
namespace litelens {

std::string newer_model_field(Bytes model);
std::string newer_metadata_field(Bytes metadata);

}  // namespace litelens
