#include "core/runtime/single_operator.h"

#include <algorithm>

#include "core/model/operator_table.h"
#include "core/runtime/plan.h"

namespace litelens {

bool can_run_alone(const Subgraph& graph, const Operator& op) {
  const auto is_plain = [&](int index) {
    if (index == kNone) return true;
    const Tensor& tensor = graph.tensors[index];
    return !tensor.is_variable && type_bits(tensor.type) > 0;
  };
  return category_of(op) != Category::Control && op.subgraphs.empty() &&
         !has_trait(op, Trait::Random) && std::ranges::all_of(op.inputs, is_plain) &&
         std::ranges::all_of(op.outputs, is_plain) && refusal_of(graph, op).empty();
}

class SingleOperator::Host : public KernelHost {
 public:
  Host(const Model& model, const Subgraph& graph, int op, std::stop_token stop)
      : model_(model), graph_(graph), index_(op), stop_(std::move(stop)) {
    std::string refusal;
    entry_ = Registry::instance().find(graph, graph.operators[op], refusal);
    require(entry_ != nullptr, "node {} cannot run: {}", op, refusal);
  }

  Resources& resources() override { return resources_; }
  PreparedWeights& prepared_weights() override { return prepared_weights_; }
  std::vector<Array> run_subgraph(int /*subgraph*/, const std::vector<Array>& /*inputs*/) override {
    fail("it calls a subgraph, so it cannot run alone");
  }
  void check_stop() const override {
    if (stop_.stop_requested()) throw Cancelled();
  }

  std::vector<Array> run(const Inputs& input) {
    const Operator& op = graph_.operators[index_];
    std::vector<Array> given(op.inputs.size());
    std::vector<Array> results;
    results.reserve(op.outputs.size());
    Node node{.graph = &graph_, .op = &op, .host = this};
    for (std::size_t position = 0; position < op.inputs.size(); ++position) {
      const int tensor = op.inputs[position];
      if (input && tensor != kNone) given[position] = input(position);
      const bool is_constant = tensor != kNone && !given[position].has_value();
      node.inputs.push_back(tensor == kNone ? nullptr
                            : is_constant   ? &constant(tensor)
                                            : &given[position]);
      node.constant_inputs.push_back(is_constant);
    }
    for (const int output : op.outputs) {
      const Tensor& tensor = graph_.tensors[output];
      node.outputs.push_back(&results.emplace_back(tensor.type, nullptr, &*tensor.quantization));
    }
    run_kernel(*entry_, kernel_, node, 0, index_);
    return results;
  }

 private:
  Array& constant(int tensor) {
    const auto [entry, added] = constants_.try_emplace(tensor);
    if (added) entry->second = load_constant(model_, graph_, tensor, resources_);
    return entry->second;
  }

  const Model& model_;
  const Subgraph& graph_;
  int index_;
  std::stop_token stop_;
  const KernelEntry* entry_ = nullptr;
  Resources resources_;
  PreparedWeights prepared_weights_;
  std::map<int, Array> constants_;
  std::unique_ptr<Kernel> kernel_;
};

SingleOperator::SingleOperator(const Model& model, const Subgraph& graph, int op,
                               std::stop_token stop)
    : host_(std::make_unique<Host>(model, graph, op, std::move(stop))) {}

SingleOperator::~SingleOperator() = default;

std::vector<Array> SingleOperator::run(const Inputs& input) { return host_->run(input); }

}  // namespace litelens
