#include <hwy/targets.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <set>

#include "core/base/text.h"
#include "core/kernels/product/dense_kernel.h"
#include "core/model/capabilities.h"
#include "core/model/operator_table.h"
#include "core/runtime/plan.h"

namespace litelens {
namespace {

// Lets one machine show the speed of another. Every set better than AVX2 has a lower bit.
void limit_instruction_sets() {
  if (std::getenv("LITELENS_NO_AVX512") != nullptr) hwy::DisableTargets(HWY_AVX2 - 1);
}

class FoldingHost : public KernelHost {
 public:
  FoldingHost(Resources& resources, const std::stop_token& stop)
      : resources_(resources), stop_(stop) {}

  Resources& resources() override { return resources_; }
  PreparedWeights& prepared_weights() override { return prepared_weights_; }
  std::vector<Array> run_subgraph(int /*subgraph*/, const std::vector<Array>& /*inputs*/) override {
    fail("it calls a subgraph, which this operator cannot do");
  }
  void check_stop() const override {
    if (stop_.stop_requested()) throw Cancelled();
  }

 private:
  Resources& resources_;
  PreparedWeights prepared_weights_;
  const std::stop_token& stop_;
};

bool can_fold(const Operator& op, const SubgraphPlan& plan) {
  return !has_trait(op, Trait::Random) && !op.is_custom() && category_of(op) != Category::Control &&
         std::ranges::all_of(op.inputs, [&](int input) {
           return input == kNone || plan.constants.contains(input);
         });
}

void fold(const Subgraph& graph, int subgraph, const Step& step, KernelHost& host,
          SubgraphPlan& plan) {
  const Operator& op = graph.operators[step.op];
  Node node{.graph = &graph, .op = &op, .host = &host};
  for (const int input : op.inputs) {
    node.inputs.push_back(input == kNone ? nullptr : &plan.constants.at(input));
    node.constant_inputs.push_back(true);
  }
  for (const int output : op.outputs) {
    const Tensor& tensor = graph.tensors[output];
    node.outputs.push_back(
        &(plan.constants[output] = Array(tensor.type, nullptr, &*tensor.quantization)));
  }
  std::unique_ptr<Kernel> kernel;
  run_kernel(*step.kernel, kernel, node, subgraph, step.op);
}

void plan_lifetimes(const Subgraph& graph, SubgraphPlan& plan) {
  std::vector<bool> needed(graph.tensors.size());
  for (const int output : graph.outputs) needed[output] = true;
  for (auto step = plan.steps.rbegin(); step != plan.steps.rend(); ++step) {
    const Operator& op = graph.operators[step->op];
    for (const auto* list : {&op.inputs, &op.outputs}) {
      for (const int index : *list) {
        if (index == kNone || needed[index]) continue;
        needed[index] = true;
        if (!plan.constants.contains(index) && !graph.tensors[index].is_variable) {
          step->last_uses.push_back(index);
        }
      }
    }
  }
  std::erase_if(plan.constants, [&](const auto& entry) { return !needed[entry.first]; });
}

// Calls `visit(step, bytes)` with the activations that are alive once each step has run.
template <typename Visit>
void visit_live_bytes(const Subgraph& graph, const SubgraphPlan& plan, const Visit& visit) {
  std::uint64_t live = 0;
  for (const int input : graph.inputs) live += graph.tensors[input].bytes();
  for (std::size_t i = 0; i < plan.steps.size(); ++i) {
    for (const int output : graph.operators[plan.steps[i].op].outputs) {
      live += graph.tensors[output].bytes();
    }
    visit(i, live);
    for (const int done : plan.steps[i].last_uses) live -= graph.tensors[done].bytes();
  }
}

// A sample that waits loses its activations from the cache, so the weights must be worth more.
void plan_meetings(const Subgraph& graph, SubgraphPlan& plan) {
  constexpr std::uint64_t kLeastWeights = 256 * 1024;
  visit_live_bytes(graph, plan, [&](std::size_t step, std::uint64_t live) {
    const Operator& op = graph.operators[plan.steps[step].op];
    const std::uint64_t weights = weights_read_in_place(graph, op);
    if (weights >= std::max(kLeastWeights, 2 * live) && plan.constants.contains(op.input(1))) {
      plan.meetings.push_back(step);
    }
  });
}

SubgraphPlan plan_subgraph(const Model& model, int subgraph, KernelHost& host) {
  const Subgraph& graph = model.subgraphs[subgraph];
  const std::set<int> inputs(graph.inputs.begin(), graph.inputs.end());
  const std::set<int> outputs(graph.outputs.begin(), graph.outputs.end());
  SubgraphPlan plan;
  for (int index = 0; index < std::ssize(graph.tensors); ++index) {
    const Tensor& tensor = graph.tensors[index];
    const bool stored = tensor.is_constant() || tensor.sparsity || element_count(tensor.shape) == 0;
    const bool used = !tensor.consumers.empty() || outputs.contains(index);
    if (stored && used && tensor.producer == kNone && !tensor.is_variable &&
        !inputs.contains(index)) {
      host.check_stop();
      plan.constants[index] = load_constant(model, graph, index, host.resources());
    }
  }
  for (int index = 0; index < std::ssize(graph.operators); ++index) {
    host.check_stop();
    std::string refusal;
    Step step{index, Registry::instance().find(graph, graph.operators[index], refusal)};
    if (can_fold(graph.operators[index], plan)) {
      fold(graph, subgraph, step, host, plan);
    } else {
      plan.steps.push_back(std::move(step));
    }
  }
  plan_lifetimes(graph, plan);
  plan_meetings(graph, plan);
  return plan;
}

}  // namespace

void run_kernel(const KernelEntry& entry, std::unique_ptr<Kernel>& kernel, Node& node, int subgraph,
                int op) {
  try {
    if (!kernel) kernel = entry.make(node);
    kernel->run(node);
    for (const Array* output : node.outputs) {
      require(output->has_value(), "it has more outputs than this operator produces");
    }
  } catch (const Error& error) {
    fail("node {} ({}){}: {}", op, printable(node.op->name),
         subgraph == 0 ? "" : fmt::format(" of subgraph {}", subgraph), error.what());
  }
}

bool try_kernel_together(const KernelEntry& entry, std::unique_ptr<Kernel>& kernel,
                         std::span<Node* const> nodes) {
  if (nodes.empty()) return false;
  try {
    if (!kernel) kernel = entry.make(*nodes[0]);
    kernel->run_together(nodes);
    return true;
  } catch (const Error&) {
    return false;
  }
}

std::shared_ptr<const Program> compile(ModelPtr model, int subgraph, const std::stop_token& stop) {
  static std::once_flag limited;
  std::call_once(limited, limit_instruction_sets);
  require_capability(*model, Capability::Run);
  require_runnable(*model, subgraph);
  auto program = std::make_shared<Program>();
  program->model = std::move(model);
  program->entry = subgraph;
  FoldingHost host(program->constant_resources, stop);
  try {
    for (const int index : reachable_subgraphs(*program->model, subgraph)) {
      program->subgraphs[index] = plan_subgraph(*program->model, index, host);
    }
  } catch (const Error& error) {
    fail("{}: {}", program->model->source.label(), error.what());
  }
  return program;
}

bool keeps_state(const Model& model, int subgraph) {
  return std::ranges::any_of(reachable_subgraphs(model, subgraph), [&](int index) {
    const auto is_state = [](const Tensor& tensor) {
      return (tensor.is_variable || tensor.type == Type::Resource) && !tensor.consumers.empty();
    };
    return std::ranges::any_of(model.subgraphs[index].tensors, is_state);
  });
}

std::uint64_t executor_bytes(const Program& program) {
  std::uint64_t total = 0;
  for (const auto& [index, plan] : program.subgraphs) {
    const Subgraph& graph = program.model->subgraphs[index];
    std::uint64_t peak = 0;
    visit_live_bytes(graph, plan, [&](std::size_t /*step*/, std::uint64_t live) {
      peak = std::max(peak, live);
    });
    total += 3 * peak;  // The pool keeps up to twice the peak idle.
  }
  return total;
}

std::size_t samples_together(const Program& program) {
  // Each waiting sample has an array for every tensor, and may hold large ones.
  const bool small = program.model->subgraphs[program.entry].tensors.size() < 10'000 &&
                     executor_bytes(program) < std::uint64_t{128} << 20;
  return small && !program.subgraphs.at(program.entry).meetings.empty() ? 4 : 1;
}

}  // namespace litelens
