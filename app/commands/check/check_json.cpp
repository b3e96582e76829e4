#include "app/commands/check/check_json.h"

#include <algorithm>
#include <array>

#include "app/commands/arena/arena_json.h"
#include "app/commands/common/model_json.h"
#include "core/analysis/health/findings_text.h"
#include "core/analysis/targets/gpu/gpu.h"

namespace litelens {
namespace {

// In the order of their enums.
constexpr std::array kGpuOutcomeIds = {"all-on-gpu", "cpu-head",   "cpu-tail",      "cpu-ends",
                                       "cut",        "all-on-cpu", "delegate-fails"};
constexpr std::array kGpuPlacementIds = {"gpu", "refused", "stranded", "weights"};

void print_finding_json(JsonStream& json, const Model& model, const Finding& finding) {
  json.open_row(
      json_object({{"id", finding.id},
                   {"severity", severity_name(finding.severity)},
                   {"title", finding.title},
                   {"advice", finding.advice},
                   {"fix", finding.fix ? Json(edit_command_text(model, *finding.fix)) : Json()}}));
  json.open_list("occurrences");
  for (const Occurrence& occurrence : finding.occurrences) {
    Json row = place_json(model, occurrence.place);
    add_fields(row, {{"detail", occurrence.detail}});
    json.row(row);
  }
  json.close();
  json.close();
}

Json gpu_subgraph_json(std::size_t index, const SubgraphVerdict& verdict) {
  const Delegation& delegation = *verdict.delegation;
  const auto placement = [](const NodeVerdict& node) {
    return kGpuPlacementIds.at(static_cast<std::size_t>(node.placement));
  };
  const auto partition = [](const GpuPartition& part) {
    return json_object({{"operators", part.operators}, {"macs", part.macs}});
  };
  Json best_fix;
  if (const auto& fix = delegation.best_fix) {
    best_fix = json_object({{"operators", fix->operators},
                            {"advice", fix->advice},
                            {"changes", fix->changes},
                            {"gpu_operators", fix->gpu_operators},
                            {"gpu_macs", fix->gpu_macs}});
  }
  return json_object({{"subgraph", index},
                      {"outcome", kGpuOutcomeIds.at(static_cast<std::size_t>(delegation.outcome))},
                      {"operators", verdict.nodes.size()},
                      {"gpu_operators", delegation.gpu_operators},
                      {"macs", delegation.total_macs},
                      {"gpu_macs", delegation.gpu_macs},
                      {"placement", json_array(verdict.nodes, placement)},
                      {"partitions", json_array(delegation.partitions, partition)},
                      {"best_fix", std::move(best_fix)}});
}

Json verdict_json(const Verdict& verdict) {
  Json object = Json::object();
  if (verdict.target == &gpu_target())
    add_fields(object, {{"delegate_version", kGpuDelegateVersion}});
  add_fields(object, {{"caveat", verdict.target->caveat},
                      {"runs", verdict.runs},
                      {"compatible", !verdict.has_warnings()}});
  if (const auto* micro = dynamic_cast<const MicroVerdict*>(&verdict))
    add_arena_fields(object, *micro);
  if (verdict.subgraphs.front().delegation) {
    Json subgraphs = Json::array();
    for (const SubgraphVerdict& subgraph : verdict.subgraphs) {
      subgraphs.push_back(gpu_subgraph_json(subgraphs.size(), subgraph));
    }
    add_fields(object, {{"subgraphs", std::move(subgraphs)}});
  }
  return object;
}

}  // namespace

Json check_summary_json(const CheckedModel& checked) {
  return json_object({{"model", checked.model->source.label()},
                      {"passed", checked.passed},
                      {"errors", count_findings(checked.findings, Severity::Error)},
                      {"warnings", count_findings(checked.findings, Severity::Warning)},
                      {"notes", count_findings(checked.findings, Severity::Note)}});
}

void print_check_details(JsonStream& json, const CheckedModel& checked) {
  json.open_list("findings");
  for (const Finding& finding : checked.findings) print_finding_json(json, *checked.model, finding);
  json.close();
  for (const Target* target : all_targets()) {
    const auto verdict = std::ranges::find_if(
        checked.verdicts, [&](const VerdictPtr& given) { return given->target == target; });
    json.add(json_object({{std::string(target->id).c_str(),
                           verdict != checked.verdicts.end() ? verdict_json(**verdict) : Json()}}));
  }
}

}  // namespace litelens
