#include "core/compare/pairing.h"

#include <algorithm>
#include <ranges>

#include "core/compare/layer_matching.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

constexpr int kConversionsTried = 16;

bool adds_own_bias(const Operator& op) {
  const OperatorFacts facts = facts_of(op);
  return facts.channel_axis && !facts.bias.empty() && op.input(facts.bias.first()) != kNone;
}

// Where one file fuses a bias or an activation that the other keeps apart, the tensor of the other
// that holds the fused layer's result.
int result_as_if_fused(const LayerGraph& layers, const Operator& op, const Operator& fused,
                       const std::vector<bool>& is_paired) {
  const Operator* last = &op;
  const auto follow = [&](const auto& fits) {
    const auto& readers = layers.readers[last->outputs[0]];
    if (readers.size() != 1 || is_paired[readers[0].op]) return;
    const Operator& next = layers.graph.operators[readers[0].op];
    if (next.outputs.size() == 1 && fits(next)) last = &next;
  };
  if (adds_own_bias(fused) && !adds_own_bias(op) && fused_activation_of(op).empty()) {
    follow([&](const Operator& next) {
      return next.code == Op::ADD &&
             (layers.constant(next, 0) != kNone || layers.constant(next, 1) != kNone);
    });
  }
  if (fused_activation_of(*last).empty()) {
    follow([&](const Operator& next) { return next.name == fused_activation_of(fused); });
  }
  return last->outputs[0];
}

// A tensor and its conversions count as one.
std::vector<int> unpaired_tensors(const LayerGraph& layers, const GraphPairing& pairing,
                                  int TensorPair::* side) {
  std::vector<bool> paired(layers.graph.tensors.size());
  for (const auto* pairs : {&pairing.activations, &pairing.constants}) {
    for (const TensorPair& pair : *pairs) paired[layers.source_of[pair.*side]] = true;
  }
  std::vector<int> result;
  for (int index = 0; index < std::ssize(paired); ++index) {
    const Tensor& tensor = layers.graph.tensors[index];
    const bool is_used = tensor.is_constant() ? !tensor.consumers.empty()
                                              : tensor.is_activation && !tensor.is_variable;
    if (is_used && layers.source_of[index] == index && !paired[index] &&
        holds_real_values(tensor)) {
      result.push_back(index);
    }
  }
  return result;
}

class TensorPairer {
 public:
  TensorPairer(const LayerGraph& reference, const LayerGraph& candidate, GraphPairing& pairing)
      : a_(reference),
        b_(candidate),
        pairing_(pairing),
        a_paired_(reference.graph.operators.size()),
        b_paired_(candidate.graph.operators.size()),
        a_tensor_of_(candidate.graph.tensors.size(), kNone) {
    for (const int b : b_.layers) {
      const int a = pairing.reference_operator[b];
      if (a != kNone) a_paired_[a] = b_paired_[b] = true;
    }
  }

  void run(std::span<const TensorPair> inputs) {
    for (const TensorPair& input : inputs) a_tensor_of_[input.candidate] = input.reference;
    for (const int b : b_.layers) {
      if (!b_paired_[b]) continue;
      pair_operands(a_.graph.operators[pairing_.reference_operator[b]], b_.graph.operators[b]);
    }
    std::ranges::sort(pairing_.constants);
    auto& constants = pairing_.constants;
    constants.erase(std::unique(constants.begin(), constants.end()), constants.end());

    pairing_.activations.assign(inputs.begin(), inputs.end());
    for (int b = 0; b < std::ssize(b_.graph.operators); ++b) {
      const Operator& op = b_.graph.operators[b];
      if (is_conversion(op)) pair_conversion(b);
      for (const int tensor : op.outputs) {
        const Tensor& result = b_.graph.tensors[tensor];
        if (a_tensor_of_[tensor] == kNone || !result.is_activation || result.producer != b)
          continue;
        pairing_.activations.push_back({a_tensor_of_[tensor], tensor});
      }
    }
  }

 private:
  void pair_operands(const Operator& a, const Operator& b) {
    if (a.outputs.size() == 1 && b.outputs.size() == 1) {
      a_tensor_of_[result_as_if_fused(b_, b, a, b_paired_)] =
          result_as_if_fused(a_, a, b, a_paired_);
    } else {
      for (std::size_t i = 0; i < std::min(a.outputs.size(), b.outputs.size()); ++i) {
        a_tensor_of_[b.outputs[i]] = a.outputs[i];
      }
    }
    const bool commutes = has_trait(b, Trait::Commutes) && b.inputs.size() == 2;
    for (std::size_t position = 0; position < b.inputs.size(); ++position) {
      const int constant = b_.constant(b, position);
      if (constant == kNone) continue;
      int partner = a_.constant(a, position);
      if (partner == kNone && commutes) partner = a_.constant(a, 1 - position);
      if (partner == kNone) continue;
      pairing_.constants.push_back({partner, constant});
      a_tensor_of_[constant] = partner;
    }
  }

  // A conversion's result goes with that of its twin in the reference, or else with what its input
  // goes with.
  void pair_conversion(int b) {
    const Operator& op = b_.graph.operators[b];
    const Tensor& result = b_.graph.tensors[op.outputs[0]];
    const int from = a_tensor_of_[op.inputs[0]];
    if (from == kNone) return;
    int twin = kNone;
    int best = -1;
    for (const int a : a_.graph.tensors[from].consumers | std::views::take(kConversionsTried)) {
      const Operator& other = a_.graph.operators[a];
      if (a_paired_[a] || other.code != op.code || !is_conversion(other)) continue;
      const Tensor& its_result = a_.graph.tensors[other.outputs[0]];
      const int signs = (its_result.name == result.name ? 2 : 0) +
                        (its_result.quantization->scales == result.quantization->scales ? 1 : 0);
      if (signs <= best) continue;
      best = signs;
      twin = a;
    }
    a_tensor_of_[op.outputs[0]] = twin == kNone ? from : a_.graph.operators[twin].outputs[0];
    pairing_.reference_operator[b] = twin;
    if (twin != kNone) a_paired_[twin] = true;
  }

  const LayerGraph& a_;
  const LayerGraph& b_;
  GraphPairing& pairing_;
  std::vector<bool> a_paired_;
  std::vector<bool> b_paired_;
  std::vector<int> a_tensor_of_;
};

}  // namespace

GraphPairing pair_graphs(const Model& reference, int reference_subgraph, const Model& candidate,
                         int candidate_subgraph, std::span<const TensorPair> inputs,
                         const Progress& progress) {
  const LayerGraph a(reference.subgraphs.at(reference_subgraph));
  const LayerGraph b(candidate.subgraphs.at(candidate_subgraph));
  LayerMatch match = match_layers(a, b, inputs, progress);
  GraphPairing pairing{reference_subgraph, candidate_subgraph, match.is_related,
                       std::move(match.reference_of)};
  TensorPairer(a, b, pairing).run(inputs);
  pairing.unpaired_reference = unpaired_tensors(a, pairing, &TensorPair::reference);
  pairing.unpaired_candidate = unpaired_tensors(b, pairing, &TensorPair::candidate);
  return pairing;
}

}  // namespace litelens
