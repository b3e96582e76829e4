#include <algorithm>

#include "core/base/limits.h"
#include "core/base/text_file.h"
#include "core/formats/metadata/flatbuffer_entries.h"
#include "core/formats/metadata/metadata.h"
#include "core/formats/packed_files.h"

namespace litelens {
namespace {

std::vector<float> metadata_floats(const Value& list) {
  std::vector<float> numbers;
  for (const Value& item : list.items()) numbers.push_back(static_cast<float>(item.real()));
  return numbers;
}

int metadata_count(const Value& number) {
  return static_cast<int>(std::min<std::int64_t>(number.integer(), INT32_MAX));
}

std::optional<PortMetadata::Box> box_from_tree(const Value& properties) {
  using Box = PortMetadata::Box;
  const std::string_view form = properties["type"].text();
  if (form != "BOUNDARIES" && form != "UPPER_LEFT" && form != "CENTER") return std::nullopt;
  Box box{.form = form == "BOUNDARIES" ? Box::Form::Edges
                  : form == "CENTER"   ? Box::Form::CentreAndSize
                                       : Box::Form::CornerAndSize,
          .in_pixels = properties["coordinate_type"].text() == "PIXEL"};
  const Value::List& order = properties["index"].items();
  if (order.empty()) return box;
  if (order.size() != box.order.size()) return std::nullopt;
  std::ranges::transform(order, box.order.begin(), metadata_count);
  return std::ranges::is_permutation(box.order, Box().order) ? std::optional(box) : std::nullopt;
}

PortMetadata port_from_tree(const Value& tree) {
  PortMetadata port{std::string(tree["name"].text()), std::string(tree["description"].text())};
  for (const Value& unit : tree["process_units"].items()) {
    const Value& options = unit["options"];
    if (unit["options_type"].text() == "NormalizationOptions" && !options["mean"].items().empty() &&
        !options["std"].items().empty()) {
      port.normalization = {metadata_floats(options["mean"]), metadata_floats(options["std"])};
    }
  }
  const std::string_view content = tree["content"]["content_properties_type"].text();
  const Value& properties = tree["content"]["content_properties"];
  if (content == "ImageProperties") {
    port.image = {std::string(properties["color_space"].text()),
                  metadata_count(properties["default_size"]["width"]),
                  metadata_count(properties["default_size"]["height"])};
  } else if (content == "BoundingBoxProperties") {
    port.box = box_from_tree(properties);
  } else if (content == "AudioProperties") {
    port.audio = {metadata_count(properties["sample_rate"]),
                  metadata_count(properties["channels"])};
  }
  for (const Value& file : tree["associated_files"].items()) {
    port.files.push_back({std::string(file["name"].text()), std::string(file["type"].text()),
                          std::string(file["locale"].text())});
  }
  return port;
}

void fill_ports(const Value& trees, std::vector<PortMetadata>& ports) {
  for (std::size_t i = 0; i < std::min(ports.size(), trees.items().size()); ++i) {
    ports[i] = port_from_tree(trees.items()[i]);
  }
}

}  // namespace

std::vector<std::string> parse_labels(Bytes file) {
  const DecodedText decoded(file);
  std::string_view text = decoded.view();
  text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
  std::vector<std::string> lines;
  while (!text.empty() && lines.size() < limits::kLabels) lines.emplace_back(take_line(text));
  return lines;
}

DecodedMetadata decode_model_metadata(const Model& model) {
  DecodedMetadata decoded{"TFLITE_METADATA"};
  const Bytes entry = model.metadata_named(decoded.name);
  decoded.bytes = entry.size();
  try {
    CopyBudget budget(entry.size());
    if (!entry.empty()) decoded.value = decode_tflite_metadata(entry, budget);
  } catch (const Error& error) {
    decoded.problem = error.what();
  }
  return decoded;
}

SubgraphMetadata port_metadata_from(const Value& tree, const Subgraph& graph) {
  SubgraphMetadata ports;
  ports.inputs.resize(graph.inputs.size());
  ports.outputs.resize(graph.outputs.size());
  fill_ports(tree["input_tensor_metadata"], ports.inputs);
  fill_ports(tree["output_tensor_metadata"], ports.outputs);
  return ports;
}

SubgraphMetadata read_port_metadata(const Model& model, int subgraph) {
  const Value tree = decode_model_metadata(model).value;
  const Value::List& graphs = tree["subgraph_metadata"].items();
  const Value silence;
  return port_metadata_from(subgraph < std::ssize(graphs) ? graphs[subgraph] : silence,
                            model.subgraphs[subgraph]);
}

std::vector<std::string> read_labels(const Model& model, const PortMetadata& port) {
  const auto wanted = std::ranges::find_if(port.files, [](const PortMetadata::File& file) {
    return file.type == "TENSOR_AXIS_LABELS" || file.type == "TENSOR_VALUE_LABELS";
  });
  if (wanted == port.files.end()) return {};
  const std::vector<PackedFile> files = packed_files(model);
  const auto file = std::ranges::find(files, wanted->name, &PackedFile::name);
  if (file == files.end() || file->size > limits::kLabelFileBytes) return {};
  try {
    return parse_labels(read_packed_file(*file).view);
  } catch (const Error&) {
    return {};
  }
}

}  // namespace litelens
