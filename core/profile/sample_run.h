#pragma once

#include <stop_token>

#include "core/dataset/dataset.h"
#include "core/model/tensor_values.h"
#include "core/runtime/executor.h"

namespace litelens {

// Copies a sample into one of the executor's inputs. The types must agree; see convert_sample().
void set_input(Executor& executor, std::size_t position, const Sample& sample);

// Fails unless the dataset was opened for inputs like those of this graph.
void require_dataset_for(const Subgraph& graph, const Dataset& dataset);

// Reads one sample into every input and runs it. An error names the sample.
void run_sample(Executor& executor, const Dataset& dataset, std::size_t sample, Observer* observer,
                const std::stop_token& stop);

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
CapturedTensor capture_tensor(const ModelPtr& model, int subgraph, int tensor,
                              const Dataset& dataset, std::size_t sample, bool keep_state = false,
                              const std::stop_token& stop = {});

}  // namespace litelens
