#include "core/analysis/targets/preparation.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

constexpr std::string_view kDynamicLead = "has a result whose size is known only while running";

// The runtime takes a buffer that is present for a constant, even if it holds no values.
bool is_stored_in_file(const Tensor& tensor) {
  return tensor.is_constant() || (tensor.data.data() != nullptr && tensor.producer == kNone &&
                                  element_count(tensor.shape) == 0);
}

bool has_sure_shape(const ReshapedGraph& shapes, int index) {
  const Tensor& tensor = shapes.graph->tensors[index];
  return !tensor.shape.empty() && (shapes.is_worked_out[index] || !tensor.is_dynamic());
}

// Pairs of tensors whose shapes the runtime wants equal, or it leaves the caller's results open.
bool shapes_differ(const ReshapedGraph& left_graph, const std::vector<int>& left,
                   const ReshapedGraph& right_graph, const std::vector<int>& right) {
  for (std::size_t i = 0; i < std::min(left.size(), right.size()); ++i) {
    if (has_sure_shape(left_graph, left[i]) && has_sure_shape(right_graph, right[i]) &&
        left_graph.graph->tensors[left[i]].shape != right_graph.graph->tensors[right[i]].shape) {
      return true;
    }
  }
  return false;
}

class GraphPreparer {
 public:
  GraphPreparer(const Model& model, const std::vector<ReshapedGraph>& graphs, std::size_t index,
                bool borrows_inputs)
      : graphs_(graphs),
        graph_(*graphs[index].graph),
        stored_(model.subgraphs[index]),
        from_shapes_(graph_.tensors.size()),
        result_{.shapes = graphs[index]} {
    result_.tensors.resize(graph_.tensors.size());
    if (borrows_inputs) {
      for (const int input : graph_.inputs) result_.tensors[input].storage = Storage::Borrowed;
    }
    for (std::size_t i = 0; i < graph_.tensors.size(); ++i) {
      if (graph_.tensors[i].is_variable) result_.tensors[i].storage = Storage::Variable;
      if (is_stored_in_file(graph_.tensors[i])) result_.tensors[i].storage = Storage::Constant;
    }
  }

  Preparation prepare() && {
    result_.operators.reserve(graph_.operators.size());
    for (const Operator& op : graph_.operators) add(op);
    return std::move(result_);
  }

 private:
  Storage storage(int tensor) const { return result_.tensors[tensor].storage; }
  bool is_known(int tensor) const {
    return storage(tensor) == Storage::Constant || storage(tensor) == Storage::Folded;
  }

  void add(const Operator& op) {
    const OperatorFacts facts = facts_of(op);
    bool all_known = true;
    bool any_shape = false;
    bool only_shapes = true;
    for (const int tensor : op.inputs) {
      if (tensor == kNone) continue;
      all_known = all_known && is_known(tensor);
      any_shape = any_shape || from_shapes_[tensor];
      only_shapes = only_shapes && (from_shapes_[tensor] || storage(tensor) == Storage::Constant);
    }
    const bool reads_shape = facts.traits.contains(Trait::ReadsShape);
    result_.operators.push_back({.is_shape_arithmetic = reads_shape || any_shape});
    if (std::string dynamic = dynamic_text(op, facts); !dynamic.empty()) {
      result_.operators.back().dynamic = std::move(dynamic);
    }
    for (const int tensor : op.outputs) {
      // PACK and ADD lack this trait, which is what makes most computed shapes dynamic.
      if (reads_shape || (all_known && facts.traits.contains(Trait::RunsWhilePreparing))) {
        result_.tensors[tensor].storage = Storage::Folded;
      }
      from_shapes_[tensor] = reads_shape || (any_shape && only_shapes);
      const Tensor& output = graph_.tensors[tensor];
      result_.tensors[tensor].has_rank = output.has_rank || result_.shapes.is_worked_out[tensor] ||
                                         !output.shape.empty() || gives_scalar(op, facts);
    }
  }

  // Whether a result without a recorded shape is certain to be a scalar.
  bool gives_scalar(const Operator& op, const OperatorFacts& facts) const {
    if (op.code == Op::RANK) return true;
    const int input = op.input(0);
    if (input == kNone || op.is_custom() || !op.subgraphs.empty()) return false;
    const auto rank = std::ssize(graph_.tensors[input].shape);
    const std::int64_t listed =
        op.input(1) == kNone ? 1 : element_count(graph_.tensors[op.inputs[1]].shape).value_or(1);
    if (op.code == Op::RESHAPE) return listed == 0;
    if (!result_.tensors[input].has_rank) return false;
    if (op.code == Op::STRIDED_SLICE) {
      return rank < 31 && op.options["shrink_axis_mask"].integer() == (1 << rank) - 1;
    }
    if (op.code == Op::SQUEEZE) return element_count(graph_.tensors[input].shape) == 1;
    if (op.code == Op::GATHER) return rank == 1 && op.input(1) != kNone && is_scalar(op.inputs[1]);
    if (facts.traits.contains(Trait::DropsAxes)) {
      return !op.options["keep_dims"].flag() && listed >= rank;
    }
    const bool keeps_rank = facts.sizes.empty() && facts.category != Category::Movement &&
                            facts.category != Category::Shape;
    return keeps_rank && std::ranges::all_of(op.inputs, [&](int tensor) {
             return tensor == kNone || is_scalar(tensor);
           });
  }

  bool is_scalar(int tensor) const {
    return result_.tensors[tensor].has_rank && graph_.tensors[tensor].shape.empty();
  }

  std::string dynamic_text(const Operator& op, const OperatorFacts& facts) const {
    if (op.outputs.empty()) return {};
    const Tensor& output = stored_.tensors[op.outputs[0]];
    if (is_always_dynamic(op))
      return fmt::format("{}: \"{}\"", kDynamicLead, printable(output.name));
    // Its kernel trusts the file's shape, wherever the slice begins.
    if (op.code == Op::SLICE && !output.shape.empty() && !output.is_dynamic()) return {};
    // These kernels do not accept a size that was folded.
    const bool needs_constants = op.code == Op::TRANSPOSE_CONV || op.code == Op::DILATE;
    for (int position = 0; position < std::ssize(op.inputs); ++position) {
      const int tensor = op.inputs[position];
      if (!facts.sizes.contains(position) || tensor == kNone) continue;
      if (needs_constants ? storage(tensor) == Storage::Constant : is_known(tensor)) continue;
      return fmt::format("{}, since it depends on the values of input {}, \"{}\"", kDynamicLead,
                         position, printable(graph_.tensors[tensor].name));
    }
    const bool has_unknown_dimension =
        op.input(0) != kNone && graph_.tensors[op.inputs[0]].is_dynamic();
    if ((op.code == Op::SLICE || op.code == Op::TOPK_V2) && has_unknown_dimension) {
      return fmt::format("{}, since its input of {} has an unknown dimension", kDynamicLead,
                         shape_text(graph_.tensors[op.inputs[0]].display_shape()));
    }
    return dynamic_call_text(op, facts);
  }

  std::string dynamic_call_text(const Operator& op, const OperatorFacts& facts) const {
    if (op.subgraphs.size() < 2) return {};
    const ReshapedGraph& first = graphs_[op.subgraphs[0]];
    const ReshapedGraph& second = graphs_[op.subgraphs[1]];
    if (second.graph->outputs.size() != op.outputs.size()) return {};
    if (facts.calls == Calls::Loop &&
        shapes_differ(second, second.graph->inputs, second, second.graph->outputs)) {
      return fmt::format("{}, since each turn of its body changes a shape", kDynamicLead);
    }
    if (facts.calls == Calls::OneOf &&
        shapes_differ(first, first.graph->outputs, second, second.graph->outputs)) {
      return fmt::format("{}, since its branches give different shapes", kDynamicLead);
    }
    return {};
  }

  bool is_always_dynamic(const Operator& op) const {
    if (op.code == Op::UNIQUE || op.code == Op::EMBEDDING_LOOKUP_SPARSE) return true;
    if (op.code == Op::READ_VARIABLE) return stored_.tensors[op.outputs[0]].shape.empty();
    return op.code != Op::VAR_HANDLE && std::ranges::any_of(op.outputs, [&](int tensor) {
             const Type type = graph_.tensors[tensor].type;
             return type == Type::String || type == Type::Resource || type == Type::Variant;
           });
  }

  const std::vector<ReshapedGraph>& graphs_;
  const Subgraph& graph_;
  const Subgraph& stored_;  // With the file's shapes.
  std::vector<bool> from_shapes_;
  Preparation result_;
};

}  // namespace

std::vector<Preparation> prepare_subgraphs(const Model& model, const Progress& progress) {
  std::vector<bool> borrows_inputs(model.subgraphs.size());
  for (const Subgraph& graph : model.subgraphs) {
    for (const Operator& op : graph.operators) {
      if (op.subgraphs.empty()) continue;
      // A loop's condition gets copies.
      const std::size_t first = facts_of(op).calls == Calls::Loop ? 1 : 0;
      for (std::size_t i = first; i < op.subgraphs.size(); ++i)
        borrows_inputs[op.subgraphs[i]] = true;
    }
  }
  const std::vector<ReshapedGraph> graphs = with_runtime_shapes(model, progress);
  std::vector<Preparation> result;
  result.reserve(graphs.size());
  for (std::size_t index = 0; index < graphs.size(); ++index) {
    progress.check();
    result.push_back(GraphPreparer(model, graphs, index, borrows_inputs[index]).prepare());
  }
  return result;
}

}  // namespace litelens
