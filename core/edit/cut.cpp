#include "core/edit/cut.h"

#include <algorithm>

#include "core/analysis/targets/words.h"
#include "core/base/error.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/model/numbering.h"

namespace litelens {
namespace {

std::optional<int> find_tensor(const Model& model, int subgraph, std::string_view word) {
  const std::vector<Tensor>& tensors = model.subgraphs[subgraph].tensors;
  auto number = typed_tensor_number(word);
  if (number && (*number < 0 || *number >= std::ssize(tensors))) number.reset();
  // A tensor may be named "t3", and then that is the one meant.
  if (number && (word.starts_with('#') || number_from<int>(word))) return number;
  const auto named = std::ranges::count(tensors, word, &Tensor::name);
  require(named <= 1, "{} tensors are named '{}'. Give the number of the one that you mean", named,
          printable(word));
  if (named == 1) return std::ranges::find(tensors, word, &Tensor::name) - tensors.begin();
  for (const Signature& signature : model.signatures) {
    if (signature.subgraph != subgraph) continue;
    for (const auto* ports : {&signature.inputs, &signature.outputs}) {
      const auto port = std::ranges::find(*ports, word, &Signature::Port::name);
      if (port != ports->end()) return port->tensor;
    }
  }
  return number;
}

bool uses_state(const Subgraph& graph) {
  return std::ranges::any_of(graph.tensors, [](const Tensor& tensor) {
    return tensor.type == Type::Resource && !tensor.consumers.empty();
  });
}

// What only sets state goes too, unless the rest of the graph still uses some.
void drop_idle_state(GraphDraft& draft) {
  GraphDraft without = draft;
  for (int op = 0; op < without.operator_count(); ++op) {
    if (without.op(op).outputs.empty()) without.remove(op);
  }
  without.settle();
  const auto calls = [](const Operator& op) { return !op.subgraphs.empty(); };
  if (!uses_state(without.graph()) && std::ranges::none_of(without.graph().operators, calls)) {
    draft = std::move(without);
  }
}

std::set<int> subgraphs_in_use(const Draft& draft) {
  std::vector<int> waiting{0};
  for (const Signature& signature : draft.source->signatures) waiting.push_back(signature.subgraph);
  std::set<int> used;
  while (!waiting.empty()) {
    const int next = waiting.back();
    waiting.pop_back();
    if (!used.insert(next).second) continue;
    for (const Operator& op : draft.graphs[next].graph().operators) {
      waiting.insert(waiting.end(), op.subgraphs.begin(), op.subgraphs.end());
    }
  }
  return used;
}

// It keeps its place, since operators call subgraphs by number.
void empty_subgraph(GraphDraft& draft) {
  draft.set_inputs({});
  draft.set_outputs({});
  for (int op = 0; op < draft.operator_count(); ++op) draft.remove(op);
  draft.settle();
}

void require_cuttable(const Subgraph& graph, int index) {
  const Tensor& tensor = graph.tensors[index];
  require(tensor.is_activation && tensor.type != Type::Resource && tensor.type != Type::Variant,
          "{} is {}. Cut at a tensor that is computed from the inputs", tensor_text(graph, index),
          tensor.is_activation || tensor.is_variable ? "state" : "a constant or unused");
}

}  // namespace

std::vector<int> find_tensors(const Model& model, int subgraph,
                              const std::vector<std::string>& words) {
  std::vector<int> tensors;
  const auto add = [&](std::string_view word) {
    const auto tensor = find_tensor(model, subgraph, word);
    if (tensor && std::ranges::count(tensors, *tensor) == 0) tensors.push_back(*tensor);
    return tensor.has_value();
  };
  for (const std::string& word : words) {
    if (add(word)) continue;
    for (const std::string_view part : words_of(word, ',')) {
      require(add(part) || add(part.substr(std::min(part.find_first_not_of(' '), part.size()))),
              "the graph has no tensor '{}'. Give a name or a number from its list of tensors",
              printable(part));
    }
  }
  return tensors;
}

void cut_graph(Draft& draft, int subgraph, const std::vector<int>& inputs,
               const std::vector<int>& outputs) {
  GraphDraft& cut = draft.graphs[subgraph];
  const std::set<int> used_before = subgraphs_in_use(draft);
  for (const int output : outputs) require_cuttable(cut.graph(), output);
  for (const int input : inputs) require_cuttable(cut.graph(), input);
  if (!outputs.empty()) cut.set_outputs(outputs);
  for (const int input : inputs) {
    const int writer = cut.tensor(input).producer;
    if (writer == kNone) continue;
    // The writer may still be needed for another of its results.
    const int unused = cut.add_like(input, "_unused");
    std::ranges::replace(cut.change_operator(writer).outputs, input, unused);
  }
  std::vector<int> all_inputs = inputs;
  std::ranges::copy_if(cut.graph().inputs, std::back_inserter(all_inputs),
                       [&](int input) { return std::ranges::count(inputs, input) == 0; });
  cut.set_inputs(all_inputs);
  drop_idle_state(cut);
  cut.settle();

  const auto is_idle = [&](int input) {
    return cut.tensor(input).consumers.empty() &&
           std::ranges::count(cut.graph().outputs, input) == 0;
  };
  for (const int input : inputs) {
    require(!is_idle(input), "no output depends on {}. Give an input that lies before the outputs",
            tensor_text(cut.graph(), input));
  }
  require(cut.operator_count() > 0, "no operator lies between those inputs and outputs");
  std::erase_if(all_inputs, is_idle);
  cut.set_inputs(all_inputs);

  const std::set<int> used = subgraphs_in_use(draft);
  for (const int other : used_before) {
    if (other != subgraph && !used.contains(other)) empty_subgraph(draft.graphs[other]);
  }
}

std::string tensor_text(const Subgraph& graph, int tensor) {
  return fmt::format("tensor {} '{}'", tensor_number(tensor),
                     printable(first_characters(graph.tensors[tensor].name, 80)));
}

}  // namespace litelens
