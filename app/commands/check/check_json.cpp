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

void write_finding(JsonWriter& json, const Model& model, const Finding& finding) {
  json.object().field("id", finding.id).field("severity", severity_name(finding.severity));
  json.field("title", finding.title).field("advice", finding.advice).key("occurrences").array();
  for (const Occurrence& occurrence : finding.occurrences) {
    write_place_fields(json.object(), model, occurrence.place);
    json.field("detail", occurrence.detail).end();
  }
  json.end().end();
}

void write_gpu_subgraph(JsonWriter& json, const GpuSubgraph& verdict) {
  json.field("outcome", kGpuOutcomeIds.at(static_cast<std::size_t>(verdict.outcome)));
  json.field("operators", verdict.nodes.size()).field("gpu_operators", verdict.gpu_operators);
  json.field("macs", verdict.total_macs).field("gpu_macs", verdict.gpu_macs);
  json.key("placement").array();
  for (const GpuNode& node : verdict.nodes) {
    json.value(kGpuPlacementIds.at(static_cast<std::size_t>(node.placement)));
  }
  json.end().key("partitions").array();
  for (const GpuPartition& partition : verdict.partitions) {
    json.object().field("operators", partition.operators).field("macs", partition.macs).end();
  }
  json.end().key("best_fix");
  if (const auto& fix = verdict.best_fix) {
    json.object().field("operators", fix->operators).field("advice", fix->advice);
    json.field("gpu_operators", fix->gpu_operators).field("gpu_macs", fix->gpu_macs).end();
  } else {
    json.null();
  }
}

void write_gpu_verdict(JsonWriter& json, const GpuVerdict& verdict) {
  json.object().field("delegate_version", kGpuDelegateVersion).field("caveat", kGpuCaveat);
  json.field("compatible", !verdict.has_warnings()).key("subgraphs").array();
  for (std::size_t index = 0; index < verdict.subgraphs.size(); ++index) {
    write_gpu_subgraph(json.object().field("subgraph", index), verdict.subgraphs[index]);
    json.end();
  }
  json.end().end();
}

}  // namespace

void print_check_json(const Model& model, const Findings& findings,
                      const std::optional<GpuVerdict>& verdict, bool passed) {
  JsonWriter json;
  json.object().field("model", model.source.label()).field("passed", passed);
  json.field("errors", count_findings(findings, Severity::Error));
  json.field("warnings", count_findings(findings, Severity::Warning));
  json.field("notes", count_findings(findings, Severity::Note));
  json.key("findings").array();
  for (const Finding& finding : findings) write_finding(json, model, finding);
  json.end().key("gpu");
  if (verdict) {
    write_gpu_verdict(json, *verdict);
  } else {
    json.null();
  }
  json.end();
}

}  // namespace litelens
