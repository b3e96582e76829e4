#include <bit>
#include <cmath>

#include "core/kernels/broadcast.h"
#include "core/kernels/quantized/families.h"
#include "core/kernels/quantized/steps.h"

namespace litelens::quantized {
namespace {

// A reduction's operands, and one running total for each value of the output.
struct Reduction {
  explicit Reduction(Node& node)
      : input(node.input(0)),
        in_scale(input_affine(input).scale),
        out_scale(output_affine(node.output()).scale),
        kept(input.shape()),
        memory(input.scratch(Type::Int32)) {
    require_same_type(input, node.output());
    std::vector<bool> reduced(kept.size());
    for (const std::int64_t axis : node.input(1).integers()) {
      if (input.rank() > 0) reduced[input.resolve_axis(axis)] = true;
    }
    Shape shape;
    for (std::size_t axis = 0; axis < kept.size(); ++axis) {
      if (reduced[axis]) kept[axis] = 1;
      if (!reduced[axis] || node.option("keep_dims").flag()) shape.push_back(kept[axis]);
    }
    out = allocate_output(node.output(), shape, output_limits(node.output()));
    steps = steps_of(input, input_affine(input).zero_point);
    outputs = node.output().size();
    terms = outputs == 0 ? 0 : input.size() / outputs;
    totals = memory.allocate<std::int32_t>({outputs + kSlack});
    std::ranges::fill(totals, 0);
  }

  // In each run, `a` counts the input's values and `b` the totals.
  void for_each_run(const std::function<void(const BroadcastRun&)>& visit) const {
    if (terms > 0) for_each_broadcast_run(input.shape(), kept, visit);
  }

  const Array& input;
  double in_scale;
  double out_scale;
  Steps steps;
  Shape kept;
  Array memory;
  Destination out;
  std::int64_t outputs = 0;
  std::int64_t terms = 0;
  std::span<std::int32_t> totals;
};

// The runtime divides the multiplier instead of the sums, keeping as many of its bits as it can.
Multiplier divided(Multiplier by, std::int64_t divisor) {
  const int divisor_bits =
      static_cast<int>(std::bit_width(static_cast<std::uint64_t>(divisor))) - 1;
  const int bits = std::min({divisor_bits, 32, 31 + by.shift});
  return {static_cast<std::int32_t>((std::int64_t{by.value} << bits) / divisor), by.shift - bits};
}

void sum_or_mean(Node& node) {
  const Reduction reduction(node);
  reduction.for_each_run([&](const BroadcastRun& run) {
    const std::int16_t* steps = reduction.steps.data + run.a;
    std::int32_t& total = reduction.totals[run.b];
    if (run.b_step == 1) return add_steps(steps, run.count, &total);
    total = static_cast<std::int32_t>(std::int64_t{total} + sum_steps(steps, run.count));
  });
  Multiplier by = to_multiplier(reduction.in_scale / reduction.out_scale);
  if (node.op->code == Op::MEAN && reduction.terms > 0) by = divided(by, reduction.terms);
  rescale_sums(reduction.totals.data(), reduction.outputs, by, reduction.out);
}

// So that it stays in range, the product takes an equal share of the rescaling at every factor.
void product(Node& node) {
  const Reduction reduction(node);
  if (reduction.terms == 0) {
    std::ranges::fill(reduction.totals, round_to_int(1 / reduction.out_scale));
    return store_steps(reduction.totals.data(), reduction.outputs, reduction.out);
  }
  const double root = std::pow(reduction.out_scale, 1 / static_cast<double>(reduction.terms));
  const double share = wide_factor(to_multiplier(reduction.in_scale / root));
  const auto scaled = [&](double value) { return round_to_int(std::floor(value * share + 0.5)); };
  std::vector<bool> begun(reduction.outputs);
  reduction.for_each_run([&](const BroadcastRun& run) {
    for (std::int64_t i = 0; i < run.count; ++i) {
      const std::int64_t output = run.b + i * run.b_step;
      const std::int32_t factor = reduction.steps.data[run.a + i];
      std::int32_t& total = reduction.totals[output];
      total = begun[output] ? scaled(static_cast<double>(total) * factor) : factor;
      begun[output] = true;
    }
  });
  for (std::int32_t& total : reduction.totals) total = scaled(total);
  store_steps(reduction.totals.data(), reduction.outputs, reduction.out);
}

}  // namespace

void add_reductions(Registry& registry) {
  registry.add(Op::MEAN, for_integers(stateless(sum_or_mean)));
  registry.add(Op::SUM, for_integers(stateless(sum_or_mean)));
  registry.add(Op::REDUCE_PROD, for_integers(stateless(product)));
}

}  // namespace litelens::quantized
