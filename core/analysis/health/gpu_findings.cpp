#include <map>
#include <set>

#include "core/analysis/gpu/gpu_text.h"
#include "core/analysis/health/health.h"
#include "core/base/text.h"

namespace litelens {
namespace {

// Warnings with one rule, effect and fix.
struct GpuWarningGroup {
  GpuEffect effect = GpuEffect::Node;
  Finding finding;
  std::vector<std::string> names;
  std::set<std::string_view> seen_names;
};

std::string gpu_group_title(const GpuWarningGroup& group) {
  const std::size_t rest = group.seen_names.size() - group.names.size();
  const std::string names = fmt::format("{}{}", fmt::join(group.names, ", "),
                                        rest == 0 ? "" : fmt::format(" and {} more", rest));
  if (group.effect == GpuEffect::Whole) return "The GPU delegate fails to start on " + names;
  if (group.effect == GpuEffect::OpenGl) return "A GPU without OpenCL fails on " + names;
  return "The GPU delegate refuses " + names;
}

Severity gpu_severity(GpuEffect effect) {
  if (effect == GpuEffect::Whole) return Severity::Error;
  return effect == GpuEffect::Node ? Severity::Warning : Severity::Note;
}

Finding gpu_placement_note(const Model& model, const GpuVerdict& verdict) {
  Finding note{FindingKind::Placement,  "gpu-placement",
               Severity::Note,          gpu_headline(verdict.subgraphs[0]),
               std::string(kGpuCaveat), {}};
  note.title.pop_back();
  for (int index = 0; index < std::ssize(verdict.subgraphs); ++index) {
    const GpuSubgraph& subgraph = verdict.subgraphs[index];
    auto lines = gpu_explanation(model.subgraphs[index], subgraph);
    if (lines.empty() || verdict.subgraphs.size() > 1) {
      lines.insert(lines.begin(), gpu_headline(subgraph));
    }
    for (std::string& line : lines) note.occurrences.push_back({{index}, std::move(line)});
  }
  return note;
}

}  // namespace

Findings gpu_findings(const Model& model, const GpuVerdict& verdict) {
  std::map<std::tuple<std::string_view, GpuEffect, std::string_view>, std::size_t> position_of;
  std::vector<GpuWarningGroup> groups;
  const auto add = [&](int subgraph, int op, const GpuWarning& warning) {
    const auto [entry, is_new] =
        position_of.try_emplace({warning.rule, warning.effect, warning.fix}, groups.size());
    if (is_new) {
      groups.push_back({warning.effect,
                        {FindingKind::Target,
                         std::string(warning.rule),
                         gpu_severity(warning.effect),
                         "",
                         warning.fix,
                         {}}});
    }
    GpuWarningGroup& group = groups[entry->second];
    group.finding.occurrences.push_back({{subgraph, op}, warning.reason});
    const std::string& name = model.subgraphs[subgraph].operators[op].name;
    if (group.seen_names.insert(name).second && group.names.size() < 3) {
      group.names.push_back(printable(name));
    }
  };
  for (int index = 0; index < std::ssize(verdict.subgraphs); ++index) {
    const GpuSubgraph& subgraph = verdict.subgraphs[index];
    for (int op = 0; op < std::ssize(subgraph.nodes); ++op) {
      if (subgraph.nodes[op].warning) add(index, op, *subgraph.nodes[op].warning);
    }
    for (const auto& [op, warning] : subgraph.opengl_warnings) add(index, op, warning);
  }

  Findings unsorted{gpu_placement_note(model, verdict)};
  for (GpuWarningGroup& group : groups) {
    group.finding.title = gpu_group_title(group);
    unsorted.push_back(std::move(group.finding));
  }
  Findings findings;
  merge_findings(findings, std::move(unsorted));
  return findings;
}

}  // namespace litelens
