#include "core/compare/node_differences.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/compare/changes.h"
#include "core/compare/output_error.h"
#include "core/model/numbering.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

void note_difference(NodePair& pair, bool is_structural, std::string text) {
  pair.differences.push_back(std::move(text));
  if (is_structural) pair.state = NodePair::State::Changed;
  if (pair.state == NodePair::State::Same) pair.state = NodePair::State::Revalued;
}

std::string tensor_change_text(const Change& change) {
  const std::string before = change.before == "none" ? "no scale" : change.before;
  const std::string after = change.after == "none" ? "no scale" : change.after;
  return fmt::format("{}{} → {}", change.kind == Change::Kind::Shape ? "shape " : "", before,
                     after);
}

std::string type_and_shape_text(const Tensor& tensor) {
  return fmt::format("{} {}", type_name(tensor.type), shape_text_of(tensor));
}

// Where an operand comes from.
std::string operand_origin_text(const Subgraph& graph, int tensor) {
  if (tensor == kNone) return "left out";
  const Tensor& operand = graph.tensors[tensor];
  if (operand.is_constant()) return "a constant";
  return "from " +
         (operand.producer != kNone ? node_number(operand.producer) : tensor_number(tensor));
}

// What there is to say of a node without a partner.
void describe_alone(NodePair& pair, const Subgraph& graph, int index) {
  if (pair.role != NodePair::Role::Operator) {
    pair.differences.push_back(type_and_shape_text(graph.tensors[index]));
  } else if (const auto& outputs = graph.operators[index].outputs; !outputs.empty()) {
    pair.differences.push_back("gives " + type_and_shape_text(graph.tensors[outputs[0]]));
  }
}

}  // namespace

ChangeIndex::ChangeIndex(const Comparison& comparison) {
  for (const Change& change : comparison.changes) {
    if (!change.reference || !change.candidate) continue;
    const auto [subgraph, op, tensor] = *change.candidate;
    changes.emplace(Key{subgraph, tensor == kNone ? op : tensor, change.reference->tensor},
                    &change);
  }
  for (const WeightError& weight : comparison.weights) {
    weights[{weight.candidate.subgraph, weight.candidate.tensor, weight.reference.tensor}] =
        &weight;
  }
}

NodeDifferences::NodeDifferences(const Comparison& comparison, const GraphPairing& pairing,
                                 const ChangeIndex& index)
    : pairing_(pairing),
      index_(index),
      a_(comparison.reference->subgraphs[pairing.reference_subgraph]),
      b_(comparison.candidate->subgraphs[pairing.candidate_subgraph]),
      partner_(b_.graph.tensors.size(), kNone),
      has_partner_(a_.graph.tensors.size()) {
  for (const auto& [a, b] : pairing.activations) {
    partner_[b_.source_of[b]] = a_.source_of[a];
    has_partner_[a_.source_of[a]] = true;
  }
}

void NodeDifferences::describe(NodePair& pair) const {
  if (pair.reference == kNone) {
    pair.state = NodePair::State::Added;
    describe_alone(pair, b_.graph, pair.candidate);
  } else if (pair.candidate == kNone) {
    pair.state = NodePair::State::Removed;
    describe_alone(pair, a_.graph, pair.reference);
  } else if (pair.role == NodePair::Role::Operator) {
    describe_operator(pair);
  } else {
    describe_end(pair);
  }
}

void NodeDifferences::describe_operator(NodePair& pair) const {
  const Operator& a = a_.graph.operators[pair.reference];
  const Operator& b = b_.graph.operators[pair.candidate];
  auto [own, end] =
      index_.changes.equal_range({pairing_.candidate_subgraph, pair.candidate, kNone});
  for (; own != end; ++own) {
    const Change& change = *own->second;
    // Both sides of an option begin with its name.
    const bool repeats = change.kind == Change::Kind::Option &&
                         change.after.starts_with(change.before.substr(0, change.before.find(' ')));
    note_difference(pair, true,
                    fmt::format("{} → {}", change.before,
                                change.after.substr(repeats ? change.after.find(' ') + 1 : 0)));
  }
  // The ports of two different operators mean different things.
  for (std::size_t position = 0;
       a.name == b.name && position < std::max(a.inputs.size(), b.inputs.size()); ++position) {
    describe_input(pair, position);
  }
  if (a.outputs.size() != b.outputs.size()) {
    note_difference(pair, true,
                    fmt::format("{} → {}", counted(a.outputs.size(), "output"), b.outputs.size()));
  }
  for (std::size_t i = 0; i < std::min(a.outputs.size(), b.outputs.size()); ++i) {
    describe_tensor(pair, output_name(b, i), a.outputs[i], b.outputs[i]);
  }
}

void NodeDifferences::describe_input(NodePair& pair, std::size_t position) const {
  const Operator& a = a_.graph.operators[pair.reference];
  const Operator& b = b_.graph.operators[pair.candidate];
  const int after = b_.source(b, position);
  const bool is_constant = b_.constant(b, position) != kNone;
  std::size_t twin = position;
  if (has_trait(b, Trait::Commutes) && position < 2 && after != kNone) {
    const auto fits = [&](std::size_t at) {
      return is_constant ? a_.constant(a, at) != kNone : a_.source(a, at) == partner_[after];
    };
    const bool mixed_up = is_constant != (a_.constant(a, position) != kNone) &&
                          is_constant == (a_.constant(a, 1 - position) != kNone);
    if (mixed_up || (!fits(position) && fits(1 - position))) twin = 1 - position;
  }
  const int before = a_.source(a, twin);
  const std::string port = input_name(position < b.inputs.size() ? b : a, position);
  if (is_constant && a_.constant(a, twin) != kNone) {
    if (!is_conversion(b)) describe_tensor(pair, port, before, after);
    return;
  }
  // A neighbour that was added or removed is marked itself, and changes nothing here.
  const bool is_same =
      before == kNone || after == kNone
          ? before == after
          : is_constant == (a_.constant(a, twin) != kNone) &&
                (partner_[after] == before || partner_[after] == kNone || !has_partner_[before]);
  if (is_same) return;
  note_difference(pair, true,
                  fmt::format("{}: {} → {}", port, operand_origin_text(a_.graph, before),
                              operand_origin_text(b_.graph, after)));
}

void NodeDifferences::describe_tensor(NodePair& pair, const std::string& port, int a, int b) const {
  const ChangeIndex::Key key{pairing_.candidate_subgraph, b, a};
  std::vector<std::string> parts;
  bool is_structural = false;
  for (auto [found, end] = index_.changes.equal_range(key); found != end; ++found) {
    const Change& change = *found->second;
    is_structural = is_structural || change.kind == Change::Kind::Shape ||
                    change.kind == Change::Kind::Parameter;
    parts.push_back(tensor_change_text(change));
  }
  const auto weight = index_.weights.find(key);
  if (weight != index_.weights.end() && !weight->second->error.is_exact()) {
    parts.push_back(
        fmt::format("other values, SQNR {} dB", decibel_text(weight->second->error.sqnr_db())));
  }
  if (parts.empty()) return;
  note_difference(pair, is_structural, fmt::format("{}: {}", port, fmt::join(parts, "; ")));
}

// What an app sees of an input or an output. The two need not be paired as activations.
void NodeDifferences::describe_end(NodePair& pair) const {
  for (const Change& change :
       tensor_changes(a_.graph.tensors[pair.reference], b_.graph.tensors[pair.candidate])) {
    note_difference(pair, change.kind == Change::Kind::Shape, tensor_change_text(change));
  }
}

}  // namespace litelens
