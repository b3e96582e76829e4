#pragma once

#include <string_view>

#include "core/model/model.h"

// Which integer kernels TensorFlow Lite has, and which version of an operator a node needs.
namespace litelens {

// What an integer kernel's multiplier is made of. Runtimes refuse one that is too large.
enum class Rescale {
  None,     // It looks its results up, or does not rescale.
  Linear,   // An input's scale over the result's.
  Product,  // Both inputs' scales over the result's.
  Square,   // The square of the coarser input's scale over the result's.
};

struct IntegerKernel {
  Op code = Op::CUSTOM;
  int int8_version = 0;  // 0: there is no kernel.
  int int16_version = 0;
  Rescale rescale = Rescale::None;

  int version_for(Type type) const { return type == Type::Int16 ? int16_version : int8_version; }
};

IntegerKernel integer_kernel(Op code);

// The first version that has the node's types and options. Its own, where the rule is not known.
int least_version(const Subgraph& graph, const Operator& op);

// "2.3.0" is earlier than "2.15.0", and empty is earliest.
bool is_earlier_release(std::string_view a, std::string_view b);

// The first release that runs all of its builtin operators; empty if none has a known one.
std::string_view first_runtime_release(const Subgraph& graph);

}  // namespace litelens
