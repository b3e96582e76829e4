#pragma once

#include <string>

#include "core/analysis/health/finding.h"
#include "core/model/model.h"

namespace litelens {

// "node 3 (CONV_2D)" or "tensor T12 (conv/bias)", after "subgraph 1, " in a model with several.
// Printable; empty for the only subgraph as a whole.
std::string place_text(const Model& model, const Place& place);

// The telling end of a name, printable. The converter joins the names of all it fused with ";".
std::string short_tensor_name(const Tensor& tensor);

}  // namespace litelens
