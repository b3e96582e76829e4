#pragma once

#include <stop_token>

#include "core/dataset/dataset.h"
#include "core/model/tensor_values.h"
#include "core/run/compiled_model.h"

namespace litelens {

// One tensor's values for one sample. Strings are packed as in a model file, and 2- and 4-bit
// values are widened to int8 or uint8.
struct CapturedTensor {
  ModelPtr model;
  const Quantization* quantization = nullptr;
  Type type = Type::Float32;
  Shape shape;
  std::vector<std::byte> bytes;

  // Valid while this object lives.
  TensorValues values() const { return {type, shape, bytes, quantization}; }
};

// Runs one sample from a fresh state, or with `keep_state` all samples up to it.
CapturedTensor capture_tensor(const CompiledModel& model, int subgraph, int tensor,
                              const Dataset& dataset, std::size_t sample, bool keep_state = false,
                              const std::stop_token& stop = {});

}  // namespace litelens
