#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/analysis/targets/rule_table.h"

namespace litelens {

// What a target says of a kind of operator, before it has seen any node's operands.
struct OperatorSupport {
  bool is_implemented = false;
  std::string_view advice;  // If it is not.
  std::optional<int> newest_version;
  std::vector<std::string_view> rules;  // The ids of the other rules that name it.
};

// Asks the rules "<target>-unsupported" and "<target>-version".
OperatorSupport operator_support(std::string_view target, const RuleTable& rules,
                                 const Operator& op);

}  // namespace litelens
