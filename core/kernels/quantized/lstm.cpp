#include <cmath>
#include <optional>

#include "core/kernels/quantized/families.h"
#include "core/kernels/quantized/step_product.h"

// The integer LSTM with 8-bit input, weights and output, and 16-bit gates and cell state.
namespace litelens::quantized {
namespace {

enum GateKind { kInputGate, kForgetGate, kCellGate, kOutputGate };

// Positions of the operator's inputs. A gate's own is the first plus its kind.
constexpr std::size_t kInputWeights = 1;
constexpr std::size_t kRecurrentWeights = 5;
constexpr std::array<std::size_t, 4> kPeepholes = {9, 10, SIZE_MAX, 11};
constexpr std::size_t kGateBiases = 12;
constexpr std::size_t kProjection = 16;
constexpr std::size_t kProjectionBias = 17;
constexpr std::size_t kOutputState = 18;
constexpr std::size_t kCellState = 19;
constexpr std::size_t kNormWeights = 20;

// The intermediate tensors hold only scales: one for each gate, then the hidden value's.
constexpr std::size_t kHiddenIntermediate = 4;

KernelAffine intermediate_affine(const Node& node, std::size_t position, Type type) {
  require(position < node.op->intermediates.size() && node.op->intermediates[position] != kNone,
          "it lacks the intermediate tensors that hold its scales");
  const Tensor& tensor = node.graph->tensors[node.op->intermediates[position]];
  return output_affine(Array(type, nullptr, &*tensor.quantization), "intermediate tensor");
}

struct LstmSizes {
  explicit LstmSizes(const Node& node) {
    require_weights(node.input(kInputWeights + kOutputGate), 2);
    require_weights(node.input(kRecurrentWeights + kOutputGate), 2);
    cells = node.input(kInputWeights + kOutputGate).dim(0);
    inputs = node.input(kInputWeights + kOutputGate).dim(1);
    outputs = node.input(kRecurrentWeights + kOutputGate).dim(1);
    const float scale = output_affine(node.state(kCellState), "cell state").scale;
    const double bits = std::log2(scale) + 15;
    cell_integer_bits = round_to_int(bits);
    require(std::abs(bits - cell_integer_bits) < 1e-3 && cell_integer_bits >= 0 &&
                cell_integer_bits <= kMostTanhIntegerBits,
            "the cell state has the scale {}, where a power of two from 2^-15 to 2^-9 is needed",
            scale);
  }

  std::int64_t inputs;
  std::int64_t cells;
  std::int64_t outputs;
  int cell_integer_bits;
};

std::vector<std::int16_t> per_cell_weights(const Node& node, std::size_t position,
                                           std::int64_t cells) {
  if (!node.has_input(position)) return {};
  const auto values = node.input(position).values<std::int16_t>();
  require(std::ssize(values) == cells, "input {} has {} values for {} cells", position,
          values.size(), cells);
  return {values.begin(), values.end()};
}

// Which cells of a sequence its peepholes see. The runtime counts a row as long as the output, so
// behind a narrower projection the weights repeat early, and the batch's last cells go without.
struct PeepholeReach {
  std::int64_t first;  // Of this sequence, among the cells of those that step together.
  std::int64_t end;
  std::int64_t period;
};

class Gate {
 public:
  Gate(const Node& node, const LstmSizes& sizes, GateKind kind)
      : kind_(kind),
        norm_weights_(per_cell_weights(node, kNormWeights + kind, sizes.cells)),
        peephole_(per_cell_weights(node, kPeepholes[kind], sizes.cells)),
        bias_(integer_bias(node, kGateBiases + kind, sizes.cells)),
        scale_(norm_weights_.empty() ? 0x1p-12F
                                     : intermediate_affine(node, kind, Type::Int16).scale),
        from_input_(node.input(kInputWeights + kind), sizes.cells, sizes.inputs,
                    norm_weights_.empty() ? bias_ : std::vector<std::int64_t>(),
                    to_gate(node, kInputWeights + kind, input_affine(node.input(0)).scale)),
        from_state_(node.input(kRecurrentWeights + kind), sizes.cells, sizes.outputs, {},
                    to_gate(node, kRecurrentWeights + kind,
                            input_affine(node.state(kOutputState), "output state").scale)),
        values_(sizes.cells) {
    if (!peephole_.empty()) {
      from_cell_ = to_gate(node, kPeepholes[kind], std::ldexp(1.0F, sizes.cell_integer_bits - 15));
    }
    if (!norm_weights_.empty()) {
      const float scale = weight_scale(node, kNormWeights + kind);
      from_norm_ = to_multiplier(scale * 4096.0);
      least_variance_ = std::max(1, round_to_int(std::trunc(10000 * scale)));
    }
  }

  // The gate's values as Q0.15.
  const std::int16_t* operator()(const std::int16_t* input, const std::int16_t* state,
                                 const std::int16_t* cell, PeepholeReach reach) {
    const auto first = from_input_(input);
    const auto second = from_state_(state);
    for (std::size_t i = 0; i < values_.size(); ++i) {
      values_[i] =
          saturate<std::int16_t>(std::int64_t{second[i]} + saturate<std::int16_t>(first[i]));
    }
    for (std::int64_t i = 0;
         i < std::min<std::int64_t>(std::ssize(peephole_), reach.end - reach.first); ++i) {
      const std::int32_t weight = peephole_[(reach.first + i) % reach.period];
      const std::int64_t glimpse = rescale(weight * cell[i], from_cell_);
      values_[i] = saturate<std::int16_t>(values_[i] + glimpse);
    }
    if (!norm_weights_.empty()) normalize();
    if (kind_ == kCellGate) {
      gate_tanh(3, values_);
    } else {
      gate_logistic(values_);
    }
    return values_.data();
  }

 private:
  Multiplier to_gate(const Node& node, std::size_t weights, float operand_scale) const {
    return to_multiplier(weight_scale(node, weights) * operand_scale / scale_);
  }

  // The mean and the normalized values have 10 fractional bits.
  void normalize() {
    const std::int64_t count = std::ssize(values_);
    std::int64_t sum = 0;
    std::int64_t squares = 0;
    for (const std::int64_t value : values_) {
      sum += value;
      squares += value * value;
    }
    const std::int64_t mean = sum * 1024 / count;
    const auto variance =
        saturate<std::int32_t>((squares * ((1 << 20) / count) - mean * mean) / (1 << 20));
    const Multiplier to_unit = inverse_square_root(variance < 1 ? least_variance_ : variance);
    for (std::int64_t i = 0; i < count; ++i) {
      const std::int64_t normal =
          rescale(saturate<std::int32_t>(1024LL * values_[i] - mean), to_unit);
      const std::int64_t weighted = normal * norm_weights_[i] + bias_[i];
      const auto whole = saturate<std::int32_t>((weighted + (weighted > 0 ? 512 : -512)) / 1024);
      values_[i] = saturate<std::int16_t>(rescale(whole, from_norm_));
    }
  }

  GateKind kind_;
  std::vector<std::int16_t> norm_weights_;
  std::vector<std::int16_t> peephole_;
  std::vector<std::int64_t> bias_;
  float scale_;
  StepProduct from_input_;
  StepProduct from_state_;
  Multiplier from_cell_;
  Multiplier from_norm_;
  std::int32_t least_variance_ = 1;
  std::vector<std::int16_t> values_;
};

// The stored value that a clip option stands for; the type's own limit without one.
std::int32_t clip_of(const Node& node, std::string_view option, float scale, std::int32_t largest) {
  const float steps = std::trunc(static_cast<float>(node.option(option).real()) / scale);
  return steps >= 1 ? std::min(round_to_int(steps), largest) : largest + 1;
}

class IntegerLstm : public Kernel {
 public:
  explicit IntegerLstm(Node& node) : sizes_(node), hidden_(sizes_.cells + kSlack) {
    require(node.input(0).type() == Type::Int8 && node.output().type() == Type::Int8 &&
                node.state(kOutputState).type() == Type::Int8 &&
                node.state(kCellState).type() == Type::Int16,
            "it needs an int8 input, output and output state, and an int16 cell state");
    for (const GateKind kind : {kInputGate, kForgetGate, kCellGate, kOutputGate}) {
      if (kind == kInputGate && !node.has_input(kInputWeights)) continue;
      gates_[kind].emplace(node, sizes_, kind);
    }
    const KernelAffine hidden = intermediate_affine(node, kHiddenIntermediate, Type::Int8);
    const KernelAffine state = output_affine(node.state(kOutputState), "output state");
    to_hidden_ = to_multiplier(static_cast<float>(0x1p-30 / hidden.scale));
    hidden_zero_point_ = hidden.zero_point;
    state_zero_point_ = state.zero_point;
    cell_clip_ = clip_of(node, "cell_clip", input_affine(node.state(kCellState)).scale, 32767);
    if (!node.has_input(kProjection)) {
      require(sizes_.outputs == sizes_.cells, "{} cells need a projection to give {} outputs",
              sizes_.cells, sizes_.outputs);
      return;
    }
    projection_clip_ = clip_of(node, "proj_clip", output_affine(node.output()).scale, 127);
    projection_.emplace(
        node.input(kProjection), sizes_.outputs, sizes_.cells,
        integer_bias(node, kProjectionBias, sizes_.outputs),
        to_multiplier(weight_scale(node, kProjection) * hidden.scale / state.scale));
  }

  void run(Node& node) override {
    const Array& input = node.input(0);
    require(input.rank() == 2 || input.rank() == 3, "the input has {} dimensions, not 2 or 3",
            input.rank());
    require(input.dim(-1) == sizes_.inputs, "the input has rows of {}, where the weights take {}",
            input.dim(-1), sizes_.inputs);
    const bool time_major = node.op->code == Op::LSTM || node.option("time_major").flag();
    const std::int64_t batch = input.dim(input.rank() == 3 && time_major ? 1 : 0);
    const std::int64_t rows = input.size() / sizes_.inputs;
    auto state = read_state(node, kOutputState, kernels::times(batch, sizes_.outputs));
    auto cell = read_state(node, kCellState, kernels::times(batch, sizes_.cells));
    Shape shape = input.shape();
    shape.back() = sizes_.outputs;
    const Destination out =
        allocate_output(node.output(), shape, output_limits(node.state(kOutputState)));
    const Steps steps = steps_of(input, input_affine(input).zero_point);
    const std::int64_t period = std::min(sizes_.outputs, sizes_.cells);
    for (std::int64_t row = 0; row < rows; ++row) {
      node.host->check_stop();
      const std::int64_t sequence = time_major ? row % batch : row / (rows / batch);
      const std::span own_state(&state[sequence * sizes_.outputs], sizes_.outputs);
      advance(steps.data + row * sizes_.inputs, own_state, &cell[sequence * sizes_.cells],
              time_major ? PeepholeReach{sequence * sizes_.cells, batch * period, period}
                         : PeepholeReach{0, period, period});
      store_row(own_state, out.from(row * sizes_.outputs));
    }
    write_state(node, kOutputState, state);
    write_state(node, kCellState, cell);
  }

 private:
  void advance(const std::int16_t* input, std::span<std::int16_t> state, std::int16_t* cell,
               PeepholeReach reach) {
    const auto gate = [&](GateKind kind) {
      return gates_[kind] ? (*gates_[kind])(input, state.data(), cell, reach) : nullptr;
    };
    const std::int16_t* admit = gate(kInputGate);
    const std::int16_t* keep = gate(kForgetGate);
    const std::int16_t* candidate = gate(kCellGate);
    for (std::int64_t i = 0; i < sizes_.cells; ++i) {
      const std::int32_t share = admit != nullptr ? admit[i] : 32767 - keep[i];
      const std::int32_t sum =
          shift_right_rounded(keep[i] * cell[i], 15) +
          shift_right_rounded(share * candidate[i], 15 + sizes_.cell_integer_bits);
      hidden_[i] = cell[i] = saturate<std::int16_t>(std::clamp(sum, -cell_clip_, cell_clip_));
    }
    const std::int16_t* emit = gate(kOutputGate);
    gate_tanh(sizes_.cell_integer_bits, std::span(hidden_).first(sizes_.cells));

    // Before a projection, the runtime applies the hidden zero point with the other sign.
    const std::int64_t offset = projection_ ? -hidden_zero_point_ : hidden_zero_point_;
    const std::int64_t zero_point = projection_ ? offset : state_zero_point_;
    for (std::int64_t i = 0; i < sizes_.cells; ++i) {
      const auto stored = saturate<std::int8_t>(rescale(emit[i] * hidden_[i], to_hidden_) + offset);
      hidden_[i] = static_cast<std::int16_t>(stored - zero_point);
    }
    if (!projection_) {
      std::copy_n(hidden_.begin(), state.size(), state.begin());
      return;
    }
    std::ranges::transform((*projection_)(hidden_.data()), state.begin(), [&](std::int64_t sum) {
      const std::int32_t stored = saturate<std::int8_t>(sum + state_zero_point_);
      return std::clamp(stored, -projection_clip_, projection_clip_) - state_zero_point_;
    });
  }

  LstmSizes sizes_;
  std::array<std::optional<Gate>, 4> gates_;
  std::optional<StepProduct> projection_;
  std::vector<std::int16_t> hidden_;
  Multiplier to_hidden_;
  std::int32_t hidden_zero_point_ = 0;
  std::int32_t state_zero_point_ = 0;
  std::int32_t cell_clip_ = 0;
  std::int32_t projection_clip_ = 0;
};

}  // namespace

std::unique_ptr<Kernel> make_integer_lstm(Node& node) {
  return std::make_unique<IntegerLstm>(node);
}

}  // namespace litelens::quantized
