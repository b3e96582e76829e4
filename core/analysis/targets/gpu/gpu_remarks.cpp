#include "core/analysis/targets/gpu/gpu_remarks.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/analysis/targets/verdict_text.h"
#include "core/base/text.h"
#include "core/model/numbering.h"

namespace litelens {
namespace {

void note_second_batch_size(const JudgedGraph& judged, const std::vector<int>& taken,
                            SubgraphVerdict& verdict) {
  const Tensor* first = nullptr;
  for (const int index : taken) {
    const Operator& op = judged.graph->operators[index];
    for (const auto& port : Operands(judged, op).ports()) {
      const Tensor& tensor = *port.tensor;
      if (!tensor.is_activation || tensor.shape.empty()) continue;
      if (first == nullptr) first = &tensor;
      if (tensor.shape[0] == first->shape[0]) continue;
      const auto after =
          std::ranges::lower_bound(verdict.notes, index, {}, &std::pair<int, TargetWarning>::first);
      verdict.notes.emplace(
          after, index,
          TargetWarning{
              "gpu-opengl-batch", Effect::Note,
              fmt::format("{} has {} on {}, but earlier tensors begin with {}. Without OpenCL "
                          "the delegate needs one batch size throughout, and fails to start.",
                          printable(op.name), shape_text(tensor.shape), Operands::port_text(port),
                          first->shape[0]),
              "Keep the batch as the first dimension of every tensor."});
      return;
    }
  }
}

bool needs_quantized_models(const Operands& node) {
  if (unpacks_float16_weights(node.graph(), node.op())) return false;
  return node.op().code == Op::QUANTIZE || node.op().code == Op::DEQUANTIZE ||
         std::ranges::any_of(node.ports(), [&](const auto& port) {
           const Tensor& tensor = *port.tensor;
           return node.storage(tensor) == Storage::Arena &&
                  (tensor.type == Type::Int8 || tensor.type == Type::UInt8);
         });
}

}  // namespace

void add_gpu_remarks(const JudgedGraph& judged, SubgraphVerdict& verdict) {
  const std::vector<int> taken = nodes_placed(verdict, Placement::Taken);
  const auto quantized = std::ranges::count_if(
      taken, [&](int op) { return needs_quantized_models({judged, judged.graph->operators[op]}); });
  if (quantized > 0) {
    verdict.explanation.push_back(fmt::format(
        "With quantized models switched off in the delegate's options, {} would be refused.",
        counted(quantized, "more operator")));
  }
  note_second_batch_size(judged, taken, verdict);
  std::set<std::string_view> told;
  for (const auto& [op, warning] : verdict.notes) {
    if (!told.insert(warning.rule).second) continue;
    verdict.explanation.push_back(fmt::format("At {}: {}", node_number(op), warning.reason));
  }
  if (told.contains(kOpenClOperatorRule) && told.size() > 1) {
    verdict.explanation.emplace_back(
        "So by their source, neither OpenCL nor OpenGL can run all of this partition.");
  }
}

}  // namespace litelens
