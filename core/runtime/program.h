#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "core/model/model.h"

namespace litelens {

struct Refusal {
  int subgraph = 0;
  int op = 0;
  std::string reason;
};

// Why one operator cannot run; empty if it can.
std::string refusal_of(const Subgraph& graph, const Operator& op);

// Every operator that cannot run, in this subgraph and those that it calls. Reads no weights.
std::vector<Refusal> find_refusals(const Model& model, int subgraph);

// Fails with all refusals, grouped, if there are any.
void require_runnable(const Model& model, int subgraph);

// Whether a run can leave something behind for the next: a variable tensor or a resource variable.
bool keeps_state(const Model& model, int subgraph);

// What executors share: kernels chosen, constants folded, lifetimes planned. Immutable.
struct Program;

// Calls require_runnable().
std::shared_ptr<const Program> compile(ModelPtr model, int subgraph,
                                       const std::stop_token& stop = {});

// Roughly what each executor will need for its activations, by the shapes in the file.
std::uint64_t executor_bytes(const Program& program);

// How many samples to give to Executor::run_together(); 1 if this program gains nothing by it.
std::size_t samples_together(const Program& program);

}  // namespace litelens
