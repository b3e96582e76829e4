#pragma once

#include <algorithm>

#include "core/model/model.h"

// TFLite Micro's tools can store a constant as indices into a table of values. The reader unpacks
// it, so Tensor::data holds plain values, and only its buffer holds the indices.
namespace litelens {

inline bool is_compressed(const Model& model, const Tensor& tensor) {
  return !tensor.data.empty() && !tensor.external_file && tensor.buffer != 0 &&
         tensor.buffer < model.buffers.size() &&
         tensor.data.data() != model.buffers[tensor.buffer].data();
}

// What a constant takes in the file.
inline Bytes bytes_in_file(const Model& model, const Tensor& tensor) {
  return is_compressed(model, tensor) ? model.buffers[tensor.buffer] : tensor.data;
}

inline bool has_compressed_weights(const Model& model) {
  return std::ranges::any_of(model.subgraphs, [&](const Subgraph& graph) {
    return std::ranges::any_of(graph.tensors,
                               [&](const Tensor& tensor) { return is_compressed(model, tensor); });
  });
}

}  // namespace litelens
