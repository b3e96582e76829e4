#include <algorithm>

#include "core/analysis/targets/micro/kernel_memory.h"
#include "core/analysis/targets/micro/kernels.h"
#include "core/analysis/targets/micro/micro_conditions.h"
#include "core/analysis/targets/micro/result_shape.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/compressed.h"
#include "core/model/operator_table.h"

namespace litelens::micro {
namespace {

// `text` has a place for the first of these inputs that fails.
template <typename Fails>
Condition first_failing_input(std::vector<int> positions, std::string_view text, Fails fails) {
  return [=, positions = std::move(positions)](const Operands& node) -> std::string {
    for (const int position : positions) {
      if (fails(node, position))
        return fmt::format(fmt::runtime(text), operand_text(node, position));
    }
    return {};
  };
}

template <typename Fails>
std::string any_failing_input(const Operands& node, std::string_view text, const Fails& fails) {
  for (int position = 0; position < node.inputs(); ++position) {
    if (fails(node.input(position), position)) {
      return fmt::format(fmt::runtime(text), operand_text(node, position));
    }
  }
  return {};
}

}  // namespace

std::string operand_text(const Operands& node, int position) {
  if (position == kResult) return "its output";
  const std::string name = input_name(node.op(), position);
  return name.size() > 1 ? "its " + name : fmt::format("input {}", position);
}

const Tensor& operand_at(const Operands& node, int position) {
  return position == kResult ? node.output() : node.input(position);
}

std::string no_kernel(const Operands& node) {
  return find_kernel(node.op()) == nullptr ? "has no kernel in TFLite Micro" : "";
}

std::string is_damaged(const Operands& node) {
  if (!node.op().faults.empty()) return "is damaged";
  for (const auto& port : node.ports()) {
    const bool is_broken = std::ranges::any_of(port.tensor->faults, [&](const Fault& fault) {
      return fault.kind == Fault::Kind::BadShape || fault.kind == Fault::Kind::BadBuffer;
    });
    if (is_broken) return fmt::format("has a damaged tensor as {}", Operands::port_text(port));
  }
  const bool needs_result = node.op().code != Op::ASSIGN_VARIABLE && node.op().subgraphs.empty();
  if (needs_result && node.outputs() == 0) return "has no output";
  const bool needs_input = node.op().code != Op::VAR_HANDLE && node.op().code != Op::CALL_ONCE;
  return needs_input && node.op().input(0) == kNone && node.op().code != Op::TRANSPOSE_CONV
             ? "has no input"
             : "";
}

std::string has_custom_options(const Operands& node) {
  const bool refused = !node.op().is_custom() && node.op().custom_options.data() != nullptr;
  return refused ? "is a builtin, but has custom options" : "";
}

std::string has_intermediates(const Operands& node) {
  for (const int index : node.op().intermediates) {
    const std::uint64_t bytes = arena_bytes_of(node.graph().tensors[index]);
    if (bytes > 0) {
      return fmt::format("has an intermediate tensor of {}, and only empty ones are taken",
                         counted(bytes, "byte"));
    }
  }
  return {};
}

Condition needs_inputs(std::vector<int> positions) {
  return first_failing_input(
      std::move(positions), "lacks {}",
      [](const Operands& node, int position) { return node.op().input(position) == kNone; });
}

Condition needs_constants(std::vector<int> positions) {
  return first_failing_input(
      std::move(positions), "needs {} to be constant",
      [](const Operands& node, int position) { return !node.is_constant(position); });
}

Condition needs_variables(std::vector<int> positions) {
  return first_failing_input(
      std::move(positions), "needs {} to be a variable tensor",
      [](const Operands& node, int position) { return !node.input(position).is_variable; });
}

Condition rank_between(int position, std::size_t least, std::size_t most) {
  return [=](const Operands& node) -> std::string {
    const Shape& shape = operand_at(node, position).shape;
    if (shape.size() >= least && shape.size() <= most) return {};
    return fmt::format("has rank {} ({}) on {}, but needs {} {}", shape.size(), shape_text(shape),
                       operand_text(node, position),
                       least == most ? "rank" : (shape.size() < least ? "at least" : "at most"),
                       shape.size() < least ? least : most);
  };
}

std::string lstm_variant(const Operands& node) {
  const auto has = [&](std::initializer_list<int> positions) {
    return std::ranges::any_of(positions, [&](int at) { return node.op().input(at) != kNone; });
  };
  if (!has({1})) return "couples its input and forget gates";
  if (has({9, 10, 11})) return "has peephole connections";
  if (has({16, 17})) return "has a projection";
  return has({20, 21, 22, 23}) ? "has layer normalization" : "";
}

std::string fused_activation(const Operands& node) {
  const std::string_view name = fused_activation_of(node.op());
  return name.empty() ? "" : fmt::format("has the fused activation {}", name);
}

std::string both_resize_modes(const Operands& node) {
  const bool both = node.option("align_corners") != 0 && node.option("half_pixel_centers") != 0;
  return both ? "has both align_corners and half_pixel_centers" : "";
}

std::string several_classes_a_box(const Operands& node) {
  const Value& options = node.op().options;
  const std::int64_t classes =
      std::min(options["max_classes_per_detection"].integer(), options["num_classes"].integer());
  if (classes <= 1 || options["use_regular_nms"].flag()) return {};
  return fmt::format("gives {} classes for each box, which it lays out unlike TensorFlow Lite",
                     classes);
}

std::string scattered_reverse_axes(const Operands& node) {
  std::vector<std::int64_t> axes = constant_integers(node, 1);
  for (std::int64_t& axis : axes) axis += axis < 0 ? std::ssize(node.input(0).shape) : 0;
  std::ranges::sort(axes);
  const auto apart = [](std::int64_t a, std::int64_t b) { return a + 1 != b; };
  if (std::ranges::adjacent_find(axes, apart) == axes.end()) return {};
  return fmt::format("reverses the axes {}, which are not neighbours", fmt::join(axes, ", "));
}

Condition weights_outside(const FileLayout& layout) {
  return [&layout](const Operands& node) {
    return any_failing_input(
        node, "reads uninitialized memory for {}, whose values lie outside the FlatBuffer",
        [&](const Tensor& input, int) { return layout.is_outside(input); });
  };
}

std::string sparse_weights(const Operands& node) {
  return any_failing_input(node, "reads {} as dense, though it is sparse",
                           [](const Tensor& input, int) { return input.sparsity != nullptr; });
}

Condition compressed_inputs(bool unpacked) {
  return [=](const Operands& node) {
    return any_failing_input(node,
                             unpacked ? "has {} compressed"
                                      : "does not unpack {}, and takes the packed bytes for values",
                             [&](const Tensor& input, int position) {
                               return is_compressed(node.model(), input) &&
                                      unpacks_compressed(node.op(), position) == unpacked;
                             });
  };
}

}  // namespace litelens::micro
