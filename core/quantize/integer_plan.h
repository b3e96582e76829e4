#pragma once

#include <map>
#include <vector>

#include "core/quantize/calibration.h"
#include "core/quantize/integer_choice.h"
#include "core/quantize/layer.h"

namespace litelens {

// All that it takes to turn a float graph into an integer one.
struct IntegerPlan {
  Type type = Type::Int8;  // Of the activations.
  FloatCauses causes;

  // By tensor. An activation's is that of its integer form; one without a range has scale 0.
  std::vector<Affine> scales;

  std::map<int, IntegerWeights> fitted;  // By operator. Other layers are rounded plainly.

  bool is_integer(int op) const { return !causes[op]; }

  // In which an integer operator takes the input at one of its activation_ports().
  Affine port_scale(const Subgraph& graph, const Operator& op, std::size_t position) const;

  ScaleFloor weight_floor(const Operator& op, const Layer& layer) const {
    return scale_floor(scales[op.inputs[layer.ports.input]].scale, scales[op.outputs[0]].scale,
                       type);
  }
};

// Chooses the operators and the scales: from the lowest and highest value if `plain`, and otherwise
// by least error.
IntegerPlan plan_integers(const GraphDraft& draft, const Calibration& calibration,
                          const QuantizeOptions& options, bool plain, const Progress& progress);

}  // namespace litelens
