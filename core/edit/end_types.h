#pragma once

#include <string_view>

#include "core/formats/writer/draft.h"

namespace litelens {

// "float", "int8" or "uint8". Fails on any other.
Type parse_end_type(std::string_view name);

// Gives the graph's inputs and outputs of real values this type, by adding or removing conversions.
// They keep their tensor numbers, names and order. Returns how many have changed. Fails on a float
// end that is not converted to or from 8 bits, since nothing then gives its scale.
int set_end_types(GraphDraft& draft, Type type);

// The same real values in other integers of the same width.
Quantization scale_in_type(const Tensor& tensor, Type type);

// QUANTIZE or DEQUANTIZE, as the two tensors' types demand, in the version that they need.
Operator make_conversion(const Subgraph& graph, int from, int to);

}  // namespace litelens
