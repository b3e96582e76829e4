#include <algorithm>

#include "core/base/text.h"
#include "core/formats/containers/other_files.h"
#include "core/formats/tflite/wire_fields.h"

// Protocol buffers have no magic, so each format is confirmed by the shape of its first fields.
namespace litelens {
namespace {

constexpr std::size_t kProbedFields = 64;
constexpr std::size_t kListedRegions = 10'000;
constexpr std::string_view kPackagePrefix = "memmapped_package://";

// As many of the first fields as can be read.
std::vector<WireField> leading_fields(Bytes message, std::size_t most = kProbedFields) {
  std::vector<WireField> fields;
  while (fields.size() < most) {
    const auto field = take_wire_field(message);
    if (!field) break;
    fields.push_back(*field);
  }
  return fields;
}

bool is_delimited(const WireField& field, std::uint64_t number) {
  return field.number == number && field.kind == WireField::Kind::Delimited;
}

bool is_plain_name(const WireField& field, std::uint64_t number) {
  return is_delimited(field, number) && !field.bytes.empty() &&
         std::ranges::all_of(as_text(field.bytes), [](char c) { return c > ' ' && c <= '~'; });
}

struct PackageRegion {
  std::string_view name;
  std::uint64_t offset = 0;
  std::optional<std::uint64_t> length;
};

// Empty unless the file ends in the directory of a memmapped package.
std::vector<PackageRegion> package_regions(Bytes bytes) {
  if (bytes.size() < 16) return {};
  const std::size_t end = bytes.size() - 8;
  const auto directory = load<std::uint64_t>(bytes, end);
  if (directory >= end) return {};
  std::vector<PackageRegion> regions;
  for (Bytes rest = bytes.first(end).subspan(directory); !rest.empty();) {
    const auto element = take_wire_field(rest);
    if (!element || !is_delimited(*element, 1)) return {};
    PackageRegion region;
    for (const WireField& field : leading_fields(element->bytes)) {
      if (field.number == 1) region.offset = field.varint;
      if (field.number == 2) region.name = as_text(field.bytes);
      if (field.number == 3) region.length = field.varint;
    }
    if (!region.name.starts_with(kPackagePrefix) || region.offset > directory ||
        (!regions.empty() && region.offset < regions.back().offset)) {
      return {};
    }
    regions.push_back(region);
  }
  for (std::size_t i = 0; i < regions.size(); ++i) {
    const std::uint64_t next = i + 1 < regions.size() ? regions[i + 1].offset : directory;
    regions[i].length = regions[i].length.value_or(next - regions[i].offset);
  }
  return regions;
}

std::string describe_package(const std::vector<PackageRegion>& regions) {
  std::string text = fmt::format(
      "is a TensorFlow memmapped package, not a TensorFlow Lite model. Convert the frozen GraphDef "
      "that it was made from with tf.compat.v1.lite.TFLiteConverter.from_frozen_graph(). It has "
      "{}:\n  {:>12} {:>12}  name",
      counted(regions.size(), "region"), "offset", "size");
  for (const auto& region : std::span(regions).first(std::min(regions.size(), kListedRegions))) {
    text += fmt::format("\n  {:>12} {:>12}  {}{}", region.offset, *region.length,
                        printable(region.name),
                        region.name.substr(kPackagePrefix.size()) == "." ? "  (the GraphDef)" : "");
  }
  return regions.size() > kListedRegions ? text + "\n  ..." : text;
}

bool is_graph_def(const std::vector<WireField>& fields) {
  if (!is_delimited(fields[0], 1)) return false;
  const std::vector<WireField> node = leading_fields(fields[0].bytes, 2);
  return node.size() == 2 && is_plain_name(node[0], 1) && is_plain_name(node[1], 2);
}

}  // namespace

std::string describe_protobuf_file(Bytes bytes) {
  if (const auto regions = package_regions(bytes); !regions.empty()) {
    return describe_package(regions);
  }
  const std::vector<WireField> fields = leading_fields(bytes);
  if (fields.empty()) return {};
  if (is_graph_def(fields)) return describe_graph_def("a .pb file");
  if (fields[0].number != 1 || fields[0].kind != WireField::Kind::Varint) return {};
  const std::uint64_t version = fields[0].varint;
  if (version == 1 && as_text(bytes).starts_with("\x08\x01\x12")) {
    return describe_saved_model("the graph of a TensorFlow SavedModel");
  }
  const bool has_onnx_part = std::ranges::any_of(fields, [](const WireField& field) {
    return is_plain_name(field, 2) || is_delimited(field, 7);
  });
  if (version >= 3 && version < 64 && has_onnx_part) {
    return "is an ONNX model, not a TensorFlow Lite model. Convert it with onnx2tf, or convert its "
           "PyTorch original with ai_edge_torch.convert().";
  }
  return {};
}

}  // namespace litelens
