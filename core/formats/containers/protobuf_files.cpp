#include <algorithm>

#include "core/formats/containers/other_files.h"
#include "core/formats/protobuf/wire_fields.h"

// Protocol buffers have no magic, so each format is confirmed by the shape of its first fields.
namespace litelens {
namespace {

constexpr std::size_t kProbedFields = 64;

// As many of the first fields as can be read.
std::vector<WireField> leading_fields(Bytes message) {
  std::vector<WireField> fields;
  while (fields.size() < kProbedFields) {
    const auto field = take_wire_field(message);
    if (!field) break;
    fields.push_back(*field);
  }
  return fields;
}

}  // namespace

std::string describe_protobuf_file(Bytes bytes) {
  const std::vector<WireField> fields = leading_fields(bytes);
  if (fields.empty() || !fields[0].is_varint(1)) return {};
  const std::uint64_t version = fields[0].varint;
  if (version == 1 && as_text(bytes).starts_with("\x08\x01\x12")) {
    return describe_saved_model("the graph of a TensorFlow SavedModel");
  }
  const bool has_onnx_part = std::ranges::any_of(fields, [](const WireField& field) {
    return field.is_plain_name(2) || field.is_delimited(7);
  });
  if (version >= 3 && version < 64 && has_onnx_part) {
    return "is an ONNX model, not a TensorFlow Lite model. Convert it with onnx2tf, or convert its "
           "PyTorch original with ai_edge_torch.convert().";
  }
  return {};
}

}  // namespace litelens
