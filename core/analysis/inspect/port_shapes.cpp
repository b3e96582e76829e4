#include "core/analysis/inspect/port_shapes.h"

#include "core/model/capabilities.h"
#include "core/runtime/loading/rehearsal.h"

namespace litelens {

WorkedOutOutputs::WorkedOutOutputs(const Model& model, int subgraph) {
  if (!can(model, Capability::Run)) return;
  const Subgraph& graph = model.subgraphs[subgraph];
  RehearsedShapes stored;
  RehearsedShapes resized;
  for (const int index : graph.outputs) {
    const Tensor& tensor = graph.tensors[index];
    if (states_shape(tensor) || tensor.producer == kNone || contains(index)) continue;
    if (stored.empty()) stored = rehearse_alone(model, subgraph);
    if (!stored[index] || stored[index]->varies == RehearsedShape::Varies::WithRank) continue;
    Tensor& output = tensors_[index] = tensor;
    output.shape = stored[index]->shape;
    output.has_shape = output.has_rank = true;
    if (stored[index]->varies == RehearsedShape::Varies::Never) continue;

    // The axes that change with the inputs' open dimensions are open too.
    if (resized.empty()) resized = rehearse_alone(model, subgraph, kOtherOpenSize);
    Shape signature = output.shape;
    const bool comparable = resized[index] && resized[index]->shape.size() == signature.size();
    for (std::size_t axis = 0; axis < signature.size(); ++axis) {
      if (!comparable || resized[index]->shape[axis] != signature[axis]) signature[axis] = -1;
    }
    output.shape_signature = std::move(signature);
  }
}

}  // namespace litelens
