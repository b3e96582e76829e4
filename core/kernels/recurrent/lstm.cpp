#include <algorithm>
#include <cmath>

#include "core/kernels/activation.h"
#include "core/kernels/families.h"
#include "core/kernels/math/vector_math.h"
#include "core/kernels/recurrent/recurrent_shapes.h"
#include "core/kernels/recurrent/sequence.h"
#include "core/kernels/support/entries.h"

namespace litelens::kernels {
namespace {

// In the order of the operator's inputs.
enum LstmGate : std::uint8_t { kInputGate, kForgetGate, kCellGate, kOutputGate };

// Where one direction's tensors start among the inputs. Most come as one per gate.
struct LstmPorts {
  std::size_t weights = 1;
  std::size_t state = 18;  // The last output, then the cell.
  std::size_t auxiliary_weights = 0;
  bool may_normalize = false;
  bool backward = false;

  std::size_t recurrent(int gate) const { return weights + 4 + gate; }
  std::size_t peephole(int gate) const { return weights + 8 + std::min(gate, 2); }
  std::size_t bias(int gate) const { return weights + 11 + gate; }
  std::size_t projection() const { return weights + 15; }
  static std::size_t norm(int gate) { return 20 + gate; }
};

void multiply_each(std::span<const float> a, const float* b, float* out) {
  constexpr float kNoBound = std::numeric_limits<float>::infinity();
  simd::binary(simd::Binary::Mul, a.data(), 1, b, 1, a.size(), -kNoBound, kNoBound, out);
}

void clip_if_set(std::span<float> values, float bound) {
  if (bound > 0) simd::clamp(values, -bound, bound, values.data());
}

void normalize_layer(std::span<float> row, const float* scales, const float* bias) {
  const auto count = static_cast<float>(row.size());
  const float mean = simd::sum(row) / count;
  for (float& value : row) value -= mean;
  const float factor = 1 / std::sqrt(simd::dot(row, row.data()) / count + 1e-8F);
  for (std::size_t i = 0; i < row.size(); ++i) row[i] = row[i] * factor * scales[i] + bias[i];
}

// One direction of one run. The input's share of every gate is computed for all steps at once.
class LstmPass {
 public:
  LstmPass(const Node& node, RecurrentWeights& weights, const LstmPorts& ports,
           const Sequence& input, const std::optional<Sequence>& auxiliary)
      : node_(node),
        weights_(weights),
        ports_(ports),
        input_(input),
        cells_(node.input(ports.weights + kOutputGate).dim(0)),
        coupled_(!node.has_input(ports.weights + kInputGate)),
        projects_(node.has_input(ports.projection())),
        diagonal_(node.input(ports.recurrent(kOutputGate)).rank() == 1),
        outputs_(projects_ ? node.input(ports.projection()).dim(0) : cells_),
        activation_(fused_activation(node)),
        output_(read_state(node, ports.state, times(input.batch(), outputs_))),
        cell_(read_state(node, ports.state + 1, times(input.batch(), cells_))),
        scratch_(cell_.size()) {
    require(outputs_ > 0, "it has no outputs");
    require(!diagonal_ || outputs_ == cells_,
            "diagonal recurrent weights need one output per cell");
    for (int gate = coupled_ ? kForgetGate : kInputGate; gate <= kOutputGate; ++gate) {
      prepare_gate(gate, auxiliary);
    }
  }

  Array run() {
    Array result = node_.output().scratch(Type::Float32);
    float* out = result.allocate<float>({input_.steps(), input_.batch(), outputs_}).data();
    for (std::int64_t i = 0; i < input_.steps(); ++i) {
      node_.host->check_stop();
      const std::int64_t step = ports_.backward ? input_.steps() - 1 - i : i;
      update_cell(step);
      update_output(step);
      std::ranges::copy(output_, out + step * output_.size());
    }
    write_state(node_, ports_.state, output_);
    write_state(node_, ports_.state + 1, cell_);
    return result;
  }

 private:
  struct Gate {
    Array memory;
    std::span<float> sums;
    const float* bias = nullptr;
    const float* peephole = nullptr;
    const float* norm = nullptr;
  };

  void prepare_gate(int which, const std::optional<Sequence>& auxiliary) {
    Gate& gate = gates_[which];
    gate.bias = floats_of(node_.input(ports_.bias(which)), cells_, "a gate's bias");
    if (which != kCellGate) gate.peephole = weights_.values(node_, ports_.peephole(which), cells_);
    if (ports_.may_normalize) gate.norm = weights_.values(node_, LstmPorts::norm(which), cells_);
    const std::int64_t rows = input_.row_count();
    gate.memory = node_.output().scratch(Type::Float32);
    // With layer normalization, the bias comes after it.
    gate.sums = biased_rows(gate.memory, rows, cells_, gate.norm != nullptr ? nullptr : gate.bias);
    weights_.multiply_add(node_, ports_.weights + which, input_.rows(), rows, input_.depth(),
                          gate.sums);
    if (auxiliary) {
      weights_.multiply_add(node_, ports_.auxiliary_weights + which, auxiliary->rows(), rows,
                            auxiliary->depth(), gate.sums);
    }
  }

  // sums += state × factors, with one factor per cell.
  void add_scaled(const std::vector<float>& state, const float* factors, std::span<float> sums) {
    for (std::size_t start = 0; start < sums.size(); start += cells_) {
      multiply_each(std::span(state).subspan(start, cells_), factors, scratch_.data() + start);
    }
    simd::accumulate(scratch_, sums.data());
  }

  std::span<float> open_gate(int which, std::int64_t step) {
    const Gate& gate = gates_[which];
    const std::span<float> sums = gate.sums.subspan(step * cell_.size(), cell_.size());
    const std::size_t recurrent = ports_.recurrent(which);
    if (diagonal_ && node_.has_input(recurrent)) {
      add_scaled(output_, weights_.values(node_, recurrent, cells_), sums);
    } else {
      weights_.multiply_add(node_, recurrent, output_.data(), input_.batch(), outputs_, sums);
    }
    if (gate.peephole != nullptr) add_scaled(cell_, gate.peephole, sums);
    for (std::size_t start = 0; gate.norm != nullptr && start < sums.size(); start += cells_) {
      normalize_layer(sums.subspan(start, cells_), gate.norm, gate.bias);
    }
    if (which == kCellGate) {
      apply_activation(activation_, sums);
    } else {
      simd::unary(simd::Unary::Logistic, sums, sums.data());
    }
    return sums;
  }

  void update_cell(std::int64_t step) {
    const std::span<float> forget = open_gate(kForgetGate, step);
    const std::span<float> candidate = open_gate(kCellGate, step);
    if (coupled_) {
      for (std::size_t i = 0; i < forget.size(); ++i) candidate[i] *= 1 - forget[i];
    } else {
      multiply_each(open_gate(kInputGate, step), candidate.data(), candidate.data());
    }
    multiply_each(forget, cell_.data(), cell_.data());
    simd::accumulate(candidate, cell_.data());
    clip_if_set(cell_, static_cast<float>(node_.option("cell_clip").real()));
  }

  void update_output(std::int64_t step) {
    const std::span<float> gate = open_gate(kOutputGate, step);
    scratch_ = cell_;
    apply_activation(activation_, scratch_);
    multiply_each(gate, scratch_.data(), projects_ ? scratch_.data() : output_.data());
    if (!projects_) return;
    const float* bias = optional_floats(node_, ports_.projection() + 1, outputs_, "the bias");
    for (std::size_t i = 0; i < output_.size(); ++i) {
      output_[i] = bias != nullptr ? bias[i % outputs_] : 0;
    }
    weights_.multiply_add(node_, ports_.projection(), scratch_.data(), input_.batch(), cells_,
                          output_);
    clip_if_set(output_, static_cast<float>(node_.option("proj_clip").real()));
  }

  const Node& node_;
  RecurrentWeights& weights_;
  LstmPorts ports_;
  const Sequence& input_;
  std::int64_t cells_;
  bool coupled_;  // The input gate is 1 minus the forget gate.
  bool projects_;
  bool diagonal_;
  std::int64_t outputs_;
  Activation activation_;
  std::vector<float> output_;
  std::vector<float> cell_;
  std::vector<float> scratch_;
  std::array<Gate, 4> gates_;
};

class LstmKernel : public Kernel {
 public:
  explicit LstmKernel(Node& /*node*/) {}

  void run(Node& node) override {
    announce_lstm(node);
    if (node.op->code == Op::BIDIRECTIONAL_SEQUENCE_LSTM) return run_both_ways(node);
    if (node.option("kernel_type").integer() == 1) return run_basic(node);
    const Sequence input(node.input(0),
                         node.op->code == Op::LSTM || node.option("time_major").flag());
    const Array result = LstmPass(node, weights_, {.may_normalize = true}, input, {}).run();
    input.emit({&result, 1}, node.output());
  }

 private:
  void run_both_ways(Node& node) {
    constexpr LstmPorts kForward{.weights = 1, .state = 35, .auxiliary_weights = 40};
    constexpr LstmPorts kBackward{
        .weights = 18, .state = 37, .auxiliary_weights = 44, .backward = true};
    const TwoWayInputs inputs(node, 39, kForward.auxiliary_weights + kForgetGate);
    inputs.emit(node,
                {LstmPass(node, weights_, kForward, inputs.forward, inputs.auxiliary).run(),
                 LstmPass(node, weights_, kBackward, inputs.backward, inputs.auxiliary).run()});
  }

  // One matrix over the input and the last output side by side gives the input gate, the
  // candidate, the forget gate and the output gate. Both intermediate results are outputs too.
  void run_basic(Node& node) {
    const Sequence input(node.input(0), true);
    const Shape shape{input.batch(), node.input(1).dim(1)};
    const std::int64_t cells = shape[1];
    std::vector<float> cell = read_state(node, 4, product(shape));
    std::array<Array, 2> parts;
    for (std::size_t i = 0; i < 2; ++i) {
      parts[i].share(node.input(i), with_axis(node.input(i).shape(), 0, 1));
    }
    input.emit(parts, node.output(2));
    const std::span<float> sums = biased_rows(node.output(3), input.batch(), 4 * cells,
                                              floats_of(node.input(3), 4 * cells, "the bias"));
    weights_.multiply_add(node, 2, node.output(2).values<float>().data(), input.batch(),
                          input.depth() + cells, sums);
    const std::span<float> out = node.output(0).allocate<float>(shape);
    const auto logistic = [](float x) { return 1 / (1 + std::exp(-x)); };
    for (std::int64_t i = 0; i < std::ssize(out); ++i) {
      const float* sum = sums.data() + i / cells * 4 * cells + i % cells;
      cell[i] = logistic(sum[0]) * std::tanh(sum[cells]) + logistic(sum[2 * cells]) * cell[i];
      out[i] = logistic(sum[3 * cells]) * std::tanh(cell[i]);
    }
    std::ranges::copy(cell, node.output(1).allocate<float>(shape).begin());
    if (node.graph->tensors[node.op->inputs[1]].is_variable) write_state(node, 1, out);
    if (node.graph->tensors[node.op->inputs[4]].is_variable) write_state(node, 4, cell);
  }

  RecurrentWeights weights_;
};

}  // namespace

void add_lstm_kernels(Registry& registry) {
  for (const Op code :
       {Op::LSTM, Op::UNIDIRECTIONAL_SEQUENCE_LSTM, Op::BIDIRECTIONAL_SEQUENCE_LSTM}) {
    registry.add(code, floating(stateful<LstmKernel>(), {0, 2}));
  }
}

}  // namespace litelens::kernels
