#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "core/base/error.h"
#include "core/kernels/array.h"
#include "core/kernels/prepared_weights.h"
#include "core/model/model.h"

namespace litelens {

// State that an executor's subgraphs share. All but the strings is dropped when state is reset.
struct Resources {
  std::map<std::string, std::int32_t> variable_ids;
  std::map<std::int32_t, Array> variables;
  std::map<std::int32_t, std::shared_ptr<Array::Object>> tables;
  std::set<int> initialized_subgraphs;
  std::set<std::string, std::less<>> strings;

  // Differs from sample to sample but not between passes or threads: for random operators.
  std::uint64_t seed = 0;

  StringHandle intern(std::string_view text) { return &*strings.emplace(text).first; }
};

// What a kernel may ask of the executor.
class KernelHost {
 public:
  virtual ~KernelHost() = default;
  virtual Resources& resources() = 0;
  virtual PreparedWeights& prepared_weights() = 0;
  virtual std::vector<Array> run_subgraph(int subgraph, const std::vector<Array>& inputs) = 0;

  // Throws Cancelled. For loops that can run for seconds.
  virtual void check_stop() const = 0;
};

// One operator with its arrays. Nothing about them is checked beforehand: a kernel verifies every
// rank, size and index that it relies on, and fails with the cause. The executor adds the place.
// It does so before it allocates a result or reads an activation, where a rehearsal ends.
struct Node {
  const Subgraph* graph = nullptr;
  const Operator* op = nullptr;
  KernelHost* host = nullptr;
  std::vector<Array*> inputs;  // Null where an optional input is left out.
  std::vector<Array*> outputs;
  std::vector<bool> constant_inputs;

  const Value& option(std::string_view name) const { return op->options[name]; }
  bool has_input(std::size_t i) const { return i < inputs.size() && inputs[i] != nullptr; }

  // Whether the input is the same on every run, so that it may be packed once.
  bool is_constant(std::size_t i) const { return has_input(i) && constant_inputs[i]; }

  // Whether the weights at `i` and the bias after them, if any, are.
  bool has_constant_weights(std::size_t i = 1) const {
    return is_constant(i) && (!has_input(i + 1) || is_constant(i + 1));
  }

  // T(source). If that is `constant`, it is made once and shared with other executors.
  template <typename T, typename Source>
  std::shared_ptr<const T> prepared(bool constant, const Source& source,
                                    std::int64_t variant = 0) const {
    return constant ? host->prepared_weights().get<T>(*op, variant, source)
                    : std::make_shared<const T>(source);
  }

  // These fail if there is no such input or output.
  const Array& input(std::size_t i) const;
  Array& output(std::size_t i = 0) const;

  // A variable input, to be replaced by allocate() or share(); copy the Array first to keep the
  // old value. It starts as zeros, or as the zero point if quantized.
  Array& state(std::size_t i) const;
};

// Made on an operator's first run, when its inputs have values, once per executor. Shapes may
// differ from run to run; run() allocates the outputs.
class Kernel {
 public:
  virtual ~Kernel() = default;
  virtual void run(Node& node) = 0;

  // The same operator in several executors, for a kernel that saves by serving them together. The
  // results are those of run().
  virtual void run_together(std::span<Node* const> nodes) {
    for (Node* node : nodes) run(*node);
  }
};

using KernelFactory = std::function<std::unique_ptr<Kernel>(Node&)>;

// For a kernel that keeps nothing between runs.
KernelFactory stateless(std::function<void(Node&)> run);

// For a kernel class that is constructed from its Node.
template <typename K>
KernelFactory stateful() {
  return [](Node& node) -> std::unique_ptr<Kernel> { return std::make_unique<K>(node); };
}

}  // namespace litelens
