#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/kernels/kernel.h"

namespace litelens {

// Why a kernel cannot run this node, judged from the file alone; empty if it can.
using Objection = std::function<std::string(const Subgraph&, const Operator&)>;

// Objects unless the given input, where present, has one of the types.
Objection input_types(std::vector<Type> types, std::size_t position = 0);

// Objects unless the inputs at these positions, where present, are float32.
Objection float_inputs(std::vector<std::size_t> positions);

// Which nodes a kernel is for. A node is quantized if an integer input or output has a scale.
enum class Domain {
  Plain,      // Nodes that are not quantized.
  Quantized,  // Preferred for quantized nodes.
  Any,        // Moves or inspects values without computing with them, so it serves both.
};

struct KernelEntry {
  KernelFactory make;
  Domain domain = Domain::Plain;
  Objection objection;
};

class Registry {
 public:
  // Everything that can run.
  static const Registry& instance();

  void add(Op code, KernelEntry entry);
  void add_custom(const std::string& name, KernelEntry entry);

  // The kernel for a node, or null with `refusal` saying why there is none.
  const KernelEntry* find(const Subgraph& graph, const Operator& op, std::string& refusal) const;

  // The Plain or Any kernel of an operator, for a quantized kernel that computes in float.
  const KernelEntry* find_plain(const Operator& op) const;

  // By operator name; a custom operator's name is prefixed with kCustomPrefix.
  static constexpr std::string_view kCustomPrefix = "custom:";
  const std::map<std::string, std::vector<KernelEntry>>& entries() const { return entries_; }

 private:
  std::map<std::string, std::vector<KernelEntry>> entries_;
};

bool is_quantized_node(const Subgraph& graph, const Operator& op);

// These folders gather their own files; families.h lists those of the others.
void add_math_kernels(Registry& registry);
void add_neural_kernels(Registry& registry);
void add_control_kernels(Registry& registry);
void add_quantized_kernels(Registry& registry);

}  // namespace litelens
