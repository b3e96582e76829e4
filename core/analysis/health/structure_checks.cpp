#include "core/analysis/health/health.h"
#include "core/analysis/health/health_check.h"
#include "core/base/text.h"
#include "core/model/numbering.h"

namespace litelens {
namespace {

constexpr HealthCheck kDamagedPart{
    "damaged", Severity::Error, "Damaged tensors or operators",
    "The runtime refuses or misreads such a file. Download or convert the model again."};

constexpr HealthCheck kDamagedFile{
    "damaged", Severity::Warning, "Damage outside the graph",
    "The graph is whole, but whatever reads this part will fail. Convert the model again."};

constexpr HealthCheck kUnknownPart{
    "unknown-to-litelens", Severity::Warning, "Operators or types newer than this release",
    "They were not checked. A runtime that is older than the converter will refuse them."};

constexpr HealthCheck kAxisOutOfRange{
    "quantized-axis", Severity::Warning, "Quantized axis out of range",
    "TensorFlow Lite refuses to load this, though TFLite Micro runs it. Convert the model again, "
    "or set quantized_dimension to 0."};

void report_faults(const std::vector<Fault>& faults, Place place, FindingCollector& findings) {
  for (const Fault& fault : faults) {
    const HealthCheck* check = &kDamagedPart;
    if (fault.kind == Fault::Kind::WrongQuantizedAxis) check = &kAxisOutOfRange;
    if (fault.kind == Fault::Kind::UnknownType || fault.kind == Fault::Kind::UnknownOperator) {
      check = &kUnknownPart;
    }
    findings.add(*check, place, fault_sentence(fault.message));
  }
}

// Operators run in the order of the file, so this also finds every cycle.
void check_reading_order(const Subgraph& graph, int subgraph, FindingCollector& findings) {
  std::vector<bool> written(graph.tensors.size());
  for (const int input : graph.inputs) written[input] = true;
  for (int index = 0; index < std::ssize(graph.operators); ++index) {
    const Operator& op = graph.operators[index];
    for (const int input : op.inputs) {
      if (input == kNone || written[input]) continue;
      const Tensor& tensor = graph.tensors[input];
      if (tensor.is_constant() || tensor.sparsity || tensor.is_variable || !tensor.faults.empty())
        continue;
      if (tensor.producer != kNone) {
        findings.add(kDamagedPart, {subgraph, index, input},
                     fmt::format("It is read before {} writes it.", node_number(tensor.producer)));
      } else if (!op.is_custom() && element_count(tensor.shape) != 0) {
        // Accelerators' custom operators take their scratch memory as such inputs.
        findings.add(kDamagedPart, {subgraph, index, input},
                     "It is read, but has no data and nothing writes it.");
      }
    }
    for (const int output : op.outputs) written[output] = true;
  }
}

}  // namespace

Findings check_structure(const Model& model, const Progress& progress) {
  FindingCollector findings(FindingKind::Structure);
  for (const std::string& warning : model.warnings) {
    findings.add(kDamagedFile, {}, fault_sentence(warning));
  }
  for (int subgraph = 0; subgraph < std::ssize(model.subgraphs); ++subgraph) {
    progress.step(subgraph, model.subgraphs.size());
    const Subgraph& graph = model.subgraphs[subgraph];
    for (int tensor = 0; tensor < std::ssize(graph.tensors); ++tensor) {
      report_faults(graph.tensors[tensor].faults, place_of_tensor(graph, subgraph, tensor),
                    findings);
    }
    for (int op = 0; op < std::ssize(graph.operators); ++op) {
      report_faults(graph.operators[op].faults, {subgraph, op}, findings);
    }
    check_reading_order(graph, subgraph, findings);
    check_scales(graph, subgraph, findings);
    check_concatenations(graph, subgraph, findings);
    check_float_islands(graph, subgraph, findings);
    check_softmaxes(graph, subgraph, findings);
  }
  check_loading(model, progress, findings);
  check_metadata(model, findings);
  check_runtime_needs(model, findings);
  check_portability(model, findings);
  return std::move(findings).finish();
}

}  // namespace litelens
