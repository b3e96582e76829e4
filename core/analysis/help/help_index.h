#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/model/model.h"

namespace litelens {

// One operator of each kind that has help: builtins, custom ones, and then TensorFlow's.
std::vector<Operator> operators_with_help();

// By its name in the file or in the graph, in any case. A builtin goes before TensorFlow's operator
// of the same name, unless `of_tensorflow`. Any name that begins with "Flex" is an operator.
std::optional<Operator> operator_named(std::string_view name, bool of_tensorflow = false);

}  // namespace litelens
