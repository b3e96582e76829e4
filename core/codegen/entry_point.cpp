#include "core/codegen/entry_point.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/analysis/inspect/buffer_size.h"
#include "core/base/file_name.h"
#include "core/base/text.h"
#include "core/model/compressed.h"
#include "core/model/operator_table.h"

namespace litelens::codegen {
namespace {

// Far below what a Java literal can hold, even as escapes.
constexpr std::size_t kLongestPortName = 4096;

bool fits_last_axis(const std::vector<float>& numbers, const Shape& shape) {
  return std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); }) &&
         (numbers.size() == 1 || (!shape.empty() && std::ssize(numbers) == shape.back()));
}

void read_port_scale(const Tensor& tensor, CodePort& port, CodeNotes& notes) {
  const Quantization& quantization = tensor.quantization;
  if (!tensor.is_quantized()) return;
  const bool usable = quantization.kind == Quantization::Kind::PerTensor &&
                      std::isnormal(quantization.scales[0]) && quantization.scales[0] > 0 &&
                      is_integer(tensor.type) && type_bits(tensor.type) <= 32 &&
                      std::abs(static_cast<double>(quantization.zero_points[0])) <= INT32_MAX;
  if (!usable) {
    notes.push_back(fmt::format(
        "The code passes {} as it is stored, since it has no single usable scale.", port.label));
    return;
  }
  port.scale = quantization.scales[0];
  port.zero_point = quantization.zero_points[0];
}

void read_port_normalization(const PortMetadata& metadata, CodePort& port, CodeNotes& notes) {
  const auto& given = metadata.normalization;
  if (!given || !port.is_real()) return;
  if (fits_last_axis(given->mean, port.shape) && fits_last_axis(given->deviation, port.shape) &&
      std::ranges::count(given->deviation, 0.0F) == 0) {
    port.normalization = given;
  } else {
    notes.push_back(fmt::format(
        "The code does not normalize {}: the metadata's mean or deviation does not fit it.",
        port.label));
  }
}

std::vector<CodePort> list_code_ports(const Subgraph& graph, const std::vector<int>& tensors,
                                      const std::vector<Signature::Port>& named,
                                      const WorkedOutOutputs& worked_out, std::string_view side,
                                      CodeNotes& notes) {
  std::map<int, std::string_view> names;
  for (const Signature::Port& port : named) names.emplace(port.tensor, port.name);
  std::vector<CodePort> ports;
  for (const int index : tensors) {
    const Tensor& tensor = worked_out.tensor(graph, index);
    const auto name = names.find(index);
    const auto values = element_count(tensor.shape);
    CodePort port{.label = fmt::format("{} {}", side, ports.size()),
                  .name = std::string(first_characters(
                      name != names.end() ? name->second : tensor.name, kLongestPortName)),
                  .index = index,
                  .type = tensor.type,
                  .shape = tensor.shape,
                  .dynamic_shape = tensor.display_shape(),
                  .values = static_cast<std::uint64_t>(values.value_or(0)),
                  .bytes = byte_size(tensor.type, tensor.shape).value_or(0),
                  .size_can_change = port_size_is_placeholder(tensor)};
    if (!values) {
      throw Unsuitable(fmt::format("the shape of {} is damaged. Convert it again.", port.label));
    }
    read_port_scale(tensor, port, notes);
    ports.push_back(std::move(port));
  }
  return ports;
}

}  // namespace

std::string CodePort::summary() const {
  std::string form = fmt::format("{} [{}]", type_name(type), fmt::join(dynamic_shape, ", "));
  if (type == Type::String) return form;
  return fmt::format("{}, {}{}", form, counted(bytes, "byte"), size_can_change ? " as stored" : "");
}

EntryPoint find_entry_point(const Model& model, int subgraph, const WorkedOutOutputs& worked_out) {
  const auto found = std::ranges::find(model.signatures, subgraph, &Signature::subgraph);
  if (found == model.signatures.end() && subgraph != 0) {
    throw Unsuitable(fmt::format(
        "subgraph {} has no signature, so no app can call it. Choose the main one.", subgraph));
  }
  const Signature signature = found != model.signatures.end() ? *found : Signature();
  const Subgraph& graph = model.subgraphs[subgraph];
  EntryPoint entry;
  if (subgraph != 0) entry.signature = signature.key;
  entry.inputs = list_code_ports(graph, graph.inputs, signature.inputs, {}, "input", entry.notes);
  entry.outputs =
      list_code_ports(graph, graph.outputs, signature.outputs, worked_out, "output", entry.notes);
  const SubgraphMetadata metadata = read_port_metadata(model, subgraph);
  for (std::size_t i = 0; i < entry.inputs.size(); ++i) {
    read_port_normalization(metadata.inputs[i], entry.inputs[i], entry.notes);
  }
  return entry;
}

std::filesystem::path model_file_name(const Model& model) {
  const Source& source = model.source;
  if (!source.entry.empty()) return path_of_name(source.entry).filename();
  const bool is_whole_file = source.bytes.file && !source.container;
  return is_whole_file ? source.path.filename() : source.path.stem().replace_extension(".tflite");
}

void add_loading_notes(const Model& model, CodeNotes& notes) {
  if (has_compressed_weights(model)) {
    throw Unsuitable("its weights are compressed for TFLite Micro. Use the uncompressed model.");
  }
  if (!model.source.bytes.file || model.source.container) {
    notes.push_back(fmt::format("The code loads {}, so take the model out of {} first.",
                                printable(model_file_name(model).string()),
                                printable(model.source.path.string())));
  }
  for (const Subgraph& graph : model.subgraphs) {
    const auto special = std::ranges::find_if(graph.operators, [](const Operator& op) {
      return op.is_flex() || !facts_of(op).needs.empty();
    });
    if (special != graph.operators.end()) {
      notes.push_back(fmt::format("The plain runtime has no kernel for {}; add one to the code.",
                                  printable(special->name)));
      return;
    }
  }
}

}  // namespace litelens::codegen
