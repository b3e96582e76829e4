#include "core/formats/tflite/custom_options.h"

#include <array>

#include "core/formats/graphdef/attributes.h"
#include "core/formats/protobuf/wire_fields.h"
#include "core/formats/tflite/flexbuffer.h"

namespace litelens {
namespace {

// MediaPipe stores the runtime's own structs. They get the names and numbers of Pool2DOptions.
std::optional<Value> mediapipe_struct(const Operator& op) {
  static constexpr auto kWords =
      std::to_array<const char*>({"padding", "stride_w", "stride_h", "filter_width",
                                  "filter_height", "fused_activation_function"});
  static constexpr auto kActivations =
      std::to_array<const char*>({"NONE", "RELU", "RELU_N1_TO_1", "RELU6"});
  const bool pooling = op.name == "MaxPoolingWithArgmax2D" || op.name == "MaxUnpooling2D";
  const std::size_t count = pooling ? 6 : op.name == "Convolution2DTransposeBias" ? 3 : 0;
  if (count == 0 || op.custom_options.size() < 4 * count) return std::nullopt;
  Value::Map fields;
  for (std::size_t i = 0; i < count; ++i) {
    fields.push_back({kWords[i], {std::int64_t{load<std::int32_t>(op.custom_options, 4 * i)}}});
  }
  Value& padding = fields.front().value;
  padding = {padding.integer() == 1 ? Value::Enum{0, "SAME"} : Value::Enum{1, "VALID"}};
  if (const auto code = fields.back().value.integer(); pooling && code >= 0 && code < 4) {
    fields.back().value = {Value::Enum{code, kActivations[code]}};
  }
  return Value{std::move(fields)};
}

// Nothing if the NodeDef cannot be read.
std::optional<Value> flex_attributes(Bytes node_def, CopyBudget& budget) {
  budget.spend(node_def.size());
  try {
    return graphdef::decode_attributes(node_def, graphdef::kNodeAttributes, budget).values;
  } catch (const MalformedMessage&) {
    return std::nullopt;
  }
}

}  // namespace

Value decode_custom_options(const Operator& op, CopyBudget& budget) {
  if (op.custom_options.empty()) return {};
  if (auto words = mediapipe_struct(op)) return std::move(*words);
  if (auto decoded = decode_flexbuffer(op.custom_options, budget)) {
    if (std::holds_alternative<Value::Map>(decoded->data)) return std::move(*decoded);
    if (op.is_flex() && decoded->items().size() == 2) {
      if (auto attributes = flex_attributes(decoded->items()[1].blob(), budget)) {
        return std::move(*attributes);
      }
    }
  }
  return {Value::Map{{"custom_options", {op.custom_options}}}};
}

}  // namespace litelens
