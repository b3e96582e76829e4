#pragma once

#include <fmt/format.h>

#include <map>

#include "core/analysis/health/finding.h"
#include "core/base/progress.h"
#include "core/model/operator_table.h"

// What the checks share. Each kind of finding is a constant beside the code that looks for it.
namespace litelens {

struct HealthCheck {
  std::string_view id;
  Severity severity = Severity::Warning;
  std::string_view title;
  std::string_view advice;
};

// Groups occurrences by their check.
class FindingCollector {
 public:
  explicit FindingCollector(FindingKind kind) : kind_(kind) {}

  void add(const HealthCheck& check, Place place, std::string detail);

  // The worst first.
  Findings finish() &&;

 private:
  FindingKind kind_;
  std::map<const HealthCheck*, std::size_t> position_of_;
  Findings findings_;
};

// A tensor together with the operator to badge for it: its producer, or else its first reader.
// Weights behind DEQUANTIZE or DENSIFY belong to the layer after those.
Place place_of_tensor(const Subgraph& graph, int subgraph, int tensor);

// Its result is the same for every input.
bool is_softmax_of_one(const Subgraph& graph, const Operator& op);

// Printable, and with a capital.
std::string fault_sentence(std::string_view message);

// The parts of check_structure().
void check_scales(const Subgraph& graph, int subgraph, FindingCollector& findings);
void check_concatenations(const Subgraph& graph, int subgraph, FindingCollector& findings);
void check_float_islands(const Subgraph& graph, int subgraph, FindingCollector& findings);
void check_softmaxes(const Subgraph& graph, int subgraph, FindingCollector& findings);
void check_metadata(const Model& model, FindingCollector& findings);
void check_portability(const Model& model, FindingCollector& findings);
void check_loading(const Model& model, const Progress& progress, FindingCollector& findings);
void check_runtime_needs(const Model& model, FindingCollector& findings);

}  // namespace litelens
