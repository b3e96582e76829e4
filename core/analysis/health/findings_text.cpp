#include "core/analysis/health/findings_text.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/analysis/health/place_text.h"
#include "core/base/text.h"

namespace litelens {

std::size_t count_findings(const Findings& findings, Severity severity) {
  return std::ranges::count(findings, severity, &Finding::severity);
}

std::string findings_summary(const Findings& findings) {
  std::vector<std::string> parts;
  if (count_findings(findings, Severity::Note) == findings.size()) {
    parts.emplace_back("No problems found");
  }
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    const std::size_t count = count_findings(findings, severity);
    if (count > 0) parts.push_back(counted(count, severity_name(severity)));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string fix_sentence(const Model& model, const EditRequest& fix) {
  return " To mend it: " + edit_command_text(model, fix);
}

std::string advice_without_command(const Model& model, const Finding& finding) {
  if (!finding.fix) return finding.advice;
  return finding.advice.substr(0, finding.advice.rfind(fix_sentence(model, *finding.fix)));
}

std::string finding_text(const Model& model, const Finding& finding, std::size_t listed) {
  std::string text =
      fmt::format("{} [{}]: {}\n", severity_name(finding.severity), finding.id, finding.title);
  const std::size_t count = finding.occurrences.size();
  for (std::size_t i = 0; i < std::min(count, listed); ++i) {
    const Occurrence& occurrence = finding.occurrences[i];
    const std::string place = place_text(model, occurrence.place);
    text += fmt::format("  {}{}{}\n", place, place.empty() ? "" : ": ", occurrence.detail);
  }
  if (count > listed) text += fmt::format("  ... and {} more\n", with_commas(count - listed));
  return text + fmt::format("  Advice: {}\n", finding.advice);
}

}  // namespace litelens
