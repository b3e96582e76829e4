#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/analysis/targets/operands.h"
#include "core/analysis/targets/verdict.h"

namespace litelens {

// Nothing if the operator passes, and otherwise the rest of a sentence that begins with its name.
using Condition = std::function<std::string(const Operands&)>;

struct Rule {
  std::string_view id;

  // Names with spaces between them. A custom operator's begins with "custom:", "Flex" stands for
  // every Flex operator, and "*" for all.
  std::string_view operators;

  Condition condition;
  std::string_view fix;
  Effect effect = Effect::Node;
};

// A target's rules, in the order in which they are tried. Put what refuses before what only
// computes wrongly.
class RuleTable {
 public:
  explicit RuleTable(std::vector<Rule> rules);

  std::span<const Rule> rules() const { return rules_; }

  // Those that are tried on this operator, in order.
  std::vector<const Rule*> rules_about(const Operator& op) const;

  // Whether a rule with this id lists the operator by name.
  bool lists(std::string_view id, const Operator& op) const;

  // The first rule that the operator fails, and every rule with Effect::Note that it fails.
  std::optional<TargetWarning> first_warning(const Operands& node) const;
  std::vector<TargetWarning> notes(const Operands& node) const;

  // All that it fails, notes apart, in order.
  std::vector<TargetWarning> warnings(const Operands& node) const;

 private:
  using Positions = std::vector<std::size_t>;

  const Positions& rules_for(const Operator& op) const;
  std::vector<TargetWarning> failures(const Operands& node, bool of_notes, std::size_t most) const;

  std::vector<Rule> rules_;
  std::map<std::string, Positions, std::less<>> by_operator_;
};

}  // namespace litelens
