#pragma once

#include "core/kernels/kernel.h"
#include "core/model/affine.h"

// What TensorFlow Lite 2.19's kernels demand beyond ours, and beyond the operator table's facts.
// Ours run such nodes, so that they can be inspected. Each function fails with the cause. They may
// rely on the node having one of its operator's forms.
namespace litelens::kernels {

// Of options, versions and scales.
void demand_of_file(const Subgraph& graph, const Operator& op);

// Of shapes and constants, for a node that has passed its own kernel's checks in a rehearsal.
void demand_of_shapes(const Node& node);

// What the default delegate demands on top, of a node that has passed the others.
void demand_of_xnnpack(const Node& node);

// "scale 0.02 and zero point 3"
std::string affine_text(Affine affine);

// The part of demand_of_file() that is about quantization.
void demand_of_scales(const Subgraph& graph, const Operator& op);

}  // namespace litelens::kernels
