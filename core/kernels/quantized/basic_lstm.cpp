#include <cmath>

#include "core/kernels/quantized/families.h"
#include "core/kernels/quantized/step_product.h"

// The old converter's uint8 LSTM cell: one matrix for all gates, and its state as plain inputs and
// outputs. Its units are fixed: 1/128 round 128 for activations, and Q4.11 for the cell state.
namespace litelens::quantized {
namespace {

enum BasicInput { kNewRows, kLastOutput, kAllWeights, kAllBiases, kLastCell };
enum BasicOutput { kNextOutput, kNextCell, kJoinedRows, kGateSums };

std::int32_t q15_product(std::int32_t a, std::int32_t b) { return (a * b + (1 << 14)) >> 15; }

StepProduct basic_gates(const Node& node) {
  const float cell_scale = input_affine(node.output(kNextCell), "cell state").scale;
  require(std::abs(std::log2(cell_scale) + 11) < 1e-3, "the cell state needs the scale 2^-11");
  const Array& weights = node.input(kAllWeights);
  require_weights(weights, 2);
  require(weights.dim(0) % 4 == 0, "{} units do not make four gates", weights.dim(0));
  const float bias_scale = input_affine(node.input(kAllBiases), "bias").scale;
  return {weights, weights.dim(0), weights.dim(1), integer_bias(node, kAllBiases, weights.dim(0)),
          to_multiplier(4096 * bias_scale)};
}

class BasicLstm : public Kernel {
 public:
  explicit BasicLstm(Node& node) : gates_(basic_gates(node)) {}

  void run(Node& node) override {
    require_rank(node.input(kNewRows), 2, "the input");
    const std::int64_t batch = node.input(kNewRows).dim(0);
    const std::int64_t inputs = node.input(kNewRows).dim(1);
    const std::int64_t cells = node.input(kAllWeights).dim(0) / 4;
    const std::int64_t depth = node.input(kAllWeights).dim(1);
    require(inputs == depth - cells, "the weights do not take rows of {}", inputs);
    kernels::require_shape(node.input(kLastOutput), {batch, cells}, "the last output");
    kernels::require_shape(node.input(kLastCell), {batch, cells}, "the cell state");

    const std::uint8_t* rows = node.input(kNewRows).values<std::uint8_t>().data();
    const std::uint8_t* last_output = node.input(kLastOutput).values<std::uint8_t>().data();
    const std::int16_t* last_cell = node.input(kLastCell).values<std::int16_t>().data();
    std::uint8_t* output = node.output(kNextOutput).allocate<std::uint8_t>({batch, cells}).data();
    std::int16_t* cell = node.output(kNextCell).allocate<std::int16_t>({batch, cells}).data();
    std::uint8_t* joined = node.output(kJoinedRows).allocate<std::uint8_t>({batch, depth}).data();
    std::int16_t* sums = node.output(kGateSums).allocate<std::int16_t>({batch, 4 * cells}).data();
    std::vector<std::int16_t> steps(depth + kSlack);
    for (std::int64_t row = 0; row < batch; ++row, joined += depth, sums += 4 * cells) {
      const std::int64_t first = row * cells;
      std::copy_n(last_output + first, cells, std::copy_n(rows + row * inputs, inputs, joined));
      bytes_to_steps(reinterpret_cast<const std::byte*>(joined), false, 128, depth, steps.data());
      std::ranges::transform(gates_(steps.data()), sums, saturate<std::int16_t>);
      advance({sums, sums + 4 * cells}, last_cell + first, cell + first, output + first);
    }
  }

 private:
  static void advance(std::vector<std::int16_t> gates, const std::int16_t* last_cell,
                      std::int16_t* cell, std::uint8_t* output) {
    const std::size_t cells = gates.size() / 4;
    const auto gate = [&](std::size_t i) { return std::span(gates).subspan(i * cells, cells); };
    const auto admit = gate(0);
    const auto candidate = gate(1);
    const auto keep = gate(2);
    const auto emit = gate(3);
    for (const auto& values : {admit, keep, emit}) gate_logistic(values);
    gate_tanh(3, candidate);
    for (std::size_t i = 0; i < cells; ++i) {
      cell[i] = saturate<std::int16_t>(shift_right_rounded(q15_product(admit[i], candidate[i]), 4) +
                                       q15_product(keep[i], last_cell[i]));
      candidate[i] = saturate<std::int16_t>(2LL * cell[i]);
    }
    gate_tanh(3, candidate);
    for (std::size_t i = 0; i < cells; ++i) {
      const std::int32_t steps = shift_right_rounded(q15_product(emit[i], candidate[i]), 8);
      output[i] = saturate<std::uint8_t>(128 + steps);
    }
  }

  StepProduct gates_;
};

}  // namespace

std::unique_ptr<Kernel> make_basic_lstm(Node& node) { return std::make_unique<BasicLstm>(node); }

}  // namespace litelens::quantized
