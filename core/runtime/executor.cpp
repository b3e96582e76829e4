#include "core/runtime/executor.h"

#include <algorithm>

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/runtime/plan.h"

namespace litelens {

class Executor::Machine : public KernelHost {
 public:
  // One subgraph's arrays and kernels. Subgraphs never call themselves, so one each is enough.
  struct Frame {
    int subgraph = 0;
    const Subgraph* graph = nullptr;
    const SubgraphPlan* plan = nullptr;
    std::vector<Array> arrays;
    std::vector<Node> nodes;  // One per step.
    std::vector<std::unique_ptr<Kernel>> kernels;
    std::vector<int> variables;
  };

  explicit Machine(std::shared_ptr<const Program> program) : program_(std::move(program)) {
    for (const auto& [index, plan] : program_->subgraphs) build_frame(index, plan);
    reset_state();
  }

  Frame& entry() { return frames_.at(program_->entry); }
  Resources& resources() override { return resources_; }

  void check_stop() const override {
    if (stop_.stop_requested()) throw Cancelled();
  }

  void run(Observer* observer, const std::stop_token& stop, std::uint64_t seed) {
    stop_ = stop;
    resources_.seed = seed;
    calls_ = 0;
    Frame& frame = entry();
    const std::vector<int>& inputs = frame.graph->inputs;
    for (auto input = inputs.begin(); input != inputs.end(); ++input) {
      require(frame.arrays[*input].has_value(), "input {} was not filled", input - inputs.begin());
      const bool repeated = std::find(inputs.begin(), input, *input) != input;
      if (observer != nullptr && !repeated) observer->on_tensor(*input, frame.arrays[*input]);
    }
    run_steps(frame, observer);
  }

  std::vector<Array> run_subgraph(int subgraph, const std::vector<Array>& inputs) override {
    // Counted over the whole run, so that nested loops cannot multiply the limit.
    if (++calls_ > 2 * limits::kWhileIterations + 1) {
      fail("its loops pass the limit of {} iterations for one sample",
           with_commas(limits::kWhileIterations));
    }
    check_stop();
    Frame& frame = frames_.at(subgraph);
    require(inputs.size() == frame.graph->inputs.size(),
            "it passes {} inputs to a subgraph that takes {}", inputs.size(),
            frame.graph->inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i)
      frame.arrays[frame.graph->inputs[i]].share(inputs[i]);
    run_steps(frame, nullptr);
    std::vector<Array> results;
    results.reserve(frame.graph->outputs.size());
    for (const int output : frame.graph->outputs) {
      require(frame.arrays[output].has_value(),
              "nothing in subgraph {} writes its output, tensor {}", subgraph, output);
      results.push_back(frame.arrays[output]);
    }
    return results;
  }

  void reset_state() {
    resources_.variable_ids.clear();
    resources_.variables.clear();
    resources_.tables.clear();
    resources_.initialized_subgraphs.clear();
    for (auto& [index, frame] : frames_) {
      for (const int variable : frame.variables) {
        reset_variable(frame.graph->tensors[variable], frame.arrays[variable]);
      }
    }
  }

 private:
  void build_frame(int subgraph, const SubgraphPlan& plan) {
    Frame& frame = frames_[subgraph];
    const Subgraph& graph = program_->model->subgraphs[subgraph];
    frame = {.subgraph = subgraph, .graph = &graph, .plan = &plan};
    for (const Tensor& tensor : graph.tensors) {
      if (tensor.is_variable && !tensor.consumers.empty()) {
        frame.variables.push_back(static_cast<int>(frame.arrays.size()));
      }
      frame.arrays.emplace_back(tensor.type, pool_, &tensor.quantization);
    }
    for (const auto& [tensor, constant] : plan.constants) frame.arrays[tensor] = constant;
    for (const Step& step : plan.steps) {
      const Operator& op = graph.operators[step.op];
      Node& node = frame.nodes.emplace_back(Node{.graph = &graph, .op = &op, .host = this});
      for (const int input : op.inputs) {
        node.inputs.push_back(input == kNone ? nullptr : &frame.arrays[input]);
        node.constant_inputs.push_back(plan.constants.contains(input));
      }
      for (const int output : op.outputs) node.outputs.push_back(&frame.arrays[output]);
    }
    frame.kernels.resize(plan.steps.size());
  }

  // The runtime starts int8 state at its zero point, and all other state at 0.
  static void reset_variable(const Tensor& tensor, Array& array) {
    const auto& zero_points = tensor.quantization.zero_points;
    const std::int64_t fill =
        tensor.type == Type::Int8 && !zero_points.empty() ? zero_points[0] : 0;
    std::ranges::fill(array.allocate_bytes(tensor.shape), static_cast<std::byte>(fill));
  }

  void run_steps(Frame& frame, Observer* observer) {
    using Clock = std::chrono::steady_clock;
    for (std::size_t i = 0; i < frame.nodes.size(); ++i) {
      check_stop();
      const Step& step = frame.plan->steps[i];
      Node& node = frame.nodes[i];
      const auto start = observer != nullptr ? Clock::now() : Clock::time_point();
      run_kernel(*step.kernel, frame.kernels[i], node, frame.subgraph, step.op);
      if (observer != nullptr) {
        observer->on_operator(step.op, Clock::now() - start);
        for (const int output : node.op->outputs) observer->on_tensor(output, frame.arrays[output]);
      }
      for (const int done : step.last_uses) frame.arrays[done].clear();
    }
  }

  std::shared_ptr<const Program> program_;
  std::shared_ptr<BufferPool> pool_ = make_buffer_pool();
  Resources resources_;
  std::map<int, Frame> frames_;
  std::stop_token stop_;
  std::int64_t calls_ = 0;
};

Executor::Executor(std::shared_ptr<const Program> program)
    : machine_(std::make_unique<Machine>(std::move(program))) {}

Executor::~Executor() = default;

Array& Executor::input(std::size_t position) {
  Machine::Frame& frame = machine_->entry();
  return frame.arrays[frame.graph->inputs.at(position)];
}

void Executor::run(Observer* observer, const std::stop_token& stop, std::uint64_t seed) {
  machine_->run(observer, stop, seed);
}

const Array& Executor::output(std::size_t position) const {
  const Machine::Frame& frame = machine_->entry();
  return frame.arrays[frame.graph->outputs.at(position)];
}

void Executor::reset_state() { machine_->reset_state(); }

StringHandle Executor::intern(std::string_view text) { return machine_->resources().intern(text); }

}  // namespace litelens
