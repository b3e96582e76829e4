#include "core/analysis/health/health_check.h"

namespace litelens {

void FindingCollector::add(const HealthCheck& check, Place place, std::string detail) {
  const auto [entry, is_new] = position_of_.try_emplace(&check, findings_.size());
  if (is_new) {
    findings_.push_back({std::string(check.id),
                         check.severity,
                         std::string(check.title),
                         std::string(check.advice),
                         {}});
  }
  findings_[entry->second].occurrences.push_back({place, std::move(detail)});
}

Findings FindingCollector::finish() && {
  Findings sorted;
  merge_findings(sorted, std::move(findings_));
  return sorted;
}

std::optional<LayerPorts> layer_ports(const Subgraph& graph, const Operator& op) {
  if (op.input(1) == kNone || op.outputs.empty()) return std::nullopt;
  const int rank = static_cast<int>(graph.tensors[op.inputs[1]].shape.size());
  LayerPorts ports;
  switch (op.code) {
    case Op::CONV_2D:
    case Op::FULLY_CONNECTED:
      ports = {.bias = 2};
      break;
    case Op::DEPTHWISE_CONV_2D:
      ports = {.bias = 2, .channel_axis = 3};
      break;
    case Op::TRANSPOSE_CONV:
      ports = {.input = 2, .bias = 3};
      break;
    case Op::BATCH_MATMUL:
      ports = {.channel_axis = rank - (op.options["adj_y"].flag() ? 2 : 1)};
      break;
    default:
      return std::nullopt;
  }
  if (op.input(ports.input) == kNone || ports.channel_axis < 0 || ports.channel_axis >= rank) {
    return std::nullopt;
  }
  if (ports.bias != kNone && op.input(ports.bias) == kNone) ports.bias = kNone;
  return ports;
}

Place place_of_tensor(const Subgraph& graph, int subgraph, int tensor) {
  const Tensor& found = graph.tensors[tensor];
  if (found.producer != kNone || found.consumers.empty()) return {subgraph, found.producer, tensor};
  int reader = found.consumers.front();
  for (int step = 0; step < 2 && found.is_constant(); ++step) {
    const Operator& op = graph.operators[reader];
    if ((op.code != Op::DEQUANTIZE && op.code != Op::DENSIFY) || op.outputs.empty()) break;
    const auto& next = graph.tensors[op.outputs[0]].consumers;
    if (!next.empty()) reader = next.front();
  }
  return {subgraph, reader, tensor};
}

bool has_one_scale(const Tensor& tensor) {
  const Quantization& quantization = tensor.quantization;
  return is_integer(tensor.type) && quantization.scales.size() == 1 &&
         quantization.zero_points.size() == 1;
}

bool only_moves_values(Op code) {
  switch (code) {
    case Op::DEPTH_TO_SPACE:
    case Op::DEQUANTIZE:
    case Op::EXPAND_DIMS:
    case Op::GATHER:
    case Op::QUANTIZE:
    case Op::RESHAPE:
    case Op::SLICE:
    case Op::SPACE_TO_DEPTH:
    case Op::SQUEEZE:
    case Op::STRIDED_SLICE:
    case Op::TILE:
    case Op::TRANSPOSE:
    case Op::UNPACK:
      return true;
    default:
      return false;
  }
}

}  // namespace litelens
