#include "core/analysis/inspect/macs.h"

#include "core/base/checked.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

// A tensor's shape, read without trusting it: whatever is missing counts as 0.
class MacOperand {
 public:
  MacOperand(const Subgraph& graph, int tensor)
      : shape_(tensor == kNone ? nullptr : &graph.tensors[tensor].shape) {}

  std::uint64_t values() const { return shape_ ? element_count(*shape_).value_or(0) : 0; }

  // A negative axis counts from the end.
  std::uint64_t size(std::int64_t axis) const {
    if (values() == 0) return 0;
    if (axis < 0) axis += std::ssize(*shape_);
    return axis >= 0 && axis < std::ssize(*shape_) ? (*shape_)[axis] : 0;
  }

  std::uint64_t values_per(std::int64_t axis) const {
    return size(axis) == 0 ? 0 : values() / size(axis);
  }

 private:
  const Shape* shape_;
};

std::uint64_t mac_product(std::uint64_t a, std::uint64_t b) {
  return checked_mul(a, b).value_or(UINT64_MAX);
}

}  // namespace

std::uint64_t own_macs(const Subgraph& graph, const Operator& op) {
  const OperatorFacts facts = facts_of(op);
  if (facts.products == Products::None) return 0;
  const MacOperand input(graph, op.input(facts.data.first()));
  const MacOperand weights(graph, op.input(facts.weights.first()));
  std::uint64_t macs = MacOperand(graph, op.outputs.empty() ? kNone : op.outputs[0]).values();
  switch (facts.products) {
    case Products::PerResult:
      return mac_product(macs, weights.values_per(facts.channel_axis.value_or(0)));
    case Products::PerInput:
      return mac_product(input.values(), weights.values_per(-1));
    case Products::PerRow: {
      std::uint64_t all_weights = 0;
      for (int position = 0; position < std::ssize(op.inputs); ++position) {
        if (!facts.weights.contains(position)) continue;
        all_weights += MacOperand(graph, op.inputs[position]).values();
      }
      return mac_product(input.values_per(-1), all_weights);
    }
    case Products::Matrices:
      return mac_product(macs, input.size(op.options["adj_x"].flag() ? -2 : -1));
    case Products::Contraction:
      for (const std::int64_t axis : op.options["lhs_contracting_dimensions"].integers()) {
        macs = mac_product(macs, input.size(axis));
      }
      return macs;
    case Products::None:
      break;
  }
  return 0;
}

}  // namespace litelens
