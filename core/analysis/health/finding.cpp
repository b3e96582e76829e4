#include "core/analysis/health/finding.h"

#include <algorithm>

namespace litelens {

std::string_view severity_name(Severity severity) {
  if (severity == Severity::Error) return "error";
  return severity == Severity::Warning ? "warning" : "note";
}

void merge_findings(Findings& into, Findings more) {
  std::ranges::move(more, std::back_inserter(into));
  std::ranges::stable_sort(into, [](const Finding& a, const Finding& b) {
    return a.severity != b.severity ? a.severity > b.severity : a.kind < b.kind;
  });
}

}  // namespace litelens
