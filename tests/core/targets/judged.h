#pragma once

#include <optional>
#include <string>

#include "core/analysis/targets/rule_table.h"
#include "core/analysis/targets/target.h"
#include "tests/core/targets/rule_cases.h"

namespace litelens::test {

// One side of a RuleCase, as a delegate judges it.
struct Judged {
  Judged(const Target& target, const std::string& text);

  const Operator& op() const { return preparation.shapes.graph->operators[index]; }
  Operands operands() const {
    return {{model.get(), preparation.shapes.graph, true, "the GPU", &preparation}, op()};
  }

  ModelPtr model;
  Preparation preparation;
  std::size_t index = 0;
  std::optional<TargetWarning> warning;
};

void expect_both_sides(const Target& target, const RuleCase& example);

// The first row of the table that the operator fails.
const Rule* first_failed_row(const RuleTable& rules, const Judged& judged);

void expect_known_operator_names(const RuleTable& rules);

}  // namespace litelens::test
