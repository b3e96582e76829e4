#include "core/model/model.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/model/operator_table.h"

namespace litelens {

Bytes Model::metadata_named(std::string_view name) const {
  const auto found = std::ranges::find(metadata, name, &MetadataEntry::name);
  return found == metadata.end() ? Bytes() : found->data;
}

void Model::release(Bytes part) const {
  if (source.bytes.file) source.bytes.file->release(part);
  for (const SharedBytes& external : external_files) {
    if (external.file) external.file->release(part);
  }
}

void Model::require_unchanged() const {
  const auto check = [](const SharedBytes& bytes) {
    if (bytes.file && bytes.file->was_modified()) {
      fail("{}: the file changed while it was being read. Open it again once it is complete.",
           bytes.file->path().string());
    }
  };
  check(source.bytes);
  std::ranges::for_each(external_files, check);
}

void link_tensors(Subgraph& graph) {
  for (const int input : graph.inputs) graph.tensors[input].is_activation = true;
  for (int index = 0; index < std::ssize(graph.operators); ++index) {
    const Operator& op = graph.operators[index];
    bool live = has_trait(op, Trait::YieldsState);
    for (const int input : op.inputs) {
      if (input == kNone) continue;
      Tensor& tensor = graph.tensors[input];
      if (tensor.consumers.empty() || tensor.consumers.back() != index) {
        tensor.consumers.push_back(index);
      }
      live = live || tensor.is_activation || tensor.is_variable;
    }
    for (const int output : op.outputs) {
      Tensor& tensor = graph.tensors[output];
      if (tensor.producer == kNone) tensor.producer = index;
      tensor.is_activation = tensor.is_activation || live;
    }
  }
}

int underlying_constant(const Subgraph& graph, int tensor) {
  // At most DEQUANTIZE of DENSIFY of a constant; the bound also ends a damaged file's cycles.
  for (int steps = 0; tensor != kNone && steps <= 2; ++steps) {
    const Tensor& current = graph.tensors[tensor];
    if (current.producer == kNone) return current.is_constant() ? tensor : kNone;
    const Operator& op = graph.operators[current.producer];
    if (!has_trait(op, Trait::Unpacks)) return kNone;
    tensor = op.input(0);
  }
  return kNone;
}

int reader_of_constant(const Subgraph& graph, int tensor) {
  int reader = kNone;
  for (int steps = 0; steps <= 2 && !graph.tensors[tensor].consumers.empty(); ++steps) {
    reader = graph.tensors[tensor].consumers.front();
    const Operator& op = graph.operators[reader];
    if (!has_trait(op, Trait::Unpacks) || op.outputs.empty()) break;
    tensor = op.outputs[0];
  }
  return reader;
}

}  // namespace litelens
