#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/formats/writer/draft.h"
#include "core/model/operator_table.h"

// A convolution or fully connected layer, seen as a matrix with a row for each output channel.
namespace litelens {

struct Layer {
  LayerPorts ports;
  std::size_t outputs = 0;
  std::size_t height = 1;  // Of its window.
  std::size_t width = 1;
  std::size_t group_inputs = 0;  // The channels that one output reads: 1 if it is depthwise.

  std::size_t columns() const { return height * width * group_inputs; }
  bool is_depthwise() const { return ports.channel_axis > 0; }
};

// Nothing unless its weights and bias are plain float constants.
std::optional<Layer> float_layer(const Subgraph& graph, const Operator& op);

// A constant's real values.
std::vector<float> float_values(const Subgraph& graph, int constant);

// By operator: whether it is a layer whose weights another reads too. Such weights must come out
// the same for all, or the file would hold them twice.
std::vector<bool> layers_sharing_weights(const Subgraph& graph);

struct FloatWeights {
  std::vector<float> matrix;
  std::vector<float> bias;  // Zeros if the layer has none.
};

FloatWeights read_weights(const Subgraph& graph, const Operator& op, const Layer& layer);

struct IntegerWeights {
  std::vector<std::int8_t> matrix;
  std::vector<float> scales;  // By row.
  std::vector<float> bias;

  FloatWeights real() const;
};

// What a row's scale must be at least, beside holding the row.
struct ScaleFloor {
  double per_bias = 0;  // Times the magnitude of its bias, or that would overflow.
  double least = 0;

  float scale_for(float largest_weight, float bias) const;
};

// For a layer between activations of these scales and this type.
ScaleFloor scale_floor(double input_scale, double output_scale, Type activations);

inline constexpr float kLargestWeightStep = 127;

// Each to its nearest step.
IntegerWeights round_weights(FloatWeights weights, std::size_t rows, const ScaleFloor& floor);

// From rows to the order in which the file holds them.
template <typename T>
std::vector<T> in_file_order(std::vector<T> matrix, const Layer& layer) {
  if (!layer.is_depthwise()) return matrix;
  std::vector<T> stored(matrix.size());
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    stored[i % layer.columns() * layer.outputs + i / layer.columns()] = matrix[i];
  }
  return stored;
}

// Gives the operator a weight tensor of its own with these values.
void store_weights(GraphDraft& draft, int op, const Layer& layer, const IntegerWeights& weights);

}  // namespace litelens
