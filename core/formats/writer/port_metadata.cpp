#include "core/formats/writer/port_metadata.h"

#include <metadata_objects_generated.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/formats/metadata/flatbuffer_entries.h"
#include "core/formats/writer/newer_fields.h"

namespace litelens {
namespace {

using PortDescriptions = std::vector<std::unique_ptr<metadata_objects::TensorMetadataT>>;
using PortGroups = std::vector<std::unique_ptr<metadata_objects::TensorGroupT>>;

void move_descriptions(const Subgraph& graph, const std::vector<int>& before,
                       const std::vector<int>& after, PortDescriptions& descriptions,
                       PortGroups& groups) {
  if (before == after) return;
  std::map<int, std::unique_ptr<metadata_objects::TensorMetadataT>> of_tensor;
  for (std::size_t port = 0; port < std::min(before.size(), descriptions.size()); ++port) {
    of_tensor[before[port]] = std::move(descriptions[port]);
  }
  descriptions.clear();
  std::set<std::string> names;
  for (const int tensor : after) {
    auto& description = descriptions.emplace_back(std::move(of_tensor[tensor]));
    if (!description) {
      description = std::make_unique<metadata_objects::TensorMetadataT>();
      description->name = graph.tensors[tensor].name;
    }
    names.insert(description->name);
  }
  std::erase_if(groups, [&](const auto& group) {
    return !std::ranges::all_of(group->tensor_names,
                                [&](const std::string& name) { return names.contains(name); });
  });
}

}  // namespace

std::string follow_ports(Bytes entry, const Draft& draft) {
  const auto keeps_ports = [&](const GraphDraft& graph) {
    const Subgraph& before = draft.source->subgraphs[&graph - draft.graphs.data()];
    return before.inputs == graph.graph().inputs && before.outputs == graph.graph().outputs;
  };
  if (std::ranges::all_of(draft.graphs, keeps_ports)) return std::string(as_text(entry));

  try {
    // Decoding verifies it, and bounds what unpacking copies.
    CopyBudget budget(entry.size());
    decode_tflite_metadata(entry, budget);
  } catch (const Error& error) {
    fail("its TFLite Metadata cannot follow the new inputs and outputs: {}", error.what());
  }
  const std::string newer = newer_metadata_field(entry);
  require(newer.empty(), "in its TFLite Metadata, {} is newer than this LiteLens", newer);
  const auto metadata = metadata_objects::UnPackModelMetadata(entry.data());
  const std::size_t graphs = std::min(metadata->subgraph_metadata.size(), draft.graphs.size());
  for (std::size_t index = 0; index < graphs; ++index) {
    metadata_objects::SubGraphMetadataT& ports = *metadata->subgraph_metadata[index];
    const Subgraph& before = draft.source->subgraphs[index];
    const Subgraph& after = draft.graphs[index].graph();
    move_descriptions(after, before.inputs, after.inputs, ports.input_tensor_metadata,
                      ports.input_tensor_groups);
    move_descriptions(after, before.outputs, after.outputs, ports.output_tensor_metadata,
                      ports.output_tensor_groups);
  }
  flatbuffers::FlatBufferBuilder builder;
  metadata_objects::FinishModelMetadataBuffer(
      builder, metadata_objects::ModelMetadata::Pack(builder, metadata.get()));
  return {reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize()};
}

}  // namespace litelens
