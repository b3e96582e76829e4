#pragma once

#include "core/analysis/targets/rule_table.h"
#include "core/analysis/targets/target.h"

namespace litelens {

// A target that takes the largest group of operators that it supports, and leaves the rest to the
// CPU.
struct Delegate {
  const Target& target;
  const RuleTable& rules;

  // Ids that the engine needs to know. The last is no row of the table.
  std::string_view unsupported_rule;
  std::string_view version_rule;
  std::string_view dynamic_rule;

  std::string_view place;    // Follows "run on" in the headline.
  std::string_view failure;  // The headline if it does not start.

  // For an operator that does harm on this target and none on the CPU, the advice that replaces
  // each rule's own. Empty for any other.
  std::string_view (*advice_to_stay)(const Operands&) = nullptr;

  // Adds what only this target has to say of a subgraph that is otherwise judged and described.
  void (*add_remarks)(const JudgedGraph&, SubgraphVerdict&) = nullptr;
};

// Every subgraph of the verdict has a delegation.
Verdict judge_delegate(const Model& model, const Delegate& delegate, const Progress& progress);

}  // namespace litelens
