#pragma once

#include <string_view>

#include "core/model/model.h"

namespace litelens {

// The first TensorFlow Lite release that runs this version of a builtin operator, such as "2.3.0".
// Empty for a custom operator, and for what TensorFlow 2.19.1 does not list.
std::string_view first_runtime_release(const Operator& op);

}  // namespace litelens
