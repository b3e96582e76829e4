#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/help/help_parts.h"
#include "core/analysis/targets/operator_support.h"
#include "core/analysis/targets/target.h"
#include "core/analysis/targets/words.h"
#include "core/kernels/registry.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

TargetHelp plain_runtime_help(const Operator& op) {
  const OperatorFacts facts = facts_of(op);
  TargetHelp help{.id = "cpu", .name = "TensorFlow Lite 2.19"};
  const std::vector<std::string_view> releases = words_of(facts.releases);
  const auto first = std::ranges::find_if(releases, [](auto release) { return release != "-"; });
  if (op.is_flex()) {
    help.text = "Only with the Flex delegate, which the app must link.";
  } else if (op.is_custom()) {
    help.takes_it = facts.needs.empty();
    help.text = help.takes_it ? "Yes." : fmt::format("Only with {}.", facts.needs);
  } else {
    help.takes_it = first != releases.end();
    help.text = help.takes_it ? fmt::format("Yes, since release {}.", *first) : "No.";
  }
  return help;
}

TargetHelp one_target_help(const Target& target, const Operator& op) {
  OperatorSupport support = operator_support(target.id, target.rules(), op);
  TargetHelp help{target.id, target.name, support.is_implemented, "", std::move(support.rules)};
  if (!support.is_implemented) {
    help.text = fmt::format("No. {}", support.advice);
  } else if (support.newest_version) {
    help.text = fmt::format("Yes, up to version {} of the operator.", *support.newest_version);
  } else {
    help.text = "Yes.";
  }
  return help;
}

TargetHelp own_kernels_help(const Operator& op) {
  const std::string key = std::string(op.is_custom() ? Registry::kCustomPrefix : "") + op.name;
  const bool runs = Registry::instance().entries().contains(key);
  return {"litelens", "LiteLens", runs, runs ? "Runs it." : "Shows it, but cannot run it.", {}};
}

}  // namespace

std::vector<TargetHelp> targets_help(const Operator& op) {
  std::vector<TargetHelp> targets{plain_runtime_help(op)};
  for (const Target* target : all_targets()) targets.push_back(one_target_help(*target, op));
  targets.push_back(own_kernels_help(op));
  return targets;
}

}  // namespace litelens
