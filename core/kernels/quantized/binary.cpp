#include <cmath>

#include "core/kernels/broadcast.h"
#include "core/kernels/quantized/families.h"
#include "core/kernels/quantized/steps.h"
#include "core/kernels/support/strided.h"

namespace litelens::quantized {
namespace {

// An operand's steps, one for each value of the output.
Steps broadcast_steps(const Array& operand, std::int32_t zero_point, const Shape& shape,
                      std::int64_t size) {
  Steps steps = steps_of(operand, zero_point);
  if (operand.size() == size || size == 0) return steps;
  Steps all;
  std::int16_t* to = allocate_steps(all, operand, size);
  const auto leading = std::ranges::find_if(operand.shape(), [](auto dim) { return dim != 1; });
  if (std::equal(leading, operand.shape().end(), shape.end() - (operand.shape().end() - leading))) {
    // A scalar, or one value per channel: the common cases, which are mere repetition.
    std::copy_n(steps.data, operand.size(), to);
    for (std::int64_t done = operand.size(); done < size; done *= 2) {
      std::copy_n(to, std::min(done, size - done), to + done);
    }
  } else {
    kernels::copy_view(reinterpret_cast<const std::byte*>(steps.data),
                       kernels::View(operand.shape()).broadcast(shape),
                       reinterpret_cast<std::byte*>(to), kernels::View(shape), sizeof *to);
  }
  return all;
}

struct Arithmetic {
  Combiner how;
  std::int32_t first_zero_point = 0;
  std::int32_t second_zero_point = 0;
  Destination limits;

  void operator()(Node& node) const {
    const Shape shape = broadcast_shape(node.input(0).shape(), node.input(1).shape());
    const Destination out = allocate_output(node.output(), shape, limits);
    const std::int64_t size = node.output().size();
    const Steps a = broadcast_steps(node.input(0), first_zero_point, shape, size);
    const Steps b = broadcast_steps(node.input(1), second_zero_point, shape, size);
    combine(how, a.data, b.data, size, out);
  }
};

Combiner combiner_for(Combination kind, float a, float b, float out, bool is_wide) {
  if (kind == Combination::Multiply || kind == Combination::Prelu) {
    return {.kind = kind, .first = to_multiplier(a / out), .result = to_multiplier(a * b / out)};
  }
  // Both operands move to twice the coarser scale, with as many spare bits as 32 allow.
  const bool squares = kind == Combination::SquaredDifference;
  const int headroom = squares ? 7 : (is_wide ? 15 : 20);
  const double common = 2 * double{std::max(a, b)};
  const double unit = std::ldexp(common, -headroom);
  return {kind, headroom, to_multiplier(a / common), to_multiplier(b / common),
          to_multiplier((squares ? unit * unit : unit) / out)};
}

KernelFactory arithmetic(Combination kind) {
  return [kind](Node& node) {
    require_same_type(node.input(0), node.input(1));
    const bool is_wide = node.input(0).type() == Type::Int16;
    if (is_wide && kind == Combination::SquaredDifference) return make_in_float(node);
    const KernelAffine a = input_affine(node.input(0), "first input");
    const KernelAffine b = input_affine(node.input(1), "second input");
    const Destination limits = output_limits(node.output(), clamp_of(fused_activation(node)));
    const Combiner how =
        combiner_for(kind, a.scale, b.scale, output_affine(node.output()).scale, is_wide);
    return stateless(Arithmetic{how, a.zero_point, b.zero_point, limits})(node);
  };
}

// The runtime picks among the stored values, whatever their scales.
KernelFactory extreme(Combination kind) {
  return [kind](Node& node) {
    require_same_type(node.input(0), node.input(1));
    require_same_type(node.input(0), node.output());
    return stateless(Arithmetic{.how = {kind}, .limits = stored_limits(node.output())})(node);
  };
}

// Whether the comparison holds where the first operand is less, equal and greater.
using Verdicts = std::array<std::uint8_t, 3>;

// The runtime compares 8-bit values in units of 1/256, and wider ones as they are stored.
void compare(Node& node, Verdicts verdicts) {
  require_same_type(node.input(0), node.input(1));
  const Shape shape = broadcast_shape(node.input(0).shape(), node.input(1).shape());
  const std::span<std::uint8_t> out = node.output().allocate<std::uint8_t>(shape);
  const bool is_wide = node.input(0).type() == Type::Int16;
  const KernelAffine first = is_wide ? KernelAffine{} : input_affine(node.input(0), "first input");
  const KernelAffine second =
      is_wide ? KernelAffine{} : input_affine(node.input(1), "second input");
  const Steps a = broadcast_steps(node.input(0), first.zero_point, shape, std::ssize(out));
  const Steps b = broadcast_steps(node.input(1), second.zero_point, shape, std::ssize(out));
  const Multiplier first_scale = to_multiplier(first.scale);
  const Multiplier second_scale = to_multiplier(second.scale);
  for (std::size_t i = 0; i < out.size(); ++i) {
    const std::int32_t x = rescale(a.data[i] * 256, first_scale);
    const std::int32_t y = rescale(b.data[i] * 256, second_scale);
    out[i] = verdicts[(x >= y ? 1 : 0) + (x > y ? 1 : 0)];
  }
}

}  // namespace

void add_binary(Registry& registry) {
  registry.add(Op::ADD, for_integers(arithmetic(Combination::Add)));
  registry.add(Op::SUB, for_integers(arithmetic(Combination::Subtract)));
  registry.add(Op::MUL, for_integers(arithmetic(Combination::Multiply)));
  registry.add(Op::PRELU, for_integers(arithmetic(Combination::Prelu)));
  registry.add(Op::SQUARED_DIFFERENCE, for_integers(arithmetic(Combination::SquaredDifference)));
  registry.add(Op::MINIMUM, for_integers(extreme(Combination::Minimum)));
  registry.add(Op::MAXIMUM, for_integers(extreme(Combination::Maximum)));
  const auto add_comparison = [&](Op code, Verdicts verdicts) {
    registry.add(code, for_integers(stateless([=](Node& node) { compare(node, verdicts); })));
  };
  add_comparison(Op::LESS, {1, 0, 0});
  add_comparison(Op::LESS_EQUAL, {1, 1, 0});
  add_comparison(Op::EQUAL, {0, 1, 0});
  add_comparison(Op::NOT_EQUAL, {1, 0, 1});
  add_comparison(Op::GREATER_EQUAL, {0, 1, 1});
  add_comparison(Op::GREATER, {0, 0, 1});
}

}  // namespace litelens::quantized
