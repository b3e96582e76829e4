// The plain recurrent layer, and SVDF.
#include <algorithm>

#include "core/kernels/activation.h"
#include "core/kernels/families.h"
#include "core/kernels/math/vector_math.h"
#include "core/kernels/recurrent/recurrent_shapes.h"
#include "core/kernels/recurrent/sequence.h"
#include "core/kernels/support/entries.h"

namespace litelens::kernels {
namespace {

class RnnKernel : public Kernel {
 public:
  explicit RnnKernel(Node& /*node*/) {}

  void run(Node& node) override {
    announce_rnn(node);
    if (node.op->code != Op::BIDIRECTIONAL_SEQUENCE_RNN) {
      const Sequence input(node.input(0), node.option("time_major").flag());
      const Array result = run_direction(node, input, std::nullopt, false);
      return input.emit({&result, 1}, node.output());
    }
    TwoWayInputs inputs(node, 9, 10);
    // In batch-major order, the runtime never gives the backward direction an input of its own.
    if (!node.option("time_major").flag()) inputs.backward = inputs.forward;
    inputs.emit(node, {run_direction(node, inputs.forward, inputs.auxiliary, false),
                       run_direction(node, inputs.backward, inputs.auxiliary, true)});
  }

 private:
  // A direction's inputs are its weights, recurrent weights, bias and state.
  Array run_direction(const Node& node, const Sequence& input,
                      const std::optional<Sequence>& auxiliary, bool backward) {
    const std::size_t first = backward ? 5 : 1;
    const std::int64_t units = node.input(first).dim(0);
    Array sums = node.output().scratch(Type::Float32);
    const std::span<float> all = biased_rows(sums, input.row_count(), units,
                                             floats_of(node.input(first + 2), units, "the bias"));
    std::vector<float> state = read_state(node, first + 3, times(input.batch(), units));
    weights_.multiply_add(node, first, input.rows(), input.row_count(), input.depth(), all);
    if (auxiliary) {
      weights_.multiply_add(node, backward ? 11 : 10, auxiliary->rows(), input.row_count(),
                            auxiliary->depth(), all);
    }
    const Activation activation = fused_activation(node);
    for (std::int64_t i = 0; i < input.steps(); ++i) {
      node.host->check_stop();
      const std::int64_t step = backward ? input.steps() - 1 - i : i;
      const std::span<float> now = all.subspan(step * state.size(), state.size());
      weights_.multiply_add(node, first + 1, state.data(), input.batch(), units, now);
      apply_activation(activation, now);
      std::ranges::copy(now, state.begin());
    }
    write_state(node, first + 3, state);
    Array result = sums.scratch(Type::Float32);
    result.share(sums, {input.steps(), input.batch(), units});
    return result;
  }

  RecurrentWeights weights_;
};

// Each filter remembers its last responses and weighs them over time; a unit sums `rank` filters.
class SvdfKernel : public Kernel {
 public:
  explicit SvdfKernel(Node& /*node*/) {}

  void run(Node& node) override {
    announce_svdf(node);
    const Sequence input(node.input(0), true);
    const std::int64_t rank = node.option("rank").integer();
    const std::int64_t filters = node.input(1).dim(0);
    const std::int64_t memory = node.input(2).dim(1);
    const std::int64_t units = filters / rank;
    const float* time_weights = weights_.values(node, 2, times(filters, memory));
    std::vector<float> state = read_state(node, 4, times(input.batch(), filters * memory));

    Array scratch = node.output().scratch(Type::Float32);
    const std::span<float> responses = biased_rows(scratch, input.batch(), filters, nullptr);
    weights_.multiply_add(node, 1, input.rows(), input.batch(), input.depth(), responses);
    const std::span<float> out = biased_rows(node.output(), input.batch(), units,
                                             optional_floats(node, 3, units, "the bias"));
    std::shift_left(state.begin(), state.end(), 1);
    for (std::int64_t i = 0; i < std::ssize(responses); ++i) {
      const std::span<float> history = std::span(state).subspan(i * memory, memory);
      history.back() = responses[i];
      out[i / rank] += simd::dot(history, time_weights + i % filters * memory);
    }
    apply_activation(fused_activation(node), out);
    write_state(node, 4, state);
  }

 private:
  RecurrentWeights weights_;
};

}  // namespace

void add_rnn_kernels(Registry& registry) {
  for (const Op code : {Op::RNN, Op::UNIDIRECTIONAL_SEQUENCE_RNN, Op::BIDIRECTIONAL_SEQUENCE_RNN}) {
    registry.add(code, floating(stateful<RnnKernel>(), {0, 1}));
  }
  registry.add(Op::SVDF, floating(stateful<SvdfKernel>(), {0, 1}));
}

}  // namespace litelens::kernels
