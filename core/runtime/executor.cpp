#include "core/runtime/executor.h"

#include <algorithm>

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/runtime/plan.h"

namespace litelens {

using StepClock = std::chrono::steady_clock;

class Executor::Machine : public KernelHost {
 public:
  // One subgraph's arrays and kernels. Subgraphs never call themselves, so one each is enough.
  struct Frame {
    int subgraph = 0;
    const Subgraph* graph = nullptr;
    const SubgraphPlan* plan = nullptr;
    std::vector<Array> arrays;
    std::vector<std::unique_ptr<Kernel>> kernels;  // One per step.
    Node node;                                     // Of the step that is running.
    std::vector<int> variables;
    std::vector<bool> is_constant;
  };

  Machine(std::shared_ptr<const Program> program, const Machine* neighbour)
      : program_(std::move(program)),
        pool_(neighbour != nullptr ? neighbour->pool_ : make_buffer_pool()) {
    for (const auto& [index, plan] : program_->subgraphs) build_frame(index, plan);
    reset_state();
  }

  Frame& entry() { return frames_.at(program_->entry); }
  Resources& resources() override { return resources_; }
  PreparedWeights& prepared_weights() override { return program_->prepared_weights; }

  void check_stop() const override {
    if (stop_.stop_requested()) throw Cancelled();
  }

  void begin(Observer* observer, const std::stop_token& stop, std::uint64_t seed) {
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
  }

  void run_steps(Frame& frame, std::size_t first, std::size_t end, Observer* observer) {
    for (std::size_t i = first; i < end; ++i) {
      check_stop();
      const Step& step = frame.plan->steps[i];
      const auto start = observer != nullptr ? StepClock::now() : StepClock::time_point();
      run_kernel(*step.kernel, frame.kernels[i], node_of(frame, step), frame.subgraph, step.op);
      if (observer != nullptr) observer->on_operator(step.op, StepClock::now() - start);
      finish_step(frame, step, observer);
    }
  }

  static Node& node_of(Frame& frame, const Step& step) {
    Node& node = frame.node;
    node.op = &frame.graph->operators[step.op];
    node.inputs.clear();
    node.constant_inputs.clear();
    node.outputs.clear();
    for (const int input : node.op->inputs) {
      node.inputs.push_back(input == kNone ? nullptr : &frame.arrays[input]);
      node.constant_inputs.push_back(input != kNone && frame.is_constant[input]);
    }
    for (const int output : node.op->outputs) node.outputs.push_back(&frame.arrays[output]);
    return node;
  }

  static void finish_step(Frame& frame, const Step& step, Observer* observer) {
    if (observer != nullptr) {
      for (const int output : frame.node.op->outputs) {
        observer->on_tensor(output, frame.arrays[output]);
      }
    }
    for (const int done : step.last_uses) frame.arrays[done].clear();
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
    run_steps(frame, 0, frame.plan->steps.size(), nullptr);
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
    frame.node = {.graph = &graph, .host = this};
    frame.is_constant.resize(graph.tensors.size());
    frame.arrays.reserve(graph.tensors.size());
    for (const Tensor& tensor : graph.tensors) {
      if (tensor.is_variable && !tensor.consumers.empty()) {
        frame.variables.push_back(static_cast<int>(frame.arrays.size()));
      }
      frame.arrays.emplace_back(tensor.type, pool_, &*tensor.quantization);
    }
    for (const auto& [tensor, constant] : plan.constants) {
      frame.arrays[tensor] = constant;
      frame.is_constant[tensor] = true;
    }
    frame.kernels.resize(plan.steps.size());
  }

  // The runtime starts int8 state at its zero point, and all other state at 0.
  static void reset_variable(const Tensor& tensor, Array& array) {
    const auto& zero_points = tensor.quantization->zero_points;
    const std::int64_t fill =
        tensor.type == Type::Int8 && !zero_points.empty() ? zero_points[0] : 0;
    std::ranges::fill(array.allocate_bytes(tensor.shape), static_cast<std::byte>(fill));
  }

  std::shared_ptr<const Program> program_;
  std::shared_ptr<BufferPool> pool_;
  Resources resources_;
  std::map<int, Frame> frames_;
  std::stop_token stop_;
  std::int64_t calls_ = 0;
};

Executor::Executor(std::shared_ptr<const Program> program, const Executor* neighbour)
    : machine_(std::make_unique<Machine>(
          std::move(program), neighbour != nullptr ? neighbour->machine_.get() : nullptr)) {}

Executor::~Executor() = default;

Array& Executor::input(std::size_t position) {
  Machine::Frame& frame = machine_->entry();
  return frame.arrays[frame.graph->inputs.at(position)];
}

void Executor::run(Observer* observer, const std::stop_token& stop, std::uint64_t seed) {
  Machine::Frame& frame = machine_->entry();
  machine_->begin(observer, stop, seed);
  machine_->run_steps(frame, 0, frame.plan->steps.size(), observer);
}

std::optional<Executor::Failure> Executor::run_together(std::span<const Turn> turns,
                                                        const std::stop_token& stop) {
  Machine::Frame& lead = turns[0].executor->machine_->entry();
  const std::vector<Step>& steps = lead.plan->steps;
  std::optional<Failure> failure;
  bool begun = false;
  std::size_t next = 0;
  std::optional<StepClock::duration> shared_time;  // Of step `next`, if all have run it already.
  const auto advance = [&](const Turn& turn, std::size_t end) {
    Machine& machine = *turn.executor->machine_;
    if (shared_time) {
      if (turn.observer != nullptr) turn.observer->on_operator(steps[next].op, *shared_time);
      Machine::finish_step(machine.entry(), steps[next], turn.observer);
    } else if (!begun) {
      machine.begin(turn.observer, stop, turn.seed);
    }
    machine.run_steps(machine.entry(), next + (shared_time ? 1 : 0), end, turn.observer);
  };
  const auto advance_all = [&](std::size_t end) {
    for (std::size_t turn = 0; turn < turns.size(); ++turn) {
      try {
        advance(turns[turn], end);
      } catch (const Error& error) {
        failure = {turn, error};
        turns = turns.first(turn);
      }
    }
    next = end;
    begun = true;
    shared_time.reset();
  };
  for (const std::size_t meeting : lead.plan->meetings) {
    if (turns.size() < 2) break;
    advance_all(meeting);
    std::vector<Node*> nodes;
    for (const Turn& turn : turns) {
      nodes.push_back(&Machine::node_of(turn.executor->machine_->entry(), steps[meeting]));
    }
    const auto start = StepClock::now();
    if (try_kernel_together(*steps[meeting].kernel, lead.kernels[meeting], nodes)) {
      shared_time = (StepClock::now() - start) / nodes.size();
    }
  }
  advance_all(steps.size());
  return failure;
}

const Array& Executor::output(std::size_t position) const {
  const Machine::Frame& frame = machine_->entry();
  return frame.arrays[frame.graph->outputs.at(position)];
}

void Executor::reset_state() { machine_->reset_state(); }

StringHandle Executor::intern(std::string_view text) { return machine_->resources().intern(text); }

}  // namespace litelens
