// XNNPACK hands most nodes that it cannot run back to the built-in kernels. These it accepts, and
// then fails on.
#include <algorithm>
#include <array>
#include <functional>

#include "core/kernels/demands/demands.h"
#include "core/model/affine.h"

namespace litelens::kernels {
namespace {

constexpr int kMostXnnpackAxes = 6;
constexpr double kLargestXnnpackRescaling = 256;

constexpr std::array kTakenAtAnyRank{
    Op::ABS,      Op::CEIL,    Op::CONCATENATION, Op::ELU,  Op::FLOOR, Op::GELU,  Op::HARD_SWISH,
    Op::LOGISTIC, Op::MAXIMUM, Op::MINIMUM,       Op::NEG,  Op::RELU,  Op::RELU6, Op::RELU_N1_TO_1,
    Op::ROUND,    Op::RSQRT,   Op::SOFTMAX,       Op::SQRT, Op::TANH};

bool is_delegated_type(const Array& array) {
  return array.type() == Type::Float32 ||
         (type_bits(array.type()) == 8 && has_one_scale(array.type(), array.quantization()));
}

void demand_few_axes(const Array& input) {
  require(input.type() != Type::Float32 || input.rank() <= kMostXnnpackAxes,
          "its input has {} axes, and XNNPACK takes at most {}", input.rank(), kMostXnnpackAxes);
}

// It hands the other slices back.
bool is_plain_slice(const Node& node) {
  const auto all = [&](std::size_t position, auto holds) {
    return std::ranges::all_of(node.input(position).integers(), holds);
  };
  if (!all(1, [](std::int64_t begin) { return begin >= 0; }) ||
      !all(2, [](std::int64_t end) { return end > 0; })) {
    return false;
  }
  return node.op->code == Op::SLICE ||
         (all(3, [](std::int64_t stride) { return stride == 1; }) &&
          !node.option("ellipsis_mask").flag() && !node.option("new_axis_mask").flag() &&
          !node.option("shrink_axis_mask").flag());
}

void demand_same_affine(const Node& node) {
  const Quantization& in = node.input(0).quantization();
  const Quantization& out = node.output().quantization();
  require(in.scales == out.scales && in.zero_points == out.zero_points,
          "XNNPACK needs exactly the same scale and zero point at both its ends");
}

void demand_rescaling(const Node& node) {
  const auto& weight_scales = node.input(1).quantization().scales;
  const Array& in = node.input(0);
  if (in.type() == Type::Float32 || node.output().type() != in.type() || weight_scales.empty() ||
      !is_delegated_type(node.output()) || !node.graph->tensors[node.op->inputs[1]].is_constant()) {
    return;
  }
  require(!node.has_input(2) || in.type() == Type::UInt8 ||
              std::ranges::all_of(node.input(2).quantization().zero_points, std::logical_not()),
          "XNNPACK needs its bias to have the zero point 0");
  const double ratio = double{in.quantization().scales[0]} * std::ranges::max(weight_scales) /
                       node.output().quantization().scales[0];
  require(ratio < kLargestXnnpackRescaling,
          "it rescales by {:.4g}, and XNNPACK only by less than {}", ratio,
          kLargestXnnpackRescaling);
}

void demand_some_axes(const Node& node) {
  require(node.input(1).size() > 0, "it reduces over no axis, which XNNPACK cannot");
  Shape axes = node.input(1).integers();
  if (node.input(0).rank() == 0) return;
  for (std::int64_t& axis : axes) axis = node.input(0).resolve_axis(axis);
  std::ranges::sort(axes);
  require(std::ranges::adjacent_find(axes) == axes.end(),
          "it names an axis twice, which XNNPACK does not take");
}

}  // namespace

void demand_of_xnnpack(const Node& node) {
  if (!node.has_input(0) || !is_delegated_type(node.input(0))) return;
  switch (node.op->code) {
    case Op::DEPTH_TO_SPACE:
    case Op::SPACE_TO_DEPTH:
    case Op::TRANSPOSE:
    case Op::MAX_POOL_2D:
      return demand_same_affine(node);
    case Op::SLICE:
    case Op::STRIDED_SLICE:
      if (is_plain_slice(node)) demand_same_affine(node);
      return;
    case Op::FULLY_CONNECTED:
      demand_rescaling(node);
      return demand_few_axes(node.input(0));
    case Op::MEAN:
    case Op::SUM:
      demand_few_axes(node.input(0));
      return demand_some_axes(node);
    default:
      if (std::ranges::count(kTakenAtAnyRank, node.op->code) != 0) demand_few_axes(node.input(0));
  }
}

}  // namespace litelens::kernels
