#include "core/analysis/targets/operator_support.h"

#include <algorithm>
#include <string>

namespace litelens {
namespace {

// A target that takes this version has no limit.
constexpr int kVersionPastAnyLimit = 64;

}  // namespace

OperatorSupport operator_support(std::string_view target, const RuleTable& rules,
                                 const Operator& op) {
  const Model model;
  const Subgraph graph;
  Operator bare{.code = op.code, .name = op.name};
  const auto fails = [&](const Rule& rule, int version) {
    bare.version = version;
    return !rule.condition(Operands({.model = &model, .graph = &graph}, bare)).empty();
  };
  OperatorSupport support{.is_implemented = true};
  for (const Rule* rule : rules.rules_about(bare)) {
    const std::string_view topic = rule->id.substr(target.size());
    if (topic == "-unsupported") {
      if (fails(*rule, 1)) return {.advice = rule->fix};
    } else if (topic == "-version") {
      for (int version = kVersionPastAnyLimit; version > 1 && fails(*rule, version); --version) {
        support.newest_version = version - 1;
      }
    } else if (rule->operators != "*" && std::ranges::count(support.rules, rule->id) == 0) {
      support.rules.push_back(rule->id);
    }
  }
  return support;
}

}  // namespace litelens
