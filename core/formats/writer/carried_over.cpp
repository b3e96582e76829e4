#include "core/formats/writer/carried_over.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/formats/instrument/splice.h"
#include "core/formats/writer/port_metadata.h"
#include "core/model/operator_versions.h"

namespace litelens {
namespace {

constexpr std::size_t kRuntimeVersionBytes = 16;

std::vector<int> numbers_in(const GraphDraft& draft) {
  const Subgraph& graph = draft.graph();
  std::vector<bool> used(graph.tensors.size(), !draft.is_changed());
  const auto use = [&](const std::vector<int>& tensors) {
    for (const int tensor : tensors) {
      if (tensor == kNone) continue;
      const Quantization& scales = graph.tensors[tensor].quantization;
      for (const int part : {tensor, scales.scales_tensor, scales.zero_points_tensor}) {
        if (part != kNone) used[part] = true;
      }
    }
  };
  use(graph.inputs);
  use(graph.outputs);
  for (const Operator& op : graph.operators) {
    for (const auto* list : {&op.inputs, &op.outputs, &*op.intermediates}) use(*list);
  }
  std::vector<int> numbers(used.size(), kNone);
  int next = 0;
  for (std::size_t tensor = 0; tensor < used.size(); ++tensor) {
    if (used[tensor]) numbers[tensor] = next++;
  }
  return numbers;
}

std::vector<Signature::Port> carry_ports(std::vector<Signature::Port> ports, const Subgraph& graph,
                                         const std::vector<int>& before,
                                         const std::vector<int>& after) {
  const std::set<int> old(before.begin(), before.end());
  const std::set<int> present(after.begin(), after.end());
  if (old == present) return ports;
  std::erase_if(ports, [&](const auto& port) { return !present.contains(port.tensor); });
  std::set<std::string> names;
  for (const Signature::Port& port : ports) names.insert(port.name);
  for (const int tensor : after) {
    if (old.contains(tensor)) continue;
    std::string name = graph.tensors[tensor].name;
    while (name.empty() || !names.insert(name).second) name += fmt::format("_{}", tensor);
    ports.push_back({std::move(name), tensor});
  }
  return ports;
}

std::string runtime_version_entry(const Draft& draft) {
  std::string_view release;
  for (const GraphDraft& graph : draft.graphs) {
    release = std::max(release, first_runtime_release(graph.graph()), is_earlier_release);
  }
  std::string entry(release);
  if (!entry.empty()) entry.resize(kRuntimeVersionBytes);
  return entry;
}

std::string gains_entry(const Draft& draft, const TensorNumbers& numbers) {
  std::vector<ChannelGains> gains(numbers.size());
  for (std::size_t graph = 0; graph < numbers.size(); ++graph) {
    for (const auto& [tensor, steps] : draft.graphs[graph].gains) {
      if (numbers[graph][tensor] != kNone) gains[graph][numbers[graph][tensor]] = steps;
    }
  }
  return channel_gains_entry(gains);
}

// Null for an entry that does not follow the numbers of tensors or operators.
const char* loss_of(std::string_view entry) {
  if (entry == "OfflineMemoryAllocation") {
    return "The memory plan for TFLite Micro no longer fits, and was dropped.";
  }
  if (entry == "COMPRESSION_METADATA") {
    return "Weights that were compressed for TFLite Micro are written in full.";
  }
  return nullptr;
}

}  // namespace

TensorNumbers number_tensors(const Draft& draft) {
  TensorNumbers numbers;
  numbers.reserve(draft.graphs.size());
  for (const GraphDraft& graph : draft.graphs) numbers.push_back(numbers_in(graph));
  const auto is_emptied = [&](std::size_t graph) {
    return draft.graphs[graph].is_changed() &&
           std::ranges::all_of(numbers[graph], [](int number) { return number == kNone; });
  };
  while (numbers.size() > 1 && is_emptied(numbers.size() - 1)) numbers.pop_back();
  return numbers;
}

std::vector<Signature> carry_signatures(const Draft& draft) {
  std::vector<Signature> signatures = draft.source->signatures;
  for (Signature& signature : signatures) {
    const Subgraph& before = draft.source->subgraphs[signature.subgraph];
    const Subgraph& after = draft.graphs[signature.subgraph].graph();
    signature.inputs = carry_ports(signature.inputs, after, before.inputs, after.inputs);
    signature.outputs = carry_ports(signature.outputs, after, before.outputs, after.outputs);
  }
  return signatures;
}

CarriedMetadata carry_metadata(const Draft& draft, const TensorNumbers& numbers) {
  if (!draft.is_changed()) return {draft.source->metadata};
  CarriedMetadata carried;
  const auto write = [&](std::string_view name, std::string bytes) {
    if (bytes.empty()) return;
    carried.entries.push_back(
        {std::string(name), bytes_of(carried.rewritten.emplace_back(std::move(bytes)))});
  };
  write("min_runtime_version", runtime_version_entry(draft));
  for (const MetadataEntry& entry : draft.source->metadata) {
    // The first two are written anew. The others tell of the source's conversion, or of its order
    // of operators, which is kept.
    if (entry.name == "min_runtime_version" || entry.name == kChannelGainsEntry ||
        entry.name == "CONVERSION_METADATA" || entry.name == "model_control_dependencies") {
      continue;
    }
    if (const char* loss = loss_of(entry.name)) {
      carried.losses.emplace_back(loss);
    } else if (entry.name == "TFLITE_METADATA") {
      write(entry.name, follow_ports(entry.data, draft));
    } else {
      carried.entries.push_back(entry);
    }
  }
  write(kChannelGainsEntry, gains_entry(draft, numbers));
  return carried;
}

void append_packed_files(Bytes source, std::string& model) {
  const std::optional<ZipPlace> zip = locate_zip(source);
  if (!zip) return;
  require(!zip->zip64, "its packed files are in a zip64 archive, which cannot be moved");
  const std::uint64_t start = model.size();
  model += as_text(source.subspan(zip->start));
  for (const std::uint64_t field : zip->offset_fields) {
    const std::uint64_t moved =
        zip->origin + load<std::uint32_t>(source, field) - zip->start + start;
    require(moved < UINT32_MAX,
            "its packed files would lie past 4 GiB, which their zip cannot say");
    model.replace(field - zip->start + start, sizeof(std::uint32_t),
                  stored_form(static_cast<std::uint32_t>(moved)));
  }
}

}  // namespace litelens
