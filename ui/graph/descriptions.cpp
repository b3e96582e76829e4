#include "ui/graph/descriptions.h"

#include "core/base/text.h"
#include "core/model/affine.h"
#include "core/model/control_flow.h"
#include "core/model/numbering.h"
#include "ui/graph/node_text.h"

namespace litelens::ui {
namespace {

constexpr std::size_t kLongestDescribedName = 200;

}  // namespace

std::string operator_heading(const Subgraph& graph, int op) {
  return fmt::format("{} ({})", shortened_name(display_name(graph.operators[op]), 60),
                     node_number(op));
}

std::string type_and_shape(const Tensor& tensor) {
  return fmt::format("{} {}", type_name(tensor.type), shape_text_of(tensor));
}

std::string node_description(const Scene& scene, int node) {
  const VisibleGraph::Node& shown = scene.node(node);
  if (shown.index == kNone) return "A control edge: it orders two nodes, and carries no tensor.";
  if (shown.is_tensor()) return tensor_description(scene, shown.index, nullptr);
  if (shown.is_scope()) {
    const Scope& scope = scene.scopes.scopes[shown.index];
    return fmt::format("{}\n{}. Double-click to {}.",
                       shortened_name(scope.path, kLongestDescribedName),
                       counted(scope.operators, "operator"),
                       shown.kind == NodeKind::OpenScope ? "collapse" : "expand");
  }
  std::string text = operator_heading(scene.graph(), shown.index);
  const std::string_view label = operator_label(scene.graph(), shown.index);
  if (!label.empty()) text += "\n" + shortened_name(label, kLongestDescribedName);
  return text;
}

std::string tensor_description(const Scene& scene, int index, const Profile* profile) {
  const Tensor& tensor = scene.tensor(index);
  std::string text = fmt::format("Tensor {}: {}", tensor_number(index), type_and_shape(tensor));
  if (!tensor.name.empty()) text += "\n" + shortened_name(tensor.name, kLongestDescribedName);
  if (is_back_edge(scene.graph(), index)) text += "\nIt leads back to the head of its loop.";
  for (const Signature& signature : scene.request.model->signatures) {
    if (signature.subgraph != scene.request.subgraph) continue;
    for (const auto* ports : {&signature.inputs, &signature.outputs}) {
      const auto port = std::ranges::find(*ports, index, &Signature::Port::tensor);
      if (port == ports->end()) continue;
      text += fmt::format("\n“{}” in the signature {}", shortened_name(port->name, 60),
                          shortened_name(signature.key, 60));
    }
  }
  const Quantization& quantization = tensor.quantization;
  if (quantization.kind == Quantization::Kind::PerTensor) {
    text += fmt::format("\nScale {}, zero point {:.10g}", quantization.scales.front(),
                        affine_of(quantization).zero_point);
  } else if (quantization.kind == Quantization::Kind::PerAxis) {
    text += fmt::format("\n{} along axis {}", counted(quantization.scales.size(), "scale"),
                        quantization.axis);
  }
  if (const TensorProfile* row = profile == nullptr ? nullptr : profile->find(index)) {
    text += fmt::format("\nMeasured from {:.6g} to {:.6g}", row->min, row->max);
  }
  return text;
}

}  // namespace litelens::ui
