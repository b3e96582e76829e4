#include "core/analysis/targets/rule_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/analysis/targets/words.h"
#include "core/base/text.h"

namespace litelens {

RuleTable::RuleTable(std::vector<Rule> rules) : rules_(std::move(rules)), by_operator_{{"*", {}}} {
  for (std::size_t position = 0; position < rules_.size(); ++position) {
    if (rules_[position].operators == "*") {
      for (auto& entry : by_operator_) entry.second.push_back(position);
      continue;
    }
    for (const std::string_view name : words_of(rules_[position].operators)) {
      by_operator_.try_emplace(std::string(name), by_operator_.at("*"))
          .first->second.push_back(position);
    }
  }
}

const RuleTable::Positions& RuleTable::rules_for(const Operator& op) const {
  auto found = by_operator_.end();
  if (op.is_flex()) {
    found = by_operator_.find("Flex");
  } else {
    found = op.is_custom() ? by_operator_.find("custom:" + op.name) : by_operator_.find(op.name);
  }
  return found != by_operator_.end() ? found->second : by_operator_.at("*");
}

std::vector<const Rule*> RuleTable::rules_about(const Operator& op) const {
  const Positions& positions = rules_for(op);
  std::vector<const Rule*> rules;
  rules.reserve(positions.size());
  for (const std::size_t position : positions) rules.push_back(&rules_[position]);
  return rules;
}

bool RuleTable::lists(std::string_view id, const Operator& op) const {
  return std::ranges::any_of(rules_for(op), [&](std::size_t position) {
    return rules_[position].id == id && rules_[position].operators != "*";
  });
}

std::vector<TargetWarning> RuleTable::failures(const Operands& node, bool of_notes,
                                               std::size_t most) const {
  std::vector<TargetWarning> failed;
  for (const std::size_t position : rules_for(node.op())) {
    const Rule& rule = rules_[position];
    if ((rule.effect == Effect::Note) != of_notes) continue;
    const std::string reason = rule.condition(node);
    if (reason.empty()) continue;
    failed.push_back({rule.id, rule.effect,
                      fmt::format("{} {}.", printable(node.op().name), reason),
                      std::string(rule.fix)});
    if (failed.size() == most) break;
  }
  return failed;
}

std::optional<TargetWarning> RuleTable::first_warning(const Operands& node) const {
  auto failed = failures(node, false, 1);
  if (failed.empty()) return std::nullopt;
  return std::move(failed.front());
}

std::vector<TargetWarning> RuleTable::notes(const Operands& node) const {
  return failures(node, true, rules_.size());
}

std::vector<TargetWarning> RuleTable::warnings(const Operands& node) const {
  return failures(node, false, rules_.size());
}

}  // namespace litelens
