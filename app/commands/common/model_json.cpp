#include "app/commands/common/model_json.h"
#include "core/analysis/inspect/tensor_table.h"
#include "core/model/affine.h"
#include "core/model/capabilities.h"

namespace litelens {
namespace {

Json quantization_json(const Quantization& q) {
  const bool per_axis = q.kind == Quantization::Kind::PerAxis;
  Json json = json_object({{"kind", quantization_kind_name(q.kind)},
                           {"scales", q.scales},
                           {"zero_points", q.zero_points},
                           {"quantized_dimension", index_or_null(per_axis ? q.axis : kNone)}});
  if (q.scales_tensor != kNone) {
    add_fields(json, {{"scales_tensor", q.scales_tensor},
                      {"zero_points_tensor", index_or_null(q.zero_points_tensor)},
                      {"block_size", q.block_size},
                      {"quantized_dimensions", q.axes}});
  }
  if (q.zero_point_fraction != 0) json["zero_points"] = std::vector{affine_of(q).zero_point};
  if (!q.min.empty() || !q.max.empty()) add_fields(json, {{"min", q.min}, {"max", q.max}});
  return json;
}

}  // namespace

std::optional<int> index_or_null(int index) {
  return index == kNone ? std::nullopt : std::optional(index);
}

void add_tensor_fields(Json& object, int index, const Tensor& tensor) {
  const auto shape = [&](const Shape& sizes) {
    return tensor.is_shape_unknown ? Json() : Json(sizes);
  };
  add_fields(object, {{"index", index},
                      {"name", tensor.name},
                      {"type", type_name(tensor.type)},
                      {"shape", shape(tensor.shape)},
                      {"shape_signature", shape(tensor.display_shape())},
                      {"quantization", quantization_json(tensor.quantization)}});
}

Json cost_or_null(const Model& model, std::uint64_t cost) {
  return can(model, Capability::Costs) ? Json(cost) : Json();
}

Json faults_json(const std::vector<Fault>& faults) {
  return json_array(faults, [](const Fault& fault) { return fault.message; });
}

Json place_json(const Model& model, const Place& place) {
  const Subgraph& graph = model.subgraphs[place.subgraph];
  return json_object(
      {{"subgraph", place.subgraph},
       {"operator", index_or_null(place.op)},
       {"operator_name", place.op == kNone ? Json() : Json(graph.operators[place.op].name)},
       {"tensor", index_or_null(place.tensor)},
       {"tensor_name", place.tensor == kNone ? Json() : Json(graph.tensors[place.tensor].name)}});
}

}  // namespace litelens
