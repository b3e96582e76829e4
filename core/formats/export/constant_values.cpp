#include "core/formats/export/constant_values.h"

#include "core/base/error.h"
#include "core/base/text.h"

namespace litelens {

TensorValues constant_values(const Model& model, int subgraph, int tensor, Reading reading) {
  const Subgraph& graph = model.subgraphs[subgraph];
  const Tensor& stored = graph.tensors[tensor];
  const std::string file = printable(model.source.label());
  if (const int source = underlying_constant(graph, tensor); source != kNone && source != tensor) {
    fail("{}: tensor {} ({}) is unpacked from tensor {} when the model runs. Ask for that one.",
         file, tensor, printable(stored.name), source);
  }
  try {
    TensorValues values(graph, tensor);
    require(reading == Reading::Stored || stored.quantization->kind != Quantization::Kind::Unusable,
            "tensor {} ({}) cannot be dequantized: {} Ask for its stored values (--raw).", tensor,
            printable(stored.name),
            stored.faults.empty() ? "the file gives it no single scale."
                                  : stored.faults->back().message);
    return values;
  } catch (const Error& error) {
    fail("{}: {}", file, error.what());
  }
}

}  // namespace litelens
