#pragma once

#include <span>
#include <string_view>

#include "core/model/operator_table.h"

namespace litelens {

struct OperatorFacts {
  std::string_view name;
  Category category;
  std::string_view inputs = {};  // Port names, separated by spaces.
  std::string_view outputs = {};
};

// Indexed by operator code.
std::span<const OperatorFacts> builtin_facts();

// The custom operators that we know by name.
std::span<const OperatorFacts> custom_facts();

}  // namespace litelens
