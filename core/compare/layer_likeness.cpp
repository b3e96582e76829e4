#include "core/compare/layer_likeness.h"

#include <algorithm>
#include <cmath>

#include "core/model/operator_table.h"
#include "core/model/tensor_values.h"

namespace litelens {
namespace {

constexpr std::int64_t kTinyConstantValues = 8;
constexpr std::int64_t kWeightSampleValues = 96;

void add_constant_traits(const Subgraph& graph, int index, LayerTraits& traits) {
  const Tensor& tensor = graph.tensors[index];
  if (tensor.data.empty() || tensor.blocking_fault() != nullptr) return;
  const TensorValues values(graph, index);
  if (values.size() <= kTinyConstantValues) {
    for (std::int64_t i = 0; i < values.size(); ++i) {
      traits.parameters.push_back(values.at(i, Reading::Real));
    }
    return;
  }
  if (!holds_real_values(tensor) || values.size() <= element_count(traits.weight_shape)) return;
  traits.weight_shape = tensor.shape;
  traits.weight_sample.clear();
  const std::int64_t count = std::min(values.size(), kWeightSampleValues);
  for (std::int64_t i = 0; i < count; ++i) {
    traits.weight_sample.push_back(values.at(i * (values.size() - 1) / (count - 1), Reading::Real));
  }
}

double sample_cosine(const std::vector<double>& a, const std::vector<double>& b) {
  double product = 0;
  double a_energy = 0;
  double b_energy = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    product += a[i] * b[i];
    a_energy += a[i] * a[i];
    b_energy += b[i] * b[i];
  }
  const double cosine = product / std::sqrt(a_energy * b_energy);
  return std::isfinite(cosine) ? std::max(cosine, 0.0) : 0;
}

bool parameters_agree(const std::vector<double>& a, const std::vector<double>& b) {
  double largest = 0;
  for (const double value : a) largest = std::max(largest, std::abs(value));
  return std::ranges::equal(a, b, [&](double x, double y) {
    const bool are_whole = x == std::floor(x) && y == std::floor(y);
    return x == y || (!are_whole && std::abs(x - y) <= 0.02 * largest);
  });
}

}  // namespace

bool is_meaningful_option(std::string_view name) {
  // A reshape's shape shows in its output.
  return name != "asymmetric_quantize_inputs" && name != "quantized_bias_type" &&
         name != "pot_scale_int16" && name != "new_shape" && !name.ends_with("subgraph_index");
}

std::vector<LayerTraits> layer_traits(const LayerGraph& layers) {
  const Subgraph& graph = layers.graph;
  std::vector<LayerTraits> result(graph.operators.size());
  for (const int index : layers.layers) {
    const Operator& op = graph.operators[index];
    LayerTraits& traits = result[index];
    if (!op.outputs.empty()) {
      traits.name = plain_tensor_name(graph.tensors[op.outputs[0]].name);
      traits.name_stem = traits.name.substr(0, traits.name.find(';'));
      traits.name_stem.erase(traits.name_stem.find_last_not_of("0123456789") + 1);
      traits.shape = graph.tensors[op.outputs[0]].shape;
    }
    for (const Field& field : op.options->fields()) {
      if (is_meaningful_option(field.name)) traits.options += value_text(field.value) + ";";
    }
    for (std::size_t position = 0; position < op.inputs.size(); ++position) {
      const int constant = layers.constant(op, position);
      if (constant != kNone) add_constant_traits(graph, constant, traits);
    }
    if (!traits.weight_sample.empty()) traits.outline = op.name + shape_text(traits.weight_shape);
  }
  return result;
}

double layer_likeness(const Operator& a, const LayerTraits& a_traits, const Operator& b,
                      const LayerTraits& b_traits) {
  double points = -4;
  if (a.name == b.name) {
    points = a_traits.options == b_traits.options ? 1.5 : 0.5;
    if (!a_traits.parameters.empty() && a_traits.parameters.size() == b_traits.parameters.size()) {
      points += parameters_agree(a_traits.parameters, b_traits.parameters) ? 0.5 : -1.5;
    }
  } else if (has_trait(a, Trait::Reshapes) && has_trait(b, Trait::Reshapes)) {
    points = 0;
  }
  points += a_traits.shape == b_traits.shape ? 1 : -1;

  if (!a_traits.name.empty() && a_traits.name == b_traits.name) {
    points += 3;
  } else if (!a_traits.name_stem.empty() && a_traits.name_stem == b_traits.name_stem) {
    points += 1.5;
  }

  if (a_traits.weight_shape != b_traits.weight_shape) return points - 1;
  if (a_traits.weight_sample.empty()) return points;
  return points + 0.5 +
         5 * std::pow(sample_cosine(a_traits.weight_sample, b_traits.weight_sample), 3);
}

}  // namespace litelens
