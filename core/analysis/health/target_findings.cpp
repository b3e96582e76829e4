#include <map>
#include <set>
#include <tuple>

#include "core/analysis/health/health.h"
#include "core/analysis/targets/target.h"
#include "core/analysis/targets/verdict_text.h"
#include "core/base/error.h"
#include "core/base/text.h"

namespace litelens {
namespace {

// Warnings with one rule, effect and fix.
struct TargetWarningGroup {
  Effect effect = Effect::Node;
  Finding finding;
  std::vector<std::string> names;
  std::set<std::string_view> seen_names;
};

std::string target_group_title(const Target& target, const TargetWarningGroup& group) {
  const std::size_t rest = group.seen_names.size() - group.names.size();
  const std::string names = fmt::format("{}{}", fmt::join(group.names, ", "),
                                        rest == 0 ? "" : fmt::format(" and {} more", rest));
  if (group.effect == Effect::Note) return fmt::format("{} {}", target.note, names);
  std::string_view verb = "refuses";
  if (group.effect == Effect::Whole) verb = target.stops;
  if (group.effect == Effect::Wrong) verb = "computes wrong results for";
  return fmt::format("{} {} {}", target.subject, verb, names);
}

Finding placement_note(const Verdict& verdict) {
  Finding note{FindingKind::Placement,
               fmt::format("{}-placement", verdict.target->id),
               Severity::Note,
               verdict.subgraphs[0].headline,
               std::string(verdict.target->caveat),
               {}};
  note.title.pop_back();
  for (int index = 0; index < std::ssize(verdict.subgraphs); ++index) {
    const SubgraphVerdict& subgraph = verdict.subgraphs[index];
    const bool has_own_headline = index == 0 || subgraph.delegation;
    const bool needs_headline =
        subgraph.explanation.empty() || (subgraph.delegation && verdict.subgraphs.size() > 1);
    if (has_own_headline && needs_headline)
      note.occurrences.push_back({{index}, subgraph.headline});
    for (const std::string& line : subgraph.explanation)
      note.occurrences.push_back({{index}, line});
  }
  return note;
}

}  // namespace

Findings target_findings(const Model& model, const Verdict& verdict) {
  using Key = std::tuple<std::string_view, Effect, std::string_view, std::string_view>;
  std::map<Key, std::size_t> position_of;
  std::vector<TargetWarningGroup> groups;
  const auto add = [&](const Place& place, const TargetWarning& warning, std::string_view title) {
    const auto [entry, is_new] =
        position_of.try_emplace({warning.rule, warning.effect, warning.fix, title}, groups.size());
    if (is_new) {
      groups.push_back({warning.effect,
                        {FindingKind::Target,
                         std::string(warning.rule),
                         severity_of(warning.effect),
                         std::string(title),
                         warning.fix,
                         {}}});
    }
    TargetWarningGroup& group = groups[entry->second];
    group.finding.occurrences.push_back({place, warning.reason});
    if (!title.empty()) return;
    const std::string& name = model.subgraphs[place.subgraph].operators[place.op].name;
    if (group.seen_names.insert(name).second && group.names.size() < 3) {
      group.names.push_back(printable(name));
    }
  };
  for (const ModelWarning& entry : verdict.model_warnings)
    add(entry.place, entry.warning, entry.title);
  for (int index = 0; index < std::ssize(verdict.subgraphs); ++index) {
    const SubgraphVerdict& subgraph = verdict.subgraphs[index];
    for (int op = 0; op < std::ssize(subgraph.nodes); ++op) {
      if (subgraph.nodes[op].warning) add({index, op}, *subgraph.nodes[op].warning, {});
    }
    for (const auto& [op, warning] : subgraph.notes) add({index, op}, warning, {});
  }

  Findings unsorted{placement_note(verdict)};
  unsorted.reserve(1 + groups.size());
  for (TargetWarningGroup& group : groups) {
    if (group.finding.title.empty())
      group.finding.title = target_group_title(*verdict.target, group);
    unsorted.push_back(std::move(group.finding));
  }
  Findings findings;
  merge_findings(findings, std::move(unsorted));
  return findings;
}

}  // namespace litelens
