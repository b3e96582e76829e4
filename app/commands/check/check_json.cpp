#include "app/commands/check/check_json.h"

#include <array>

#include "app/commands/common/model_json.h"
#include "core/analysis/health/findings_text.h"

namespace litelens {
namespace {

// In the order of their enums.
constexpr std::array kGpuOutcomeIds = {"all-on-gpu", "cpu-head",   "cpu-tail",      "cpu-ends",
                                       "cut",        "all-on-cpu", "delegate-fails"};
constexpr std::array kGpuPlacementIds = {"gpu", "refused", "stranded", "weights"};

void print_finding_json(JsonStream& json, const Model& model, const Finding& finding) {
  json.open_row(json_object({{"id", finding.id},
                             {"severity", severity_name(finding.severity)},
                             {"title", finding.title},
                             {"advice", finding.advice}}));
  json.open_list("occurrences");
  for (const Occurrence& occurrence : finding.occurrences) {
    Json row = place_json(model, occurrence.place);
    add_fields(row, {{"detail", occurrence.detail}});
    json.row(row);
  }
  json.close();
  json.close();
}

Json gpu_subgraph_json(std::size_t index, const GpuSubgraph& verdict) {
  const auto placement = [](const GpuNode& node) {
    return kGpuPlacementIds.at(static_cast<std::size_t>(node.placement));
  };
  const auto partition = [](const GpuPartition& part) {
    return json_object({{"operators", part.operators}, {"macs", part.macs}});
  };
  Json best_fix;
  if (const auto& fix = verdict.best_fix) {
    best_fix = json_object({{"operators", fix->operators},
                            {"advice", fix->advice},
                            {"gpu_operators", fix->gpu_operators},
                            {"gpu_macs", fix->gpu_macs}});
  }
  return json_object({{"subgraph", index},
                      {"outcome", kGpuOutcomeIds.at(static_cast<std::size_t>(verdict.outcome))},
                      {"operators", verdict.nodes.size()},
                      {"gpu_operators", verdict.gpu_operators},
                      {"macs", verdict.total_macs},
                      {"gpu_macs", verdict.gpu_macs},
                      {"placement", json_array(verdict.nodes, placement)},
                      {"partitions", json_array(verdict.partitions, partition)},
                      {"best_fix", std::move(best_fix)}});
}

Json gpu_verdict_json(const GpuVerdict& verdict) {
  Json subgraphs = Json::array();
  for (const GpuSubgraph& subgraph : verdict.subgraphs) {
    subgraphs.push_back(gpu_subgraph_json(subgraphs.size(), subgraph));
  }
  return json_object({{"delegate_version", kGpuDelegateVersion},
                      {"caveat", kGpuCaveat},
                      {"compatible", !verdict.has_warnings()},
                      {"subgraphs", std::move(subgraphs)}});
}

}  // namespace

void print_check_json(const Model& model, const Findings& findings,
                      const std::optional<GpuVerdict>& verdict, bool passed) {
  JsonStream json(json_object({{"model", model.source.label()},
                               {"passed", passed},
                               {"errors", count_findings(findings, Severity::Error)},
                               {"warnings", count_findings(findings, Severity::Warning)},
                               {"notes", count_findings(findings, Severity::Note)}}));
  json.open_list("findings");
  for (const Finding& finding : findings) print_finding_json(json, model, finding);
  json.close();
  json.add(json_object({{"gpu", verdict ? gpu_verdict_json(*verdict) : Json()}}));
  json.close();
}

}  // namespace litelens
