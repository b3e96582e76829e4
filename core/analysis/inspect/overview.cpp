#include "core/analysis/inspect/overview.h"

#include <algorithm>
#include <map>

#include "core/base/checked.h"
#include "core/base/text.h"
#include "core/model/affine.h"
#include "core/model/numbering.h"

namespace litelens {
namespace {

// Real models have a few label files; a hostile one could name a large file for every port.
constexpr int kMostLabelledPorts = 32;

std::vector<Overview::Port> overview_ports(const Model& model, int subgraph, bool inputs,
                                           std::vector<PortMetadata> metadata,
                                           const WorkedOutOutputs& worked_out) {
  const Subgraph& graph = model.subgraphs[subgraph];
  std::map<int, std::string_view> signature_names;
  for (const Signature& signature : model.signatures) {
    if (signature.subgraph != subgraph) continue;
    for (const Signature::Port& port : inputs ? signature.inputs : signature.outputs) {
      signature_names.try_emplace(port.tensor, port.name);
    }
  }
  std::vector<Overview::Port> ports;
  int labelled = 0;
  for (const int index : inputs ? graph.inputs : graph.outputs) {
    Overview::Port port{.position = static_cast<int>(ports.size()),
                        .index = index,
                        .tensor = &worked_out.tensor(graph, index),
                        .shape_is_worked_out = worked_out.contains(index),
                        .signature_name = std::string(signature_names[index]),
                        .metadata = std::move(metadata[ports.size()])};
    if (!port.metadata.files.empty() && labelled++ < kMostLabelledPorts) {
      port.labels = read_labels(model, port.metadata);
    }
    ports.push_back(std::move(port));
  }
  return ports;
}

std::vector<Overview::OperatorUse> operator_uses(const Subgraph& graph,
                                                 const SubgraphCosts& costs) {
  std::map<std::pair<std::string_view, bool>, Overview::OperatorUse> by_name;
  for (std::size_t i = 0; i < graph.operators.size(); ++i) {
    const Operator& op = graph.operators[i];
    const bool custom = op.is_custom();
    Overview::OperatorUse& use = by_name[{op.name, custom}];
    if (use.count++ == 0) use.name = op.name;
    use.custom = custom;
    use.macs = checked_add(use.macs, costs.operators[i].macs).value_or(UINT64_MAX);
    if (!op.is_tensorflow) use.versions.push_back(op.version);
  }
  std::vector<Overview::OperatorUse> uses;
  for (auto& [name, use] : by_name) {
    std::ranges::sort(use.versions);
    use.versions.erase(std::unique(use.versions.begin(), use.versions.end()), use.versions.end());
    uses.push_back(std::move(use));
  }
  std::ranges::stable_sort(uses, std::greater(), &Overview::OperatorUse::count);
  return uses;
}

std::vector<std::string> model_faults(const Model& model) {
  std::vector<std::string> faults = model.warnings;
  for (std::size_t s = 0; s < model.subgraphs.size(); ++s) {
    const auto collect = [&](const char* noun, const auto& number, const auto& items) {
      for (std::size_t i = 0; i < items.size(); ++i) {
        for (const Fault& fault : items[i].faults) {
          faults.push_back(fmt::format("{}{}{} ({}): {}", noun, number(static_cast<int>(i)),
                                       s == 0 ? "" : fmt::format(" of subgraph {}", s),
                                       printable(items[i].name), fault.message));
        }
      }
    };
    collect("tensor ", tensor_number, model.subgraphs[s].tensors);
    collect("", node_number, model.subgraphs[s].operators);
  }
  return faults;
}

}  // namespace

Overview make_overview(const Model& model, int subgraph) {
  const Subgraph& graph = model.subgraphs[subgraph];
  SubgraphMetadata ports = read_port_metadata(model, subgraph);
  const auto worked_out = std::make_shared<const WorkedOutOutputs>(model, subgraph);
  Overview overview{
      .model = &model,
      .subgraph = subgraph,
      .worked_out = worked_out,
      .inputs = overview_ports(model, subgraph, true, std::move(ports.inputs), *worked_out),
      .outputs = overview_ports(model, subgraph, false, std::move(ports.outputs), *worked_out),
      .costs = subgraph_costs(model, subgraph),
      .has_dynamic_shapes = std::ranges::any_of(graph.tensors, &Tensor::is_dynamic),
      .min_runtime = min_runtime_version(model),
      .metadata = decode_metadata(model),
      .files = packed_files(model),
      .faults = model_faults(model)};
  overview.operators = operator_uses(graph, overview.costs);
  return overview;
}

std::string quantization_summary(const Tensor& tensor) {
  const Quantization& q = tensor.quantization;
  const std::string from_tensors =
      fmt::format("scales in tensor {}{}", tensor_number(q.scales_tensor),
                  q.zero_points_tensor == kNone
                      ? ""
                      : fmt::format(", zero points in {}", tensor_number(q.zero_points_tensor)));
  switch (q.kind) {
    case Quantization::Kind::None:
      return {};
    case Quantization::Kind::PerTensor: {
      if (q.zero_point_fraction != 0) {
        const auto offset = static_cast<float>(affine_of(q).dequantize(0));
        return fmt::format("real = {} + {} × stored", offset, q.scales[0]);
      }
      if (q.zero_points[0] == 0) return fmt::format("real = {} × stored", q.scales[0]);
      const std::string zero_point = std::to_string(q.zero_points[0]);
      return fmt::format("real = {} × (stored {})", q.scales[0],
                         zero_point[0] == '-' ? "+ " + zero_point.substr(1) : "- " + zero_point);
    }
    case Quantization::Kind::PerAxis: {
      if (q.scales.empty()) break;
      const auto [low, high] = std::ranges::minmax(q.scales);
      return fmt::format("per axis {}, {} from {:.4g} to {:.4g}", q.axis,
                         counted(q.scales.size(), "scale"), low, high);
    }
    case Quantization::Kind::Blockwise:
      return fmt::format("blocks of {}, {}", q.block_size, from_tensors);
    case Quantization::Kind::MultiAxis:
      return fmt::format("along axes {}{}, {}", fmt::join(q.axes, ", "),
                         q.block_size > 0 ? fmt::format(" in blocks of {}", q.block_size) : "",
                         from_tensors);
    case Quantization::Kind::Unusable:
      break;
  }
  return "unusable, so only stored values can be shown";
}

}  // namespace litelens
