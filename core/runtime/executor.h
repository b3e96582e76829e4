#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <stop_token>

#include "core/base/error.h"
#include "core/kernels/array.h"
#include "core/runtime/program.h"

namespace litelens {

// Sees the entry subgraph run. Operators that were folded into constants are not reported.
class Observer {
 public:
  virtual ~Observer() = default;

  // Each graph input, then each operator's outputs right after it, before their memory is reused.
  // An observer may allocate() the array anew, and later operators then see its values.
  virtual void on_tensor(int tensor, Array& value) = 0;

  // The time that the operator itself took.
  virtual void on_operator(int /*op*/, std::chrono::nanoseconds /*elapsed*/) {}
};

// Runs a program on the calling thread. Make one per thread.
class Executor {
 public:
  // It draws on the same buffers as `neighbour`, if there is one.
  explicit Executor(std::shared_ptr<const Program> program, const Executor* neighbour = nullptr);
  ~Executor();

  // Allocate and fill each before every run, in any shape that the operators accept.
  Array& input(std::size_t position);

  // Fails with the operator and the cause; throws Cancelled on a stop. `seed` feeds the random
  // operators: pass the sample's number.
  void run(Observer* observer = nullptr, const std::stop_token& stop = {}, std::uint64_t seed = 0);

  struct Turn {
    Executor* executor = nullptr;
    Observer* observer = nullptr;
    std::uint64_t seed = 0;
  };
  struct Failure {
    std::size_t turn;
    Error error;
  };

  // Gives the same results as run() on each of these executors of one program in turn, up to the
  // first that fails. But they wait for each other at layers whose cost is reading the weights.
  static std::optional<Failure> run_together(std::span<const Turn> turns,
                                             const std::stop_token& stop);

  // Valid until the next run.
  const Array& output(std::size_t position) const;

  // Variable tensors, resource variables and tables return to their first state.
  void reset_state();

  // For filling a string input.
  StringHandle intern(std::string_view text);

 private:
  class Machine;
  std::unique_ptr<Machine> machine_;
};

}  // namespace litelens
