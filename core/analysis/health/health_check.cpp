#include "core/analysis/health/health_check.h"

#include "core/base/text.h"

namespace litelens {

void FindingCollector::add(const HealthCheck& check, Place place, std::string detail) {
  const auto [entry, is_new] = position_of_.try_emplace(&check, findings_.size());
  if (is_new) {
    findings_.push_back({kind_,
                         std::string(check.id),
                         check.severity,
                         std::string(check.title),
                         std::string(check.advice),
                         {}});
  }
  findings_[entry->second].occurrences.push_back({place, std::move(detail)});
}

Findings FindingCollector::finish() && {
  Findings sorted;
  merge_findings(sorted, std::move(findings_));
  return sorted;
}

std::string fault_sentence(std::string_view message) {
  std::string text = printable(message);
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] += 'A' - 'a';
  return text;
}

Place place_of_tensor(const Subgraph& graph, int subgraph, int tensor) {
  const Tensor& found = graph.tensors[tensor];
  if (found.producer != kNone || found.consumers.empty()) return {subgraph, found.producer, tensor};
  const int reader =
      found.is_constant() ? reader_of_constant(graph, tensor) : found.consumers.front();
  return {subgraph, reader, tensor};
}

}  // namespace litelens
