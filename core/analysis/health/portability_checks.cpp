// Notes on what works in TensorFlow Lite today, but not everywhere.
#include "core/analysis/health/health_check.h"
#include "core/base/text.h"

namespace litelens {
namespace {

constexpr HealthCheck kHybridLayer{
    "hybrid-layer", Severity::Note, "Hybrid layers: float activations with integer weights",
    "This is dynamic-range quantization. It runs on the CPU, but TFLite Micro and integer-only "
    "accelerators refuse it. For those, quantize with a representative dataset."};

constexpr HealthCheck kBuffersByOffset{
    "offset-buffers", Severity::Note, "Weights are stored by offset, outside the FlatBuffer",
    "TFLite Micro and runtimes from before this layout take such weights for empty tensors, and "
    "compute with whatever is in memory. A model under 2 GB can be converted without it."};

const Tensor* integer_weights_beside_floats(const Subgraph& graph, const Operator& op) {
  const OperatorFacts facts = facts_of(op);
  const int input = facts.data.empty() ? kNone : op.input(facts.data.first());
  if (facts.products == Products::None || input == kNone || !is_float(graph.tensors[input].type)) {
    return nullptr;
  }
  for (int position = 0; position < std::ssize(op.inputs); ++position) {
    if (!facts.weights.contains(position) || op.inputs[position] == kNone) continue;
    const Tensor& weights = graph.tensors[op.inputs[position]];
    if (is_integer(weights.type) && weights.is_quantized()) return &weights;
  }
  return nullptr;
}

}  // namespace

void check_portability(const Model& model, FindingCollector& findings) {
  if (model.buffers_by_offset > 0) {
    findings.add(kBuffersByOffset, {},
                 fmt::format("{} of {}.", with_commas(model.buffers_by_offset),
                             counted(model.buffers.size(), "buffer")));
  }
  for (int subgraph = 0; subgraph < std::ssize(model.subgraphs); ++subgraph) {
    const Subgraph& graph = model.subgraphs[subgraph];
    for (int op = 0; op < std::ssize(graph.operators); ++op) {
      if (const Tensor* weights = integer_weights_beside_floats(graph, graph.operators[op])) {
        findings.add(kHybridLayer, {subgraph, op},
                     fmt::format("Its weights are {}.", type_name(weights->type)));
      }
    }
  }
}

}  // namespace litelens
