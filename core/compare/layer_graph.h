#pragma once

#include <string>
#include <vector>

#include "core/model/model.h"

namespace litelens {

// QUANTIZE, DEQUANTIZE, FAKE_QUANT and DENSIFY change how values are held and not what they mean.
// They come and go between two files. Every other operator is a layer.
bool is_conversion(const Operator& op);

// Float or quantized: it holds values, not indices or shapes.
bool holds_real_values(const Tensor& tensor);

// Without what converters add to a name: ":0", "_int8", "_dequantized" and the like.
std::string plain_tensor_name(std::string_view name);

// A subgraph seen through its conversions.
struct LayerGraph {
  explicit LayerGraph(const Subgraph& subgraph);

  // The tensor that an input is a conversion of, or the input itself; kNone if it is left out.
  int source(const Operator& op, std::size_t position) const {
    return op.input(position) == kNone ? kNone : source_of[op.inputs[position]];
  }

  // The same if that is a constant, otherwise kNone.
  int constant(const Operator& op, std::size_t position) const;

  struct Reader {
    int op = 0;
    std::size_t position = 0;
  };

  const Subgraph& graph;
  std::vector<int> layers;
  std::vector<int> source_of;                // By tensor.
  std::vector<std::vector<Reader>> readers;  // The layers that read a source, by tensor.
  std::vector<int> output_position;          // Among the graph's outputs, by source; or kNone.
};

}  // namespace litelens
