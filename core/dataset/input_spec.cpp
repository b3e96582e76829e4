#include "core/dataset/input_spec.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/dataset/sample.h"
#include "core/formats/metadata/metadata.h"

namespace litelens {
namespace {

std::string signature_input_name(const Model& model, int subgraph, int tensor) {
  for (const auto& signature : model.signatures) {
    if (signature.subgraph != subgraph) continue;
    for (const auto& port : signature.inputs) {
      if (port.tensor == tensor) return port.name;
    }
  }
  return {};
}

void apply_port_metadata(const PortMetadata& port, InputSpec& input) {
  if (port.normalization) {
    input.normalization = {port.normalization->mean, port.normalization->deviation};
  }
  if (port.audio) {
    input.sample_rate = std::max(port.audio->sample_rate, 0);
    input.audio_channels = std::max(port.audio->channels, 0);
  }
}

}  // namespace

std::vector<InputSpec> input_specs(const Model& model, int subgraph) {
  const Subgraph& graph = model.subgraphs.at(subgraph);
  const auto ports = read_port_metadata(model, subgraph).inputs;
  std::vector<InputSpec> inputs;
  for (const int index : graph.inputs) {
    const Tensor& tensor = graph.tensors[index];
    InputSpec input{.name = tensor.name,
                    .type = tensor.type,
                    .shape = tensor.display_shape(),
                    .stored_shape = tensor.shape,
                    .tensor = index,
                    .signature_name = signature_input_name(model, subgraph, index)};
    if (input.shape.size() != tensor.shape.size()) input.shape = tensor.shape;
    const Quantization& quantization = tensor.quantization;
    if (is_integer(tensor.type) && quantization.kind == Quantization::Kind::PerTensor) {
      input.scale = quantization.scales[0];
      input.zero_point = quantization.zero_points[0];
    }
    if (inputs.size() < ports.size()) apply_port_metadata(ports[inputs.size()], input);
    inputs.push_back(std::move(input));
  }
  return inputs;
}

int find_graph(const Model& model, std::string_view name) {
  if (name.empty() || model.subgraphs.size() == 1) return 0;
  std::vector<std::string> known;
  for (std::size_t index = 0; index < model.subgraphs.size(); ++index) {
    const std::string& candidate = model.subgraphs[index].name;
    if (candidate == name) return static_cast<int>(index);
    if (!candidate.empty() && known.size() < 20) known.push_back(printable(candidate));
  }
  for (const auto& signature : model.signatures) {
    if (signature.key == name) return signature.subgraph;
    const std::string key = printable(signature.key);
    if (std::ranges::find(known, key) == known.end()) known.push_back(key);
  }
  require(!known.empty(), "{} has no graph named '{}': its graphs have no names",
          model.source.label(), printable(name));
  fail("{} has no subgraph or signature named '{}'. Choose one of: {}", model.source.label(),
       printable(name), fmt::join(known, ", "));
}

std::string input_label(const InputSpec& input) {
  return fmt::format("input '{}' (tensor {})", printable(input.name), input.tensor);
}

std::string sample_size_text(const InputSpec& input) {
  const std::size_t each = sample_value_bytes(input.type);
  Shape least = input.shape;
  std::ranges::replace(least, -1, 1);
  const auto values = element_count(least);
  if (each == 0 || !values)
    return fmt::format("{} {}", shape_text(input.shape), type_name(input.type));
  return fmt::format("{} {} = {} × {} = {}{}", shape_text(least), type_name(input.type),
                     counted(*values, "value"), counted(each, "byte"),
                     counted(*values * each, "byte"),
                     least == input.shape ? "" : ", or a multiple for " + shape_text(input.shape));
}

}  // namespace litelens
