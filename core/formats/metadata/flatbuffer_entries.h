#pragma once

#include "core/formats/tflite/reflection.h"

// The metadata entries that are FlatBuffers of their own. Each fails if its bytes do not verify.
namespace litelens {

Value decode_tflite_metadata(Bytes entry, CopyBudget& budget);
Value decode_conversion_metadata(Bytes entry, CopyBudget& budget);
Value decode_compression_metadata(Bytes entry, CopyBudget& budget);

// For each subgraph, a list with each operator's place in the source program.
Value decode_debug_metadata(Bytes entry, CopyBudget& budget);

}  // namespace litelens
