#include <algorithm>
#include <optional>

#include "core/analysis/targets/micro/kernels.h"
#include "core/analysis/targets/micro/micro_conditions.h"
#include "core/analysis/targets/micro/result_shape.h"
#include "core/base/error.h"
#include "core/base/text.h"

namespace litelens::micro {
namespace {

std::string stored_shape_text(const Operands& node, std::string_view computed) {
  return fmt::format("gives {}, but its output is stored as {}", computed,
                     shape_text(node.output().shape));
}

std::string other_shape(const Operands& node, const std::optional<Shape>& shape) {
  return !shape || *shape == node.output().shape ? "" : stored_shape_text(node, shape_text(*shape));
}

std::string other_count(const Operands& node, std::uint64_t count) {
  if (count == value_count_of(node.output())) return {};
  return stored_shape_text(node, counted(count, "value"));
}

std::uint64_t values_on_side(const Operands& node, bool inputs) {
  std::uint64_t count = 0;
  for (const auto& port : node.ports()) {
    if (port.is_input == inputs) count += value_count_of(*port.tensor);
  }
  return count;
}

std::string other_parts(const Operands& node, int whole) {
  const std::uint64_t count = value_count_of(node.input(whole));
  if (count == values_on_side(node, false)) return {};
  return fmt::format("splits {}, but its outputs are stored with {}", counted(count, "value"),
                     with_commas(values_on_side(node, false)));
}

}  // namespace

std::string stored_shape_differs(const Operands& node) {
  return other_shape(node, result_shape(node));
}

std::string stored_count_differs(const Operands& node) {
  switch (node.op().code) {
    case Op::CONCATENATION:
    case Op::PACK:
      return other_count(node, values_on_side(node, true));
    case Op::SPLIT:
      return other_parts(node, 1);
    case Op::SPLIT_V:
    case Op::UNPACK:
      return other_parts(node, 0);
    default:
      return other_count(node, value_count_of(node.input(0)));
  }
}

std::string computed_count_differs(const Operands& node) {
  const auto shape = replaces_stored_shape(node.op()) ? std::nullopt : result_shape(node);
  const auto count = shape ? element_count(*shape) : std::nullopt;
  return count ? other_count(node, *count) : "";
}

std::string unbroadcast_count_differs(const Operands& node) {
  return node.input(0).shape == node.input(1).shape ? stored_count_differs(node) : "";
}

std::string stored_ends_differ(const Operands& node) {
  const auto shape = result_shape(node);
  const Shape& stored = node.output().shape;
  if (!shape || shape->empty()) return {};
  const bool fits = !stored.empty() && stored.back() == shape->back() &&
                    (shape->size() != 4 || (stored.size() == 4 && stored[0] == (*shape)[0]));
  return fits ? "" : other_shape(node, shape);
}

std::string stored_too_small(const Operands& node) {
  const auto shape = result_shape(node);
  const std::uint64_t count = shape ? element_count(*shape).value_or(0) : 0;
  return count > value_count_of(node.output()) ? other_count(node, count) : "";
}

std::string no_room_for_boxes(const Operands& node) {
  const std::uint64_t boxes =
      std::clamp<std::int64_t>(node.op().options["max_detections"].integer(), 0, INT32_MAX);
  return 4 * boxes > value_count_of(node.output()) ? other_count(node, 4 * boxes) : "";
}

Condition values_per_axis(int position, std::uint64_t count) {
  return [=](const Operands& node) -> std::string {
    const std::uint64_t given = value_count_of(node.input(position));
    const std::size_t rank = node.input(0).shape.size();
    if (given == count * rank) return {};
    return fmt::format("has {} in {}, for an input of rank {}", counted(given, "value"),
                       operand_text(node, position), rank);
  };
}

std::string empty_result(const Operands& node) {
  for (const auto& port : node.ports()) {
    const Shape& shape = port.tensor->shape;
    // [0] is how old converters wrote a scalar.
    const bool counts = !port.is_input || node.op().code == Op::MEAN;
    if (!counts || shape.size() < 2 || value_count_of(*port.tensor) > 0) continue;
    return fmt::format("has the empty shape {} on {}", shape_text(shape),
                       Operands::port_text(port));
  }
  return {};
}

std::string slice_masks(const Operands& node) {
  if (node.option("new_axis_mask") != 0) return "adds axes, which its kernel does not know";
  const bool is_short = value_count_of(node.input(1)) < node.input(0).shape.size();
  if (is_short) return "has fewer indices than its input has axes, and reads past their end";
  return {};
}

}  // namespace litelens::micro
