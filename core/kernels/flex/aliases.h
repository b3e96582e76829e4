#pragma once

#include <optional>
#include <string_view>

#include "core/model/op.h"

namespace litelens {

// The builtin that computes the same as TensorFlow's operator of this name, such as "AddV2".
std::optional<Op> builtin_alias_of(std::string_view name);

}  // namespace litelens
