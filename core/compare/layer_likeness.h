#pragma once

#include <string>
#include <vector>

#include "core/compare/layer_graph.h"

namespace litelens {

// What can be told of a layer without looking at its neighbours.
struct LayerTraits {
  std::string name;       // Of its first output, plain.
  std::string name_stem;  // The first of the fused names, without a trailing number.
  std::string outline;    // Its kind and the shapes of its constants; empty without weights.
  std::string options;
  Shape shape;
  Shape weight_shape;  // Of its largest constant of real values, if that is not tiny.
  std::vector<double> weight_sample;  // A few of those, evenly spread.
  std::vector<double> parameters;     // The values of its tiny constants, such as axes.
};

// By operator index; a conversion's are empty.
std::vector<LayerTraits> layer_traits(const LayerGraph& layers);

// Points for and against two layers being the same one. See kPairingSweeps for their scale.
double layer_likeness(const Operator& a, const LayerTraits& a_traits, const Operator& b,
                      const LayerTraits& b_traits);

// Whether an option's value bears on what a layer computes, and not only on how it is quantized.
bool is_meaningful_option(std::string_view name);

}  // namespace litelens
