#include <algorithm>
#include <map>

#include "core/analysis/gpu/gpu_rules.h"
#include "core/analysis/gpu/words.h"
#include "core/base/text.h"

namespace litelens {
namespace {

using GpuRuleList = std::vector<const GpuRule*>;

std::map<std::string, GpuRuleList> index_gpu_rules() {
  std::map<std::string, GpuRuleList> index{{"*", {}}};
  for (const GpuRule& rule : gpu_rules()) {
    if (rule.operators == "*") {
      for (auto& entry : index) entry.second.push_back(&rule);
      continue;
    }
    for (const std::string_view name : words_of(rule.operators)) {
      index.try_emplace(std::string(name), index.at("*")).first->second.push_back(&rule);
    }
  }
  return index;
}

const GpuRuleList& gpu_rules_for(const Operator& op) {
  static const auto index = index_gpu_rules();
  auto found = index.end();
  if (op.is_flex()) {
    found = index.find("Flex");
  } else {
    found = index.find(op.is_custom() ? "custom:" + op.name : op.name);
  }
  return found != index.end() ? found->second : index.at("*");
}

}  // namespace

bool gpu_implements(const Operator& op) {
  return std::ranges::any_of(gpu_rules_for(op),
                             [](const GpuRule* rule) { return rule->id == "gpu-version"; });
}

std::optional<GpuWarning> first_gpu_warning(const Subgraph& graph, const Operator& op) {
  const GpuOperands node(graph, op);
  for (const GpuRule* rule : gpu_rules_for(op)) {
    const std::string reason = rule->condition(node);
    if (reason.empty()) continue;
    return GpuWarning{rule->id, rule->effect, printable(op.name) + " " + reason + ".",
                      std::string(rule->fix)};
  }
  return std::nullopt;
}

}  // namespace litelens
