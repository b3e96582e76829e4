#include <tflite_bfbs_generated.h>

#include <bit>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/tflite/custom_options.h"
#include "core/formats/tflite/flexbuffer.h"
#include "core/formats/tflite/read_context.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

// One is enough, and a damaged list can be millions long.
void add_bad_reference(Operator& op, std::string message) {
  if (op.faults.size() < 2)
    op.faults.edit().push_back({Fault::Kind::BadReference, std::move(message)});
}

void read_operator_code(ReadContext& context, std::uint32_t index, Operator& op) {
  const auto& codes = or_empty(context.file.operator_codes());
  if (index >= codes.size()) {
    op.code = Op::CUSTOM;
    op.name = "UNKNOWN";
    return add_bad_reference(
        op, fmt::format("it names operator code {}, but the model lists {}.", index, codes.size()));
  }
  const tflite::OperatorCode& code = *codes.Get(index);
  const int number =
      std::max<int>(code.deprecated_builtin_code(), static_cast<int>(code.builtin_code()));
  op.code = static_cast<Op>(number);
  op.version = code.version();
  op.name = op.is_custom() ? context.copy(code.custom_code()) : std::string(builtin_name(op.code));
  if (!op.name.empty()) return;
  op.name = op.is_custom() ? "CUSTOM" : fmt::format("BUILTIN_{}", number);
  op.faults.edit().push_back(
      {Fault::Kind::UnknownOperator,
       op.is_custom() ? "it is a custom operator without a name."
                      : fmt::format("operator number {} is newer than this LiteLens.", number)});
}

std::vector<int> tensor_list(ReadContext& context, const flatbuffers::Vector<std::int32_t>* stored,
                             int tensor_count, Operator& op) {
  std::vector<int> indices = context.copy<int>(stored);
  for (int& index : indices) {
    if (index >= kNone && index < tensor_count) continue;
    add_bad_reference(op, fmt::format("it names tensor {}, but its subgraph has {}.", index,
                                      counted(tensor_count, "tensor")));
    index = kNone;
  }
  return indices;
}

Value builtin_options(ReadContext& context, const tflite::Operator& stored) {
  const std::uint8_t* schema = tflite::ModelBinarySchema::data();
  if (stored.builtin_options_2_type() != tflite::BuiltinOptions2::NONE) {
    return decode_union_member(schema, "tflite.BuiltinOptions2",
                               static_cast<int>(stored.builtin_options_2_type()),
                               stored.builtin_options_2(), context.budget);
  }
  if (stored.builtin_options() == nullptr) return {};
  return decode_union_member(schema, "tflite.BuiltinOptions",
                             static_cast<int>(stored.builtin_options_type()),
                             stored.builtin_options(), context.budget);
}

// StableHLO keeps a FlexBuffer inside its options.
void decode_nested_attributes(ReadContext& context, Value& options) {
  auto* fields = std::get_if<Value::Map>(&options.data);
  if (fields == nullptr) return;
  for (Field& field : *fields) {
    if (!field.name.ends_with("_attributes")) continue;
    auto decoded = decode_flexbuffer(field.value.blob(), context.budget);
    if (decoded && std::holds_alternative<Value::Map>(decoded->data))
      field.value = std::move(*decoded);
  }
}

// Most options are a few numbers, the same for many operators.
Shared<Value> shared_with_equals(ReadContext& context, const tflite::Operator& stored,
                                 Value options) {
  if (options.is_null()) return {};
  std::vector<std::int64_t> key{static_cast<int>(stored.builtin_options_type()),
                                static_cast<int>(stored.builtin_options_2_type())};
  for (const auto& [name, value] : options.fields()) {
    if (const auto* real = std::get_if<double>(&value.data)) {
      key.push_back(std::bit_cast<std::int64_t>(*real));
    } else if (value.integer(0) == value.integer(1)) {
      key.push_back(value.integer());
    } else {
      return options;
    }
  }
  return context.plain_options.try_emplace(std::move(key), std::move(options)).first->second;
}

void find_called_subgraphs(const ReadContext& context, Operator& op) {
  const std::int64_t count = context.file.subgraphs()->size();
  for (const auto& [name, value] : op.options->fields()) {
    std::vector<std::int64_t> indices;
    if (name.ends_with("subgraph_index") || name == "subgraph") indices = {value.integer()};
    if (name.ends_with("subgraph_indices") || name == "called_computations")
      indices = value.integers();
    for (const std::int64_t index : indices) {
      if (index >= 0 && index < count) {
        op.subgraphs.edit().push_back(static_cast<int>(index));
      } else {
        add_bad_reference(op, fmt::format("it calls subgraph {}, but the model has {}.", index,
                                          counted(count, "subgraph")));
      }
    }
  }
}

}  // namespace

Operator read_operator(ReadContext& context, const tflite::Operator& stored, int tensor_count) {
  context.budget.spend(sizeof(Operator));
  Operator op;
  read_operator_code(context, stored.opcode_index(), op);
  op.inputs = tensor_list(context, stored.inputs(), tensor_count, op);
  op.outputs = tensor_list(context, stored.outputs(), tensor_count, op);
  std::vector<int> intermediates = tensor_list(context, stored.intermediates(), tensor_count, op);
  if (std::erase(op.outputs, kNone) + std::erase(intermediates, kNone) > 0 && op.faults.empty()) {
    add_bad_reference(op, "one of its outputs is missing.");
  }
  if (!intermediates.empty()) op.intermediates = std::move(intermediates);

  op.custom_options = blob_of(stored.custom_options());
  if (op.custom_options.empty() && stored.large_custom_options_offset() > 1) {
    const auto inside = slice(context.model.source.bytes.view, stored.large_custom_options_offset(),
                              stored.large_custom_options_size());
    op.custom_options = inside.value_or(Bytes());
    if (!inside) add_bad_reference(op, "its options lie past the end of the file.");
  }
  if (op.is_custom()) {
    op.options = decode_custom_options(op, context.budget);
  } else {
    Value options = builtin_options(context, stored);
    decode_nested_attributes(context, options);
    op.options = shared_with_equals(context, stored, std::move(options));
    find_called_subgraphs(context, op);
  }
  return op;
}

}  // namespace litelens
