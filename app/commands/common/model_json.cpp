#include "app/commands/common/model_json.h"
#include "core/analysis/inspect/tensor_table.h"

namespace litelens {
namespace {

void write_quantization_json(JsonWriter& json, const Quantization& q) {
  const bool per_axis = q.kind == Quantization::Kind::PerAxis;
  json.object()
      .field("kind", quantization_kind_name(q.kind))
      .field("scales", q.scales)
      .field("zero_points", q.zero_points)
      .field("quantized_dimension", per_axis ? std::optional(q.axis) : std::nullopt);
  if (q.scales_tensor != kNone) {
    json.field("scales_tensor", q.scales_tensor)
        .field("zero_points_tensor", index_or_null(q.zero_points_tensor))
        .field("block_size", q.block_size)
        .field("quantized_dimensions", q.axes);
  }
  if (!q.min.empty() || !q.max.empty()) json.field("min", q.min).field("max", q.max);
  json.end();
}

}  // namespace

std::optional<int> index_or_null(int index) {
  return index == kNone ? std::nullopt : std::optional(index);
}

void write_tensor_fields(JsonWriter& json, int index, const Tensor& tensor) {
  json.field("index", index)
      .field("name", tensor.name)
      .field("type", type_name(tensor.type))
      .field("shape", tensor.shape)
      .field("shape_signature", tensor.display_shape());
  write_quantization_json(json.key("quantization"), tensor.quantization);
}

void write_faults_field(JsonWriter& json, const std::vector<Fault>& faults) {
  json.key("faults").array();
  for (const Fault& fault : faults) json.value(fault.message);
  json.end();
}

void write_place_fields(JsonWriter& json, const Model& model, const Place& place) {
  const Subgraph& graph = model.subgraphs[place.subgraph];
  json.field("subgraph", place.subgraph);
  if (place.op == kNone) {
    json.key("operator").null().key("operator_name").null();
  } else {
    json.field("operator", place.op).field("operator_name", graph.operators[place.op].name);
  }
  if (place.tensor == kNone) {
    json.key("tensor").null().key("tensor_name").null();
  } else {
    json.field("tensor", place.tensor).field("tensor_name", graph.tensors[place.tensor].name);
  }
}

}  // namespace litelens
