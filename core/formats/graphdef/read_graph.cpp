#include <algorithm>
#include <utility>

#include "core/base/text.h"
#include "core/formats/graphdef/attributes.h"
#include "core/formats/graphdef/data_types.h"
#include "core/formats/graphdef/graph_context.h"
#include "core/formats/graphdef/node_outputs.h"
#include "core/formats/graphdef/nodes.h"
#include "core/formats/protobuf/wire_fields.h"
#include "core/model/operator_table.h"

namespace litelens::graphdef {
namespace {

// Before this producer, a placeholder's shape without dimensions meant any shape.
constexpr std::uint32_t kFirstProducerOfScalars = 22;

constexpr std::string_view kRecordedShapes = "_output_shapes";

std::string quoted_name(std::string_view name) {
  return fmt::format("\"{}\"", printable(first_characters(name, 200)));
}

// One or two say enough, and a damaged list can be millions long.
void add_reference_fault(Operator& op, std::string message) {
  if (op.faults.size() >= 2) return;
  op.faults.edit().push_back({Fault::Kind::BadReference, std::move(message)});
}

class GraphReader {
 public:
  GraphReader(GraphContext& context, const Function* function)
      : context_(context), function_(function) {}

  Subgraph run(const std::vector<Bytes>& messages) {
    parse_nodes(messages);
    resolve_names();
    const std::vector<int> order = execution_order(nodes_);
    each(order, &GraphReader::make_operator);
    each(order, &GraphReader::demand_inputs);
    for (const Reference& result : results_) demand(result);
    each(order, &GraphReader::make_tensors);
    each(order, &GraphReader::connect);
    for (int node = 0; node < std::ssize(nodes_); ++node) {
      if (is_input(node)) graph_.inputs.push_back(made_[node].first_tensor);
    }
    if (function_ != nullptr) {
      return_results();
    } else {
      each(order, &GraphReader::guess_outputs);
    }
    link_tensors(graph_);
    quantize_by_ranges(graph_, context_.budget);
    return std::move(graph_);
  }

 private:
  // What a node has become.
  struct Made {
    int op = kNone;
    int first_tensor = kNone;
    bool is_read = false;
    bool is_waited_for = false;
    NodeOutputs outputs;
  };

  // Large graphs repeat few sets of attributes, so their operators share them.
  struct SharedAttributes {
    Shared<Value> options;
    std::vector<std::string_view> functions;
  };

  void each(const std::vector<int>& order, void (GraphReader::*step)(int)) {
    for (const int node : order) {
      context_.progress.check();
      (this->*step)(node);
    }
  }

  // A function's arguments come first, as nodes without an op.
  bool is_argument(int node) const { return nodes_[node].op.empty(); }
  bool is_input(int node) const {
    return function_ != nullptr ? is_argument(node) : nodes_[node].op == "Placeholder";
  }
  bool is_constant(int node) const {
    return nodes_[node].op == "Const" || nodes_[node].op == "ImmutableConst";
  }

  void parse_nodes(const std::vector<Bytes>& messages) {
    if (function_ != nullptr) {
      graph_.name = function_->name;
      graph_.has_name = true;
      for (const Function::Argument& input : function_->inputs) {
        nodes_.push_back({.name = input.name});
      }
      for (const Function::Argument& output : function_->outputs) {
        const auto found = function_->returned.find(output.name);
        const bool is_returned = found != function_->returned.end();
        results_.push_back(parse_reference(is_returned ? found->second : output.name, true));
      }
    }
    context_.budget.spend((nodes_.size() + messages.size()) * sizeof(Node));
    nodes_.reserve(nodes_.size() + messages.size());
    for (const Bytes message : messages) {
      context_.progress.check();
      nodes_.push_back(parse_node(message, function_ != nullptr));
      context_.budget.spend(nodes_.back().inputs.size() * sizeof(Reference));
    }
    made_.resize(nodes_.size());
  }

  void resolve_names() {
    std::unordered_map<std::string_view, int> named(nodes_.size());
    for (int node = 0; node < std::ssize(nodes_); ++node) {
      if (named.emplace(nodes_[node].name, node).second) continue;
      context_.warn(fmt::format("Two nodes are named {}, so TensorFlow refuses the graph.",
                                quoted_name(nodes_[node].name)));
    }
    const auto resolve = [&](Reference& reference) {
      const auto found = named.find(reference.name);
      if (found != named.end()) reference.node = found->second;
    };
    for (Node& node : nodes_) std::ranges::for_each(node.inputs, resolve);
    std::ranges::for_each(results_, resolve);
  }

  const SharedAttributes& attributes_of(const Node& node) {
    std::string key = fmt::format("{} {}", node.device.size(), node.device);
    for (Bytes rest = node.message; const auto field = next_field(rest);) {
      if (!field->is_delimited(kNodeAttributes)) continue;
      key.append(std::to_string(field->bytes.size())).append(" ").append(as_text(field->bytes));
    }
    const auto [entry, is_new] = attributes_.try_emplace(std::move(key));
    if (!is_new) return entry->second;
    Attributes decoded = decode_attributes(node.message, kNodeAttributes, context_.budget);
    if (!node.device.empty()) {
      std::get<Value::Map>(decoded.values.data).push_back({"device", {std::string(node.device)}});
    }
    entry->second = {std::move(decoded.values), std::move(decoded.functions)};
    return entry->second;
  }

  void make_operator(int index) {
    if (is_input(index) || is_constant(index)) {
      made_[index].outputs = NodeOutputs(std::vector{OutputGroup{"output", {Type::Float32}}});
      return;
    }
    const Node& node = nodes_[index];
    context_.budget.spend(sizeof(Operator));
    made_[index].op = static_cast<int>(graph_.operators.size());
    Operator& op = graph_.operators.emplace_back();
    op.code = Op::CUSTOM;
    op.is_tensorflow = true;
    op.name = node.op;
    const SharedAttributes& attributes = attributes_of(node);
    op.options = attributes.options;
    if (context_.function_named.contains(node.op)) add_call(op, node.op);
    for (const std::string_view function : attributes.functions) add_call(op, function);
    // By name, "body" and "else_branch" come first; as roles, they come last.
    if (op.subgraphs.size() == 2 && !facts_of(op).subgraphs.empty()) {
      std::ranges::reverse(op.subgraphs.edit());
    }
    if (node.is_in_cycle) {
      add_reference_fault(op, "it depends on itself outside a loop, which TensorFlow refuses.");
    }
    made_[index].outputs = NodeOutputs(declared_outputs(context_, op));
  }

  void add_call(Operator& op, std::string_view function) {
    const auto found = context_.function_named.find(function);
    if (found != context_.function_named.end()) {
      op.subgraphs.edit().push_back(found->second + 1);
    } else if (!function.empty() && op.name != "SymbolicGradient") {  // Which may name an op.
      add_reference_fault(op, fmt::format("it calls the function {}, which the file does not hold.",
                                          quoted_name(function)));
    }
  }

  void demand(const Reference& reference) {
    if (reference.node == kNone) return;
    Made& source = made_[reference.node];
    (reference.is_control ? source.is_waited_for : source.is_read) = true;
    if (!reference.is_control) source.outputs.demand(reference, context_.budget);
  }

  void demand_inputs(int node) {
    for (const Reference& input : nodes_[node].inputs) demand(input);
  }

  void make_tensors(int index) {
    const Node& node = nodes_[index];
    Made& made = made_[index];
    made.first_tensor = static_cast<int>(graph_.tensors.size());
    if (made.op == kNone) return graph_.tensors.push_back(source_tensor(index));
    Operator& op = graph_.operators[made.op];
    const Value& shapes = op.options[kRecordedShapes];
    made.outputs.settle(shapes, made.is_waited_for, context_.budget);
    made.outputs.append_tensors(node.name, shapes, graph_.tensors, context_.budget);
    for (int tensor = made.first_tensor; tensor < std::ssize(graph_.tensors); ++tensor) {
      op.outputs.push_back(tensor);
      graph_.tensors[tensor].is_activation = node.closes_loop;  // A loop's state.
    }
    if (op.outputs.empty()) graph_.names_without_outputs.emplace(made.op, node.name);
  }

  // An input's or a constant's.
  Tensor source_tensor(int index) {
    const Node& node = nodes_[index];
    context_.budget.spend(sizeof(Tensor));
    Tensor tensor;
    tensor.name = node.name;
    tensor.has_name = true;
    if (is_argument(index)) {
      tensor.type = function_->inputs[index].type;
      set_shape(tensor, function_->inputs[index].shape);
      return tensor;
    }
    const Value attributes =
        decode_attributes(node.message, kNodeAttributes, context_.budget).values;
    if (node.op == "Const") {
      read_constant(context_, attributes["value"].blob(), tensor);
    } else if (node.op == "ImmutableConst") {
      read_mapped_constant(context_, attributes, tensor);
    } else {
      tensor.type = data_type(attributes["dtype"].integer()).type;
      set_shape(tensor, placeholder_shape(attributes));
    }
    return tensor;
  }

  Value placeholder_shape(const Value& attributes) const {
    const Value& shape = attributes["shape"];
    const bool has_scalars = context_.model.version >= kFirstProducerOfScalars;
    if (!shape.items().empty() || (has_scalars && !shape.is_null())) return shape;
    const Value::List& recorded = attributes[kRecordedShapes].items();
    return recorded.size() == 1 ? recorded.front() : Value();
  }

  int tensor_of(const Reference& reference) const {
    if (reference.node == kNone || reference.is_control) return kNone;
    const int position = made_[reference.node].outputs.position(reference);
    return position == kNone ? kNone : made_[reference.node].first_tensor + position;
  }

  ControlEdge::End end_at(int node) const {
    const Made& made = made_[node];
    return {made.op, made.op == kNone ? made.first_tensor : kNone};
  }

  // A fault on a constant would hide its values, which are sound.
  void complain(int node, const std::string& message) {
    if (const int op = made_[node].op; op != kNone) {
      add_reference_fault(graph_.operators[op], message);
    } else {
      context_.warn(fmt::format("Node {}: {}", quoted_name(nodes_[node].name), message));
    }
  }

  void connect(int node) {
    const int op = made_[node].op;
    bool past_data = false;
    for (const Reference& input : nodes_[node].inputs) {
      const int tensor = tensor_of(input);
      if (input.node == kNone || (!input.is_control && tensor == kNone)) {
        complain(node, fmt::format("its input {} is not in the graph.", quoted_name(input.text)));
      } else if (input.is_control) {
        graph_.control_edges.push_back({end_at(input.node), end_at(node)});
      } else if (past_data) {
        complain(node, "a control input comes before its data, which TensorFlow refuses.");
      }
      past_data = past_data || input.is_control;
      if (op != kNone && !input.is_control) graph_.operators[op].inputs.push_back(tensor);
    }
  }

  void return_results() {
    for (const Reference& result : results_) {
      if (const int tensor = tensor_of(result); tensor != kNone) {
        graph_.outputs.push_back(tensor);
      } else {
        context_.warn(fmt::format("The function {} returns {}, which is not in it.",
                                  quoted_name(function_->name), quoted_name(result.text)));
      }
    }
  }

  // The file records none, so they are the results of the operators that nothing depends on.
  void guess_outputs(int node) {
    const Made& made = made_[node];
    if (made.op == kNone || made.is_read || made.is_waited_for) return;
    const std::vector<int>& outputs = graph_.operators[made.op].outputs;
    graph_.outputs.insert(graph_.outputs.end(), outputs.begin(), outputs.end());
  }

  GraphContext& context_;
  const Function* function_;
  std::vector<Node> nodes_;
  std::vector<Made> made_;          // By node.
  std::vector<Reference> results_;  // Of a function.
  std::unordered_map<std::string, SharedAttributes> attributes_;
  Subgraph graph_;
};

}  // namespace

Subgraph read_graph(GraphContext& context, const std::vector<Bytes>& nodes,
                    const Function* function) {
  return GraphReader(context, function).run(nodes);
}

}  // namespace litelens::graphdef
