#include "core/runtime/loading/rehearsal.h"

#include <algorithm>
#include <array>

#include "core/model/operator_table.h"
#include "core/runtime/loading/earlier_outcomes.h"
#include "core/runtime/loading/node_rules.h"
#include "core/runtime/plan.h"

namespace litelens {
namespace {

using Varies = RehearsedShape::Varies;

// Shapes and short lists of indices are computed. All else stays an outline.
constexpr std::int64_t kMostComputedValues = 256;
constexpr std::int64_t kMostComputedFloats = 8;
constexpr std::size_t kWithheldBytes = 8 * kMostComputedValues + 1;

constexpr std::int64_t kMostValuesOfNode = std::int64_t{1} << 22;

bool is_index_type(Type type) {
  return type == Type::Int32 || type == Type::Int64 || type == Type::Int16 || type == Type::Bool;
}

bool is_part_of_shape_arithmetic(const Array& array) {
  const std::int64_t most = is_index_type(array.type()) ? kMostComputedValues : kMostComputedFloats;
  return array.has_value() && array.size() > 0 && array.size() <= most;
}

class Rehearsal : public KernelHost {
 public:
  Rehearsal(const Model& model, const RehearsalPlan& plan, const Progress& progress)
      : model_(model), plan_(plan), progress_(progress) {}

  RehearsedShapes run_alone(int subgraph) && {
    rehearse_subgraph(subgraph, given_inputs(subgraph));
    return std::move(shapes_);
  }

  void run() && {
    queued_.resize(model_.subgraphs.size());
    std::vector<bool> called(model_.subgraphs.size());
    for (const Subgraph& graph : model_.subgraphs) {
      for (const Operator& op : graph.operators) {
        for (const int callee : op.subgraphs) called[callee] = true;
      }
    }
    for (int subgraph = 0; subgraph < std::ssize(called); ++subgraph) {
      if (subgraph == 0 || !called[subgraph]) queue(subgraph, given_inputs(subgraph));
    }
    for (std::size_t next = 0; next != queue_.size();) {
      const auto [subgraph, inputs] = std::move(queue_[next++]);
      rehearse_subgraph(subgraph, inputs);
    }
  }

  Resources& resources() override { return resources_; }
  PreparedWeights& prepared_weights() override { return prepared_weights_; }
  std::vector<Array> run_subgraph(int /*subgraph*/, const std::vector<Array>& /*inputs*/) override {
    throw NoValues();
  }
  void check_stop() const override { progress_.check(); }

 private:
  void queue(int subgraph, RehearsedShapes inputs) {
    queued_[subgraph] = true;
    queue_.emplace_back(subgraph, std::move(inputs));
  }

  RehearsedShapes given_inputs(int subgraph) const {
    const Subgraph& graph = model_.subgraphs[subgraph];
    RehearsedShapes inputs;
    for (const int index : graph.inputs) {
      const Tensor& tensor = graph.tensors[index];
      RehearsedShape input{tensor.shape};
      const Shape& signature = tensor.display_shape();
      for (std::size_t axis = 0; axis < std::min(signature.size(), input.shape.size()); ++axis) {
        if (signature[axis] >= 0) continue;
        input.varies = axis == 0 && signature.size() > 1 ? Varies::WithBatch : Varies::WithSizes;
        if (plan_.open_size != 0) input.shape[axis] = plan_.open_size;
      }
      // An input of unknown rank is stored as a scalar.
      if (!states_shape(tensor)) input.varies = Varies::WithRank;
      inputs.emplace_back(std::move(input));
    }
    return inputs;
  }

  void rehearse_subgraph(int subgraph, const RehearsedShapes& inputs) {
    subgraph_ = subgraph;
    graph_ = &model_.subgraphs[subgraph];
    values_.clear();
    earlier_ = {};
    shapes_.assign(graph_->tensors.size(), {});
    for (std::size_t index = 0; index < shapes_.size(); ++index) {
      const Tensor& tensor = graph_->tensors[index];
      if (tensor.producer == kNone) shapes_[index] = RehearsedShape{tensor.shape};
    }
    is_fed_.assign(shapes_.size(), false);
    for (std::size_t i = 0; i < graph_->inputs.size(); ++i) {
      is_fed_[graph_->inputs[i]] = true;
      shapes_[graph_->inputs[i]] = i < inputs.size() ? inputs[i] : Shared<RehearsedShape>();
    }
    for (int op = 0; op < std::ssize(graph_->operators); ++op) {
      progress_.check();
      rehearse_node(op);
    }
  }

  void rehearse_node(int index) {
    const Operator& op = graph_->operators[index];
    Varies varies = Varies::Never;
    bool has_shapes = true;
    for (const int input : op.inputs) {
      if (input == kNone) continue;
      const auto& known = shapes_[input];
      has_shapes = has_shapes && known && element_count(known->shape);
      if (known) varies = std::max(varies, known->varies);
    }
    for (const int output : op.outputs) {
      values_.erase(output);
      shapes_[output].reset();
    }
    if (hands_on_operands(op) && !queued_.empty()) queue_callees(op);
    const bool admitted =
        plan_.admits ? plan_.admits(subgraph_, index) : !has_faulty_parts(*graph_, op);
    if (admitted && has_shapes && !op.is_flex() && afford(index) &&
        !show_to_kernel(index, varies)) {
      return;
    }
    // What the kernel does not tell is taken from the file, if its converter knew it for sure.
    for (const int output : op.outputs) {
      const Tensor& tensor = graph_->tensors[output];
      if (!shapes_[output] && tensor.has_rank && !tensor.shape.empty() && !tensor.is_dynamic()) {
        shapes_[output] = RehearsedShape{tensor.shape, varies};
      }
    }
  }

  void queue_callees(const Operator& op) {
    for (const int callee : op.subgraphs) {
      if (queued_[callee]) continue;
      RehearsedShapes arguments;
      for (const int input : call_arguments(op)) {
        arguments.push_back(input == kNone ? Shared<RehearsedShape>() : shapes_[input]);
      }
      queue(callee, std::move(arguments));
    }
  }

  bool holds_readable_values(const Operator& op, std::size_t position) const {
    const Tensor& tensor = graph_->tensors[op.inputs[position]];
    if (!tensor.is_constant() || tensor.is_variable || tensor.sparsity ||
        tensor.producer != kNone || is_fed_[op.inputs[position]] || type_bits(tensor.type) < 8) {
      return false;
    }
    const OperatorFacts facts = facts_of(op);
    const int port = static_cast<int>(position);
    if (facts.weights.contains(port) || facts.bias.contains(port)) return false;
    const std::int64_t count = element_count(tensor.shape).value_or(0);
    return count <= kMostComputedValues ||
           (is_index_type(tensor.type) && !facts.data.contains(port) && count < kMostValuesOfNode);
  }

  // Charges the most that the kernel's checks can read or set up.
  bool afford(int index) {
    const Operator& op = graph_->operators[index];
    if (values_left_ < 0) return false;
    std::int64_t cost = 0;
    for (std::size_t position = 0; position < op.inputs.size(); ++position) {
      if (op.inputs[position] == kNone) continue;
      const Tensor& tensor = graph_->tensors[op.inputs[position]];
      cost += std::ssize(tensor.quantization->scales);
      if (holds_readable_values(op, position)) cost += element_count(tensor.shape).value_or(0);
      if (tensor.is_quantized() && facts_of(op).weights.contains(static_cast<int>(position))) {
        for (const std::int64_t size : shapes_[op.inputs[position]]->shape) {
          cost += std::min(size, kMostValuesRead);
        }
      }
    }
    values_left_ -= cost < 4 * kMostValuesOfNode ? cost : kMostValuesRead + 1;
    if (values_left_ < 0 && plan_.on_limit) plan_.on_limit(subgraph_, index);
    return values_left_ >= 0;
  }

  Array operand(const Operator& op, std::size_t position) {
    const int index = op.inputs[position];
    const Tensor& tensor = graph_->tensors[index];
    Array array(tensor.type, no_memory_, &*tensor.quantization);
    if (const auto computed = values_.find(index); computed != values_.end()) {
      array.share(computed->second);
    } else if (element_count(shapes_[index]->shape) == 0 &&
               facts_of(op).sizes.contains(static_cast<int>(position))) {
      alignas(16) static constexpr std::array<std::byte, kArrayPadding> kNothing{};
      array.share(Array::view(tensor.type, shapes_[index]->shape, kNothing.data()));
    } else if (holds_readable_values(op, position)) {
      array.share(load_constant(model_, *graph_, index, resources_));
    } else {
      array.announce(shapes_[index]->shape);
    }
    return array;
  }

  static bool computes(const Node& node) {
    const Category category = category_of(*node.op);
    if (has_trait(*node.op, Trait::ReadsShape)) return true;
    return !has_trait(*node.op, Trait::Random) && node.op->code != Op::RFFT2D &&
           (category == Category::Shape || category == Category::Movement ||
            category == Category::Arithmetic || category == Category::Quantization) &&
           std::ranges::all_of(node.inputs, [](const Array* input) {
             return input != nullptr && is_part_of_shape_arithmetic(*input);
           });
  }

  // False if the kernel fails.
  bool show_to_kernel(int index, Varies varies) {
    const Operator& op = graph_->operators[index];
    const bool may_repeat =
        std::ranges::none_of(op.inputs, [&](int input) { return values_.contains(input); });
    const auto* earlier = may_repeat ? earlier_.find(*graph_, op, shapes_) : nullptr;
    if (earlier != nullptr && plan_.skips_like && plan_.skips_like(subgraph_, earlier->op)) {
      for (std::size_t i = 0; i < op.outputs.size(); ++i)
        shapes_[op.outputs[i]] = earlier->shapes[i];
      return true;
    }
    std::vector<Array> arrays;
    arrays.reserve(op.inputs.size() + op.outputs.size());
    Node node{.graph = graph_, .op = &op, .host = this};
    for (std::size_t position = 0; position < op.inputs.size(); ++position) {
      const int input = op.inputs[position];
      node.inputs.push_back(input == kNone ? nullptr : &arrays.emplace_back(operand(op, position)));
      node.constant_inputs.push_back(input != kNone && !graph_->tensors[input].is_variable);
    }
    const bool is_computed = computes(node);
    const auto& pool = is_computed ? little_memory_ : no_memory_;
    for (const int output : op.outputs) {
      const Tensor& tensor = graph_->tensors[output];
      node.outputs.push_back(&arrays.emplace_back(tensor.type, pool, &*tensor.quantization));
    }
    RehearsedNode result{subgraph_, index, node, {}, varies};
    bool finished = false;
    if (earlier != nullptr) {
      for (std::size_t i = 0; i < op.outputs.size(); ++i) {
        if (const auto& known = earlier->shapes[i]) node.outputs[i]->announce(known->shape);
      }
    } else {
      finished = run_checks(node, result.failure);
      if (may_repeat && !is_computed && result.failure.empty())
        earlier_.record(index, node, varies);
    }
    for (std::size_t i = 0; i < op.outputs.size() && result.failure.empty(); ++i) {
      const Array& output = *node.outputs[i];
      if (!output.has_value() && !output.is_outline()) continue;
      shapes_[op.outputs[i]] = RehearsedShape{output.shape(), varies};
      if (finished && is_part_of_shape_arithmetic(output)) values_[op.outputs[i]] = output;
    }
    if (plan_.on_node) plan_.on_node(result);
    return result.failure.empty();
  }

  // Whether the kernel got to its end.
  static bool run_checks(Node& node, std::string& failure) {
    // These work on state or subgraphs, which a rehearsal does not have.
    if (category_of(*node.op) == Category::Control || !node.op->subgraphs.empty()) return false;
    std::string refusal;
    const KernelEntry* entry = Registry::instance().find(*node.graph, *node.op, refusal);
    if (entry == nullptr) return false;
    try {
      entry->make(node)->run(node);
      return true;
    } catch (const NoValues&) {
      return false;
    } catch (const Error& error) {
      failure = error.what();
      return false;
    }
  }

  const Model& model_;
  const RehearsalPlan& plan_;
  const Progress& progress_;
  std::vector<std::pair<int, RehearsedShapes>> queue_;
  std::vector<bool> queued_;
  std::int64_t values_left_ = kMostValuesRead;

  std::shared_ptr<BufferPool> no_memory_ = make_rehearsal_pool(0);
  std::shared_ptr<BufferPool> little_memory_ = make_rehearsal_pool(kWithheldBytes);
  Resources resources_;
  PreparedWeights prepared_weights_;

  // Of the subgraph at hand.
  int subgraph_ = 0;
  const Subgraph* graph_ = nullptr;
  RehearsedShapes shapes_;
  std::vector<bool> is_fed_;
  std::map<int, Array> values_;
  EarlierOutcomes earlier_;
};

}  // namespace

bool has_faulty_parts(const Subgraph& graph, const Operator& op) {
  const auto is_faulty = [&](int index) {
    if (index == kNone) return false;
    const Tensor& tensor = graph.tensors[index];
    return tensor.blocking_fault() != nullptr ||
           tensor.quantization->kind == Quantization::Kind::Unusable;
  };
  return !op.faults.empty() || std::ranges::any_of(op.inputs, is_faulty) ||
         std::ranges::any_of(op.outputs, is_faulty) ||
         std::ranges::any_of(op.intermediates, is_faulty);
}

void rehearse(const Model& model, const RehearsalPlan& plan, const Progress& progress) {
  Rehearsal(model, plan, progress).run();
}

RehearsedShapes rehearse_alone(const Model& model, int subgraph, std::int64_t open_size) {
  const RehearsalPlan plan{.open_size = open_size, .skips_like = [](int, int) { return true; }};
  return Rehearsal(model, plan, {}).run_alone(subgraph);
}

}  // namespace litelens
