#include "core/kernels/quantized/layer.h"

#include <numeric>
#include "core/model/operator_table.h"

namespace litelens::quantized {
namespace {

bool is_matrix_product(const Node& node) { return has_trait(*node.op, Trait::MatrixProduct); }

// Matrix products have an option for it. The runtime's convolutions have none: CONV_2D quantizes
// symmetrically unless its channels differ in scale, and the others never do.
bool quantizes_asymmetrically(const Node& node, const std::vector<float>& scales) {
  if (is_matrix_product(node)) return node.option("asymmetric_quantize_inputs").flag();
  return node.op->code != Op::CONV_2D ||
         std::ranges::adjacent_find(scales, std::not_equal_to()) != scales.end();
}

}  // namespace

Layer::Layer(const Node& node, const LayerPorts& ports, const Shape& output_shape)
    : input_(ports.input),
      channels_(node.input(ports.weights).dim(ports.channel_axis)),
      sums_(node.input(ports.input).type() == Type::Int16 ||
            node.input(ports.weights).type() == Type::Int16) {
  require(node.input(ports.weights).size() > 0, "the weights are empty");
  node.output().announce(output_shape);
  if (node.input(ports.input).type() == Type::Float32) {
    prepare_hybrid(node, ports);
  } else {
    prepare_integer(node, ports);
  }
}

void Layer::prepare_hybrid(const Node& node, const LayerPorts& ports) {
  require_same_type(node.input(ports.input), node.output());
  kind_ = Output::Floats;
  scales_ = channel_scales(node.input(ports.weights), ports.channel_axis);
  asymmetric_ = quantizes_asymmetrically(node, scales_);
  weights_ = hybrid_weights(node.input(ports.weights));
  float_bias_ = hybrid_bias(node, ports.bias, channels_);
  const Clamp clamp = clamp_of(fused_activation(node));
  clamp_ = {clamp.min, clamp.max};
}

void Layer::prepare_integer(const Node& node, const LayerPorts& ports) {
  const Array& input = node.input(ports.input);
  const Array& weights = node.input(ports.weights);
  const KernelAffine in = input_affine(input);
  input_zero_point_ = in.zero_point;
  if (node.op->code == Op::BATCH_MATMUL && node.output().type() == Type::Int32 &&
      !sums_.is_wide()) {
    kind_ = Output::Sums;
    weights_ = integer_weights(weights);
    return;
  }
  out_ = output_limits(node.output(), clamp_of(fused_activation(node)));
  const std::vector<float> weight_scales = channel_scales(weights, ports.channel_axis);
  weights_ = integer_weights(weights);
  const std::vector<std::int64_t> bias = integer_bias(node, ports.bias, channels_);
  std::vector<Multiplier> multipliers;
  const bool one_scale = weights.quantization().scales.size() == 1;
  const double output_scale = output_affine(node.output()).scale;
  for (const float scale : weight_scales) {
    const double product = sum_scale(*node.op, input.type(), one_scale, in.scale, scale);
    multipliers.push_back(to_multiplier(product / output_scale));
  }
  if (!sums_.is_wide()) return tile_channels(bias, multipliers);

  // With an int32 bias, the runtime sums even 16-bit activations in 32 bits.
  const bool is_narrowed = node.has_input(ports.bias)
                               ? node.input(ports.bias).type() == Type::Int32
                               : node.option("quantized_bias_type").text() == "INT32";
  wide_bias_.resize(channels_ + kSlack);
  wide_factors_.resize(channels_ + kSlack, 1);
  if (is_narrowed) return tile_channels(bias, multipliers);
  std::ranges::copy(bias, wide_bias_.begin());
  std::ranges::transform(multipliers, wide_factors_.begin(), wide_factor);
}

// Few channels are repeated until they fill whole vectors.
void Layer::tile_channels(const std::vector<std::int64_t>& bias,
                          const std::vector<Multiplier>& multipliers) {
  std::int64_t period = channels_ < 128 ? std::lcm(channels_, std::int64_t{64}) : channels_;
  if (period > 1024) period = channels_;
  const std::int64_t stride = period + kSlack;
  tiled_.resize(4 * stride);
  for (std::int64_t i = 0; i < period; ++i) {
    const Multiplier by = multipliers[i % channels_];
    tiled_[i] = saturate<std::int32_t>(bias[i % channels_]);
    tiled_[stride + i] = by.value;
    tiled_[2 * stride + i] = std::max(by.shift, 0);
    tiled_[3 * stride + i] = std::max(-by.shift, 0);
  }
  scaling_ = {tiled_.data(), &tiled_[stride], &tiled_[2 * stride], &tiled_[3 * stride], period};
}

Steps Layer::begin(const Node& node, const Shape& output_shape, std::int64_t samples) {
  const Array& input = node.input(input_);
  out_ = allocate_output(node.output(), output_shape, out_);
  if (kind_ != Output::Floats) return steps_of(input, input_zero_point_);
  Steps steps;
  std::int16_t* data = allocate_steps(steps, input, input.size());
  if (node.output().size() == 0) return steps;
  if (!is_matrix_product(node)) rows_per_sample_ = node.output().size() / channels_ / samples;
  quantize_rows(input.values<float>().data(), samples, input.size() / samples, asymmetric_, data,
                steps.scales);
  return steps;
}

void Layer::write(const Steps& input, std::int64_t first_row, std::int64_t rows) {
  const std::int64_t first = first_row * channels_;
  if (kind_ == Output::Floats) {
    write_floats(input.scales.data(), first_row, first_row, rows);
  } else if (kind_ == Output::Sums) {
    std::copy_n(sums_.narrow(), rows * channels_,
                reinterpret_cast<std::int32_t*>(out_.data) + first);
  } else {
    write_steps(out_.from(first), rows);
  }
}

void Layer::multiply_rows(const Node& node, const PackedMatrix& matrix, const Steps& input,
                          std::int64_t input_row, std::int64_t output_row, std::int64_t rows) {
  const std::int64_t block = rows_per_block(channels_);
  for (std::int64_t done = 0; done < rows; done += block) {
    node.host->check_stop();
    const std::int64_t count = std::min(block, rows - done);
    const std::int16_t* in = input.data + (input_row + done) * matrix.depth();
    sums_.resize(count * channels_);
    sums_.multiply(matrix, {in, matrix.depth(), count, nullptr, channels_});
    if (kind_ == Output::Floats) {
      write_floats(input.scales.data(), input_row + done, output_row + done, count);
    } else {
      write(input, output_row + done, count);
    }
  }
}

std::span<float> Layer::floats(const Node& node) const {
  return {reinterpret_cast<float*>(out_.data), node.output().values<float>().size()};
}

void Layer::write_floats(const float* scales, std::int64_t scale_row, std::int64_t first_row,
                         std::int64_t rows) {
  float* out = reinterpret_cast<float*>(out_.data) + first_row * channels_;
  for (std::int64_t row = 0; row < rows; ++row) {
    sums_to_floats(sums_.narrow() + row * channels_, channels_,
                   scales[(scale_row + row) / rows_per_sample_], scales_.data(), float_bias_.data(),
                   clamp_, out + row * channels_);
  }
}

void Layer::write_steps(const Destination& out, std::int64_t rows) {
  const std::int64_t count = rows * channels_;
  for (std::int64_t first = 0; sums_.is_wide() && first < count; first += channels_) {
    scale_wide(sums_.wide() + first, wide_bias_.data(), wide_factors_.data(), channels_,
               sums_.narrow() + first);
  }
  if (tiled_.empty()) {
    store_steps(sums_.narrow(), count, out);
  } else {
    rescale_channels(sums_.narrow(), count, scaling_, out);
  }
}

KernelFactory packing(KernelFactory make, std::vector<std::size_t> packed) {
  return [make = std::move(make), packed = std::move(packed)](Node& node) {
    const bool can_change = std::ranges::any_of(
        packed, [&](std::size_t i) { return node.has_input(i) && !node.is_constant(i); });
    if (!can_change) return make(node);
    return stateless([make](Node& current) { make(current)->run(current); })(node);
  };
}

}  // namespace litelens::quantized
