#include "core/edit/split_outputs.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/edit/end_types.h"
#include "core/model/final_concatenation.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

// A part as it was before the QUANTIZE that brought it to the common scale, if there is one.
struct FinestForm {
  int tensor = kNone;
  std::vector<int> reshapes;  // The operators between that QUANTIZE and the part, in order.
};

FinestForm finest_form(const Subgraph& graph, int part) {
  constexpr std::size_t kMostReshapes = 8;
  std::vector<int> reshapes;
  for (int tensor = part;
       graph.tensors[tensor].producer != kNone && reshapes.size() <= kMostReshapes;) {
    const Operator& op = graph.operators[graph.tensors[tensor].producer];
    if (op.input(0) == kNone || graph.tensors[op.inputs[0]].type != graph.tensors[part].type) break;
    if (op.code == Op::QUANTIZE) return {op.inputs[0], std::move(reshapes)};
    if (!has_trait(op, Trait::Reshapes)) break;
    reshapes.insert(reshapes.begin(), graph.tensors[tensor].producer);
    tensor = op.inputs[0];
  }
  return {part};
}

// Repeats the reshapes in the finer scale.
int reshaped_finely(GraphDraft& draft, const FinestForm& form, int before) {
  int tensor = form.tensor;
  for (const int reshape : form.reshapes) {
    Operator again = draft.op(reshape);
    again.inputs[0] = tensor;
    again.outputs = {draft.add_like(again.outputs[0], "")};
    draft.change_tensor(again.outputs[0]).quantization = draft.tensor(tensor).quantization;
    tensor = again.outputs[0];
    draft.insert_before(before, std::move(again));
  }
  return tensor;
}

bool is_bounded(const Subgraph& graph, int tensor) {
  constexpr int kMostSteps = 8;
  for (int step = 0; step < kMostSteps && tensor != kNone; ++step) {
    if (graph.tensors[tensor].producer == kNone) break;
    const Operator& op = graph.operators[graph.tensors[tensor].producer];
    if (result_bounds(op)) return true;
    if (!has_trait(op, Trait::MovesValues) && !has_trait(op, Trait::Converts)) break;
    tensor = op.input(facts_of(op).data.first());
  }
  return false;
}

// Parts that follow each other along another axis are mostly the same thing at other places.
bool looks_unlike(const Subgraph& graph, const FinalConcatenation& joined) {
  const Operator& op = graph.operators[joined.op];
  const auto bounded =
      std::ranges::count_if(op.inputs, [&](int part) { return is_bounded(graph, part); });
  return joined.axis + 1 == graph.tensors[op.outputs[0]].shape.size() ||
         (bounded > 0 && bounded < std::ssize(op.inputs));
}

int in_type_of(GraphDraft& draft, int part, int output, int after) {
  const Type type = draft.tensor(output).type;
  const Tensor source = draft.tensor(part);
  const bool can_convert =
      has_one_scale(source) && (type == Type::Float32 || type_bits(type) == type_bits(source.type));
  if (source.type == type || !can_convert) return part;
  const int converted = draft.add_like(part, fmt::format("_{}", type_name(type)));
  Tensor& tensor = draft.change_tensor(converted);
  tensor.type = type;
  tensor.quantization = type == Type::Float32 ? Quantization() : scale_in_type(source, type);
  draft.insert_after(after, make_conversion(draft.graph(), part, converted));
  return converted;
}

}  // namespace

std::vector<std::size_t> outputs_to_split(const Subgraph& graph) {
  std::vector<std::size_t> all;
  std::vector<std::size_t> unlike;
  for (std::size_t position = 0; position < graph.outputs.size(); ++position) {
    const auto joined = final_concatenation(graph, graph.outputs[position]);
    if (!joined) continue;
    const Operator& op = graph.operators[joined->op];
    const auto is_computed = [&](int part) { return graph.tensors[part].is_activation; };
    if (!std::ranges::all_of(op.inputs, is_computed) || !fused_activation_of(op).empty()) continue;
    all.push_back(position);
    if (looks_unlike(graph, *joined)) unlike.push_back(position);
  }
  return unlike.empty() ? all : unlike;
}

bool splitting_mends(const Subgraph& graph, int op) {
  const auto has_finer_form = [&](int part) {
    return !graph.tensors[part].is_quantized() || finest_form(graph, part).tensor != part;
  };
  return std::ranges::any_of(outputs_to_split(graph), [&](std::size_t position) {
    const auto joined = final_concatenation(graph, graph.outputs[position]);
    return joined && joined->op == op &&
           std::ranges::any_of(graph.operators[op].inputs, has_finer_form);
  });
}

std::map<int, int> split_outputs(GraphDraft& draft) {
  const std::vector<std::size_t> chosen = outputs_to_split(draft.graph());
  const std::vector<int> before = draft.graph().outputs;
  std::map<int, int> holds;
  std::vector<int> outputs;
  for (std::size_t position = 0; position < before.size(); ++position) {
    const auto joined = final_concatenation(draft.graph(), before[position]);
    if (!joined || std::ranges::count(chosen, position) == 0) {
      outputs.push_back(before[position]);
      continue;
    }
    for (const int input : draft.op(joined->op).inputs) {
      const FinestForm form = finest_form(draft.graph(), input);
      const int part = reshaped_finely(draft, form, joined->op);
      const int output = in_type_of(draft, part, before[position], joined->op);
      if (output != form.tensor) holds[output] = form.tensor;
      if (std::ranges::count(outputs, output) + std::ranges::count(before, output) == 0) {
        outputs.push_back(output);
      }
    }
  }
  draft.set_outputs(std::move(outputs));
  draft.settle();
  return holds;
}

}  // namespace litelens
