#pragma once

#include "core/model/tensor_values.h"

namespace litelens {

// A constant's values, for handing to the user. Fails, naming the model, where they cannot be read
// or where real values are asked for and the quantization cannot give them.
TensorValues constant_values(const Model& model, int subgraph, int tensor, Reading reading);

}  // namespace litelens
