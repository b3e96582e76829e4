#include "ui/graph/node_text.h"

#include "core/base/text.h"
#include "core/model/numbering.h"
#include "core/model/operator_table.h"
#include "core/model/tensor_values.h"

namespace litelens::ui {
namespace {

constexpr std::size_t kMostRows = 24;
constexpr std::size_t kLongestName = 44;
constexpr std::size_t kLongestScopeTitle = 56;
constexpr std::size_t kLongestValue = 32;
constexpr std::string_view kFusedActivation = "fused_activation_function";

std::string shortened_value(std::string_view text) {
  const std::string_view start = first_characters(text, kLongestValue);
  return std::string(start) + (start.size() < text.size() ? "…" : "");
}

// Axes, permutations and scalars say more than their shapes do.
std::string constant_summary(const Subgraph& graph, int index) {
  const Tensor& tensor = graph.tensors[index];
  const std::int64_t count = element_count(tensor.shape).value_or(0);
  const bool indices = (tensor.type == Type::Int32 || tensor.type == Type::Int64) &&
                       !tensor.is_quantized() && tensor.shape.size() == 1 && count <= 6;
  const bool number = is_float(tensor.type) || is_integer(tensor.type);
  const bool has_values = !tensor.data.empty() || tensor.is_abridged;
  if (!has_values || tensor.blocking_fault() != nullptr || count == 0 || !number ||
      (count > 1 && !indices)) {
    return shortened_value(shape_text(tensor.display_shape()));
  }
  const TensorValues values(graph, index);
  if (is_float(tensor.type) || values.is_quantized()) {
    return fmt::format("= {:.4g}", values.at(0, Reading::Real));
  }
  std::string text = "=";
  for (std::int64_t i = 0; i < count; ++i) {
    text += (i == 0 ? " " : ", ") + values.text(i, Reading::Stored);
  }
  return shortened_value(text);
}

void add_weight_rows(const Subgraph& graph, const Operator& op, std::vector<NodeRow>& rows) {
  for (std::size_t position = 0; position < op.inputs.size(); ++position) {
    const int input = op.inputs[position];
    if (input == kNone) continue;
    const Tensor& tensor = graph.tensors[input];
    int shown = input;
    if (tensor.producer != kNone) {
      if (!only_unpacks_weights(graph, tensor.producer)) continue;
      shown = underlying_constant(graph, input);
    } else if (tensor.is_activation && !tensor.is_variable) {
      continue;
    }
    rows.push_back({input_name(op, position), constant_summary(graph, shown), shown});
  }
}

void add_subgraph_rows(const Model& model, const Operator& op, std::vector<NodeRow>& rows) {
  for (std::size_t i = 0; i < op.subgraphs.size(); ++i) {
    if (op.subgraphs[i] == kNone) continue;
    rows.push_back({std::string(subgraph_role(op, i)),
                    shortened_name(subgraph_title(model, op.subgraphs[i]), kLongestValue) + " ›",
                    kNone, op.subgraphs[i]});
  }
}

// PyTorch's converter names a module by its Python class: "torch.nn.modules.linear.Linear_1".
std::string without_packages(std::string_view path) {
  std::string text;
  std::size_t part = 0;
  for (std::size_t i = 0; i < path.size(); ++i) {
    const char next = i + 1 < path.size() ? path[i + 1] : '\0';
    text += path[i];
    if (path[i] == '/') part = text.size();
    if (path[i] == '.' && (next == '_' || (next >= 'A' && next <= 'Z'))) text.resize(part);
  }
  return text;
}

std::string fused_activation_title(const Operator& op) {
  const std::string_view name = fused_activation_of(op);
  if (name.empty() || op.is_custom()) return {};
  if (name == "RELU_N1_TO_1") return "ReluN1To1";
  return name.front() + ascii_lower(name.substr(1));
}

NodeText operator_node_text(const Scene& scene, int index) {
  const Subgraph& graph = scene.graph();
  const Operator& op = graph.operators[index];
  const DrawingOptions& options = scene.request.options;
  const std::string_view composite =
      op.code == Op::STABLEHLO_COMPOSITE ? op.options["name"].text() : std::string_view();
  NodeText text{
      .title = shortened_name(composite.empty() ? display_name(op) : composite, kLongestName),
      .footer = fused_activation_title(op),
      .number = options.numbers ? node_number(index) : std::string()};
  if (options.names && !operator_label(graph, index).empty()) {
    text.rows.push_back({.value = shortened_name(operator_label(graph, index), kLongestName)});
  }
  add_subgraph_rows(*scene.request.model, op, text.rows);
  if (options.weights) add_weight_rows(graph, op, text.rows);
  if (options.attributes) {
    for (const Field& field : op.options->fields()) {
      if (field.name == kFusedActivation && !op.is_custom()) continue;
      text.rows.push_back({shortened_name(field.name, kLongestValue),
                           shortened_value("= " + value_text(field.value))});
    }
  }
  if (text.rows.size() > kMostRows) {
    const std::size_t more = text.rows.size() - kMostRows + 1;
    text.rows.resize(kMostRows);
    text.rows.back() = {.name = "and " + with_commas(more) + " more"};
  }
  return text;
}

}  // namespace

double NodeText::height() const {
  const double body =
      rows.empty() ? 0 : 2 * kRowsPadding + kRowHeight * static_cast<double>(rows.size());
  return kHeaderHeight + body + (footer.empty() ? 0 : kHeaderHeight);
}

NodeText node_text(const Scene& scene, int node) {
  const auto& [kind, index, parent] = scene.node(node);
  switch (kind) {
    case NodeKind::Operator:
      return operator_node_text(scene, index);
    case NodeKind::Input:
    case NodeKind::Output: {
      const std::string& name = scene.graph().tensors[index].name;
      return {name.empty() ? tensor_number(index) : shortened_name(name, kLongestName)};
    }
    case NodeKind::ClosedScope:
    case NodeKind::OpenScope: {
      const Scope& scope = scene.scopes.scopes[index];
      NodeText text{shortened_name(without_packages(scope.title), kLongestScopeTitle)};
      if (kind == NodeKind::ClosedScope)
        text.rows.push_back({counted(scope.operators, "operator")});
      return text;
    }
    case NodeKind::Entry:
    case NodeKind::Exit:
      break;
  }
  return {};
}

double title_left(const Scene& scene, int node, const NodeText& text) {
  const layout::Rect& box = scene.layout.boxes[node];
  const bool scope = scene.node(node).is_scope();
  const bool centred =
      scope ? !scene.horizontal() : text.rows.empty() && text.footer.empty() && text.number.empty();
  if (!centred) return box.x + kTextInset;
  const double width = scene.request.title_ruler.width(text.title) + (scope ? kChevronWidth : 0);
  return box.centre().x - (width - 1) / 2;
}

std::string wire_label(const Tensor& carried) {
  if (carried.type == Type::Resource || carried.type == Type::Variant) {
    return std::string(type_name(carried.type));
  }
  // Many files store no shape for results, which is not the same as a scalar.
  if (carried.display_shape().empty() && !carried.has_rank) return {};
  return shortened_value(shape_text(carried.display_shape()));
}

std::string subgraph_title(const Model& model, int subgraph) {
  const std::string& name = model.subgraphs[subgraph].name;
  return name.empty() ? fmt::format("subgraph {}", subgraph) : name;
}

int main_subgraph_of(const Operator& op) {
  if (op.subgraphs.empty()) return kNone;
  return facts_of(op).calls == Calls::Loop ? op.subgraphs->back() : op.subgraphs->front();
}

std::string shortened_name(std::string_view name, std::size_t characters) {
  constexpr std::size_t kEnough = 1024;
  std::string text = printable(name.substr(name.size() - std::min(name.size(), kEnough)));
  std::string_view end = text;
  for (std::size_t width = display_width(end); width > characters;) {
    const std::string_view dropped = first_characters(end, 1);
    width -= display_width(dropped);
    end.remove_prefix(dropped.size());
  }
  return end.size() == text.size() ? text : "…" + std::string(end);
}

}  // namespace litelens::ui
