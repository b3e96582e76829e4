#include "core/edit/fixed_shapes.h"

#include <algorithm>

#include "core/edit/cut.h"
#include "core/edit/fold_constants.h"
#include "core/edit/trial_run.h"
#include "core/model/operator_table.h"
#include "core/runtime/single_operator.h"

namespace litelens {
namespace {

// A larger result, such as that of a FILL, is cheaper to compute than to store.
constexpr std::int64_t kMostFoldedValues = 1 << 16;

// By tensor: what is the same for every sample.
struct Certainty {
  std::vector<bool> shape;
  std::vector<bool> values;
};

Certainty certainty_in(const Subgraph& graph) {
  Certainty known{std::vector<bool>(graph.tensors.size()), std::vector<bool>(graph.tensors.size())};
  for (std::size_t index = 0; index < graph.tensors.size(); ++index) {
    const Tensor& tensor = graph.tensors[index];
    known.shape[index] = tensor.producer == kNone && !tensor.is_dynamic();
    known.values[index] = known.shape[index] && !tensor.is_activation && !tensor.is_variable;
  }
  for (const Operator& op : graph.operators) {
    const OperatorFacts facts = facts_of(op);
    // What these give has a size that no port decides.
    bool shapes = op.subgraphs.empty() && !op.is_flex() && op.code != Op::UNIQUE;
    bool values = !op.is_custom() && can_run_alone(graph, op);
    for (int port = 0; port < std::ssize(op.inputs); ++port) {
      const int input = op.inputs[port];
      if (input == kNone) continue;
      shapes = shapes && known.shape[input] && (known.values[input] || !facts.sizes.contains(port));
      values =
          values && (facts.traits.contains(Trait::ReadsShape) ? known.shape : known.values)[input];
    }
    for (const int output : op.outputs) {
      known.shape[output] = shapes || values;
      known.values[output] = values;
    }
  }
  return known;
}

struct ShapeWatcher : Observer {
  explicit ShapeWatcher(const Certainty& certain) : known(certain) {}

  void on_tensor(int tensor, Array& value) override {
    shapes[tensor] = value.shape();
    if (known.values[tensor] && value.size() <= kMostFoldedValues) values[tensor] = value;
  }

  const Certainty& known;
  std::map<int, Shape> shapes;
  std::map<int, Array> values;
};

void take_shape(Tensor& tensor, const Shape& shape, bool is_certain) {
  if (is_certain) {
    tensor.shape = shape;
    tensor.shape_signature.reset();
    tensor.has_shape = true;
    return;
  }
  if (tensor.shape.size() != shape.size() || !tensor.is_dynamic()) return;
  Shape signature = tensor.display_shape();
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (signature[axis] >= 0) signature[axis] = tensor.shape[axis] = shape[axis];
  }
  tensor.shape_signature = std::move(signature);
}

void set_input_shape(GraphDraft& draft, int input, const Shape& shape) {
  const Shape& old = draft.tensor(input).display_shape();
  const std::string name = tensor_text(draft.graph(), input);
  require(std::ranges::all_of(shape, [](std::int64_t size) { return size > 0; }) &&
              element_count(shape),
          "the shape {} of {} is not fixed, or too large. Give a size of 1 or more for every axis",
          shape_text(shape), name);
  require(old.empty() || old.size() == shape.size(),
          "{} is {}, so it cannot have the {} axes of {}", name, shape_text(old), shape.size(),
          shape_text(shape));
  take_shape(draft.change_tensor(input), shape, true);
}

}  // namespace

int fix_shapes(Draft& draft, int subgraph, const std::map<int, Shape>& input_shapes,
               const Progress& progress) {
  GraphDraft& graph = draft.graphs[subgraph];
  for (const auto& [input, shape] : input_shapes) set_input_shape(graph, input, shape);
  const Certainty known = certainty_in(graph.graph());
  const ModelPtr resized = draft.snapshot();
  TrialRun trial(resized, subgraph, progress);
  ShapeWatcher watcher(known);
  try {
    trial.run(0, watcher);
  } catch (const Error& error) {
    fail(
        "it does not run with inputs of that shape, so its layers or constants are made for "
        "another: {}",
        error.what());
  }
  for (const auto& [tensor, shape] : watcher.shapes) {
    take_shape(graph.change_tensor(tensor), shape, known.shape[tensor]);
  }
  const int before = graph.operator_count();
  for (int index = 0; index < before; ++index) {
    const Operator& op = graph.op(index);
    const auto can_fold = [&](int output) {
      return watcher.values.contains(output) && watcher.values.at(output).size() > 0 &&
             std::ranges::count(graph.graph().outputs, output) == 0;
    };
    if (op.outputs.empty() || !std::ranges::all_of(op.outputs, can_fold)) continue;
    const auto fold = [&](int output) {
      return become_constant(graph, output, watcher.values.at(output));
    };
    if (std::ranges::all_of(op.outputs, fold)) graph.remove(index);
  }
  graph.settle();
  return before - graph.operator_count();
}

}  // namespace litelens
