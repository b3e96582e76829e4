#pragma once

#include "core/kernels/quantized/packed_matrix.h"
#include "core/kernels/quantized/steps.h"

namespace litelens::quantized {

struct LayerPorts {
  std::size_t input = 0;
  std::size_t weights = 1;
  std::size_t bias = 2;
  int channel_axis = 0;  // Of the weights.
};

// What comes before and after the sums of a convolution or a matrix product. Integer activations
// lose their zero point and are requantized at the end; float ones are quantized sample by sample,
// and the sums scaled back to floats. The output is a list of rows with one value per channel.
class Layer {
 public:
  // `output_shape` is that of the first run.
  Layer(const Node& node, const LayerPorts& ports, const Shape& output_shape);
  Layer(const Layer&) = delete;
  Layer& operator=(const Layer&) = delete;

  const Weights& weights() const { return weights_; }
  std::int64_t channels() const { return channels_; }
  Sums& sums() { return sums_; }

  // Allocates the output and returns the input's steps. Both divide evenly into `samples`.
  Steps begin(const Node& node, const Shape& output_shape, std::int64_t samples);

  // Turns sums() into these rows of the output.
  void write(const Steps& input, std::int64_t first_row, std::int64_t rows);

  // Sums and writes the product of some rows of the input, where each row is a sample.
  void multiply_rows(const Node& node, const PackedMatrix& matrix, const Steps& input,
                     std::int64_t input_row, std::int64_t output_row, std::int64_t rows);

  // The output of a layer with float activations.
  std::span<float> floats(const Node& node) const;

 private:
  void prepare_hybrid(const Node& node, const LayerPorts& ports);
  void prepare_integer(const Node& node, const LayerPorts& ports);
  void tile_channels(const std::vector<std::int64_t>& bias,
                     const std::vector<Multiplier>& multipliers);
  void write_floats(const float* scales, std::int64_t scale_row, std::int64_t first_row,
                    std::int64_t rows);
  void write_steps(const Destination& out, std::int64_t rows);

  enum class Output { Floats, Steps, Sums };
  Output kind_ = Output::Steps;
  std::size_t input_;
  std::int64_t channels_;
  Weights weights_;
  Sums sums_;
  Destination out_;

  std::vector<float> scales_;
  std::vector<float> float_bias_;
  FloatRange clamp_{};
  bool asymmetric_ = false;
  std::int64_t rows_per_sample_ = 1;

  std::int32_t input_zero_point_ = 0;
  std::vector<double> wide_bias_;
  std::vector<double> wide_factors_;
  std::vector<std::int32_t> tiled_;
  ChannelScaling scaling_{};  // Points into tiled_.
};

// Makes a kernel that packs its weights once, or on every run if one of `packed` can change.
KernelFactory packing(KernelFactory make, std::vector<std::size_t> packed);

}  // namespace litelens::quantized
