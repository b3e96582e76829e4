#include "core/analysis/inspect/costs.h"

#include <algorithm>
#include <set>

#include "core/analysis/inspect/macs.h"
#include "core/base/checked.h"
#include "core/base/limits.h"
#include "core/model/compressed.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

void add_cost(std::uint64_t& total, std::uint64_t more) {
  total = checked_add(total, more).value_or(UINT64_MAX);
}

// Plain integers are shapes, axes and indices.
std::uint64_t parameters_in(const Tensor& constant) {
  const bool learned = is_float(constant.type) || is_complex(constant.type) ||
                       constant.is_quantized() ||
                       (is_integer(constant.type) && type_bits(constant.type) < 8);
  return learned ? element_count(constant.shape).value_or(0) : 0;
}

// Sums constants, each stored run of bytes once.
class WeightTally {
 public:
  explicit WeightTally(const Model& model) : model_(&model) {}

  void add_inputs(const Subgraph& graph, const Operator& op) {
    for (const int input : op.inputs) {
      const int constant = underlying_constant(graph, input);
      if (constant == kNone) continue;
      const Tensor& tensor = graph.tensors[constant];
      if (!add_bytes(tensor)) continue;
      add_cost(parameters, parameters_in(tensor));
      for (const int part :
           {tensor.quantization->scales_tensor, tensor.quantization->zero_points_tensor}) {
        if (part >= 0 && part < std::ssize(graph.tensors)) add_bytes(graph.tensors[part]);
      }
    }
  }

  std::uint64_t bytes = 0;
  std::uint64_t parameters = 0;

 private:
  bool add_bytes(const Tensor& tensor) {
    const void* identity =
        tensor.data.empty() ? static_cast<const void*>(&tensor) : tensor.data.data();
    if (!seen_.insert(identity).second) return false;
    const bool is_as_stored = !tensor.data.empty() && !tensor.is_abridged;
    add_cost(bytes, is_as_stored ? bytes_in_file(*model_, tensor).size() : tensor.bytes());
    return true;
  }

  const Model* model_;
  std::set<const void*> seen_;
};

class CostCalculator {
 public:
  explicit CostCalculator(const Model& model) : model_(model), macs_(model.subgraphs.size()) {}

  std::vector<OperatorCost> operators(int subgraph) {
    const Subgraph& graph = model_.subgraphs[subgraph];
    std::vector<OperatorCost> costs;
    costs.reserve(graph.operators.size());
    for (const Operator& op : graph.operators) {
      WeightTally weights(model_);
      if (!has_trait(op, Trait::Unpacks)) weights.add_inputs(graph, op);
      costs.push_back({operator_macs(graph, op, 0), weights.bytes, weights.parameters});
    }
    return costs;
  }

 private:
  std::uint64_t operator_macs(const Subgraph& graph, const Operator& op, int depth) {
    const bool branches = facts_of(op).calls == Calls::OneOf;
    std::uint64_t macs = own_macs(graph, op);
    for (const int callee : op.subgraphs) {
      const std::uint64_t called = subgraph_macs(callee, depth + 1);
      if (branches) {
        macs = std::max(macs, called);
      } else {
        add_cost(macs, called);
      }
    }
    return macs;
  }

  std::uint64_t subgraph_macs(int subgraph, int depth) {
    if (macs_[subgraph] || depth > limits::kSubgraphDepth) return macs_[subgraph].value_or(0);
    macs_[subgraph] = 0;  // Ends the recursion of a subgraph that calls itself.
    const Subgraph& graph = model_.subgraphs[subgraph];
    std::uint64_t total = 0;
    for (const Operator& op : graph.operators) add_cost(total, operator_macs(graph, op, depth));
    macs_[subgraph] = total;
    return total;
  }

  const Model& model_;
  std::vector<std::optional<std::uint64_t>> macs_;
};

WeightTally reachable_weights(const Model& model, int subgraph) {
  WeightTally weights(model);
  std::vector<bool> reached(model.subgraphs.size());
  reached[subgraph] = true;
  for (std::vector<int> waiting{subgraph}; !waiting.empty();) {
    const Subgraph& graph = model.subgraphs[waiting.back()];
    waiting.pop_back();
    for (const Operator& op : graph.operators) {
      weights.add_inputs(graph, op);
      for (const int callee : op.subgraphs) {
        if (!reached[callee]) waiting.push_back(callee);
        reached[callee] = true;
      }
    }
  }
  return weights;
}

// A tensor lives from its producer to its last reader; outputs to the end, and state throughout.
void find_activation_peak(const Subgraph& graph, SubgraphCosts& costs) {
  const int steps = std::max<int>(1, std::ssize(graph.operators));
  std::vector<bool> is_output(graph.tensors.size());
  for (const int output : graph.outputs) is_output[output] = true;
  std::vector<std::uint64_t> born(steps);
  std::vector<std::uint64_t> freed(steps);
  for (std::size_t i = 0; i < graph.tensors.size(); ++i) {
    const Tensor& tensor = graph.tensors[i];
    if (!tensor.is_activation && !tensor.is_variable) continue;
    const int first = tensor.is_variable ? 0 : std::max(tensor.producer, 0);
    const int last_reader = tensor.consumers.empty() ? first : tensor.consumers.back();
    const int last = is_output[i] || tensor.is_variable ? steps - 1 : std::max(first, last_reader);
    born[first] += tensor.bytes();
    freed[last] += tensor.bytes();
  }
  std::uint64_t live = 0;
  for (int step = 0; step < steps; ++step) {
    live += born[step];
    if (live > costs.peak_activation_bytes) {
      costs.peak_activation_bytes = live;
      costs.peak_operator = graph.operators.empty() ? kNone : step;
    }
    live -= freed[step];
  }
}

}  // namespace

SubgraphCosts subgraph_costs(const Model& model, int subgraph) {
  SubgraphCosts costs{.operators = CostCalculator(model).operators(subgraph)};
  for (const OperatorCost& op : costs.operators) add_cost(costs.macs, op.macs);
  const WeightTally weights = reachable_weights(model, subgraph);
  costs.weight_bytes = weights.bytes;
  costs.parameters = weights.parameters;
  find_activation_peak(model.subgraphs[subgraph], costs);
  return costs;
}

std::vector<std::vector<OperatorCost>> operator_costs(const Model& model) {
  CostCalculator calculator(model);
  std::vector<std::vector<OperatorCost>> costs;
  costs.reserve(model.subgraphs.size());
  for (int i = 0; i < std::ssize(model.subgraphs); ++i) costs.push_back(calculator.operators(i));
  return costs;
}

}  // namespace litelens
