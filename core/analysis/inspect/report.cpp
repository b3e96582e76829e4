#include "core/analysis/inspect/report.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/inspect/report_sizes.h"
#include "core/base/text.h"
#include "core/model/capabilities.h"
#include "core/model/tensor_values.h"

namespace litelens {
namespace {

constexpr std::int64_t kPreviewValues = 5;
constexpr std::size_t kPreviewStringBytes = 40;

// Scripts that parse the Analyzer's report expect ASCII, with a dot for any other byte.
std::string report_name(std::string name) {
  std::ranges::replace_if(name, [](unsigned char c) { return c < ' ' || c > '~'; }, '.');
  return name;
}

std::string report_reference(int subgraph, int tensor) {
  return subgraph == 0 || tensor == kNone ? fmt::format("T#{}", tensor)
                                          : fmt::format("T#{}_{}", subgraph, tensor);
}

std::string report_references(int subgraph, const std::vector<int>& tensors) {
  std::string text;
  for (const int tensor : tensors) {
    text += (text.empty() ? "" : ", ") + report_reference(subgraph, tensor);
  }
  return text;
}

std::string preview_item(const TensorValues& values, std::int64_t index) {
  if (values.type() == Type::String) {
    const std::string_view text = values.string_at(index);
    return fmt::format("\"{}{}\"", printable(text.substr(0, kPreviewStringBytes)),
                       text.size() > kPreviewStringBytes ? "..." : "");
  }
  return is_float(values.type()) ? fmt::format("{:g}", values.at(index, Reading::Stored))
                                 : values.text(index, Reading::Stored);
}

// The stored values. As in the Analyzer, their number comes from the buffer and not the shape.
std::string report_preview(const Subgraph& graph, int index) {
  const Tensor& tensor = graph.tensors[index];
  const int bits = type_bits(tensor.type);
  std::optional<TensorValues> values;
  if (tensor.type == Type::String && tensor.blocking_fault() == nullptr) {
    values.emplace(graph, index);
  } else {
    std::int64_t count = std::ssize(tensor.data) * 8 / (bits == 0 ? 8 : bits);
    if (bits > 0 && bits < 8) {
      count = std::min(count, tensor.sparsity ? tensor.sparsity->stored_values
                                              : element_count(tensor.shape).value_or(count));
    }
    values.emplace(bits == 0 ? Type::UInt8 : tensor.type,
                   Shape{std::min(count, kPreviewValues + 1)}, tensor.data);
  }
  std::string text = "[";
  for (std::int64_t i = 0; i < std::min(values->size(), kPreviewValues); ++i) {
    text += (i == 0 ? "" : ", ") + preview_item(*values, i);
  }
  return text + (values->size() > kPreviewValues ? ", ...]" : "]");
}

// The Analyzer's own words, for the three operators that it knows to call subgraphs.
std::string report_called_subgraphs(const Operator& op) {
  const auto index = [&](const char* field) { return op.options[field].integer(); };
  if (op.code == Op::WHILE) {
    return fmt::format(", Cond: Subgraph#{}, Body: Subgraph#{}", index("cond_subgraph_index"),
                       index("body_subgraph_index"));
  }
  if (op.code == Op::IF) {
    return fmt::format(", Then: Subgraph#{}, Else: Subgraph#{}", index("then_subgraph_index"),
                       index("else_subgraph_index"));
  }
  return op.code == Op::CALL_ONCE ? fmt::format("Subgraph#{}", index("init_subgraph_index")) : "";
}

std::string report_operator(const Model& model, int subgraph, int index) {
  const Subgraph& graph = model.subgraphs[subgraph];
  const Operator& op = graph.operators[index];
  std::string inputs;
  for (const int input : op.inputs) {
    inputs += (inputs.empty() ? "" : ", ") + report_reference(subgraph, input);
    if (input == kNone || graph.tensors[input].type != Type::Int32) continue;
    // A data vector that is present but empty is shown too.
    const Tensor& tensor = graph.tensors[input];
    const bool has_vector = tensor.buffer != 0 && tensor.buffer < model.buffers.size() &&
                            model.buffers[tensor.buffer].data() != nullptr;
    if (has_vector || !tensor.data.empty()) inputs += report_preview(graph, input);
  }
  return fmt::format("  Op#{} {}({}{}) -> [{}]\n", index, report_name(op.name), inputs,
                     report_called_subgraphs(op), report_references(subgraph, op.outputs));
}

std::string report_tensor(const Model& model, int subgraph, int index) {
  const Subgraph& graph = model.subgraphs[subgraph];
  const Tensor& tensor = graph.tensors[index];
  std::string line = "  " + report_reference(subgraph, index);
  if (tensor.has_name) line += fmt::format("({}) ", report_name(tensor.name));
  if (tensor.shape_signature) {
    line += fmt::format("shape_signature:[{}]", fmt::join(*tensor.shape_signature, ", "));
  } else {
    line +=
        tensor.has_shape ? fmt::format("shape:[{}]", fmt::join(tensor.shape, ", ")) : "shape:n/a";
  }
  line += fmt::format(", type:{}", schema_name(tensor.type));
  if (!tensor.data.empty()) {
    // With any spare bytes after the values.
    const Bytes stored = tensor.external_file ? tensor.data : model.buffers[tensor.buffer];
    line += fmt::format(" RO {} bytes, buffer: {}, data:{}", stored.size(), tensor.buffer,
                        report_preview(graph, index));
  }
  return line + '\n';
}

// Lines of our own, which start unlike any of the Analyzer's.
std::string report_faults(const std::vector<Fault>& faults) {
  std::string lines;
  for (const Fault& fault : faults)
    lines += fmt::format("    FAULT: {}\n", printable(fault.message));
  return lines;
}

void append_report_subgraph(const Model& model, int subgraph, const ReportNotes& notes,
                            const Progress& progress, std::string& report) {
  const Subgraph& graph = model.subgraphs[subgraph];
  report += fmt::format(
      "Subgraph#{}{}({}) -> [{}]\n", subgraph, graph.has_name ? " " + report_name(graph.name) : "",
      report_references(subgraph, graph.inputs), report_references(subgraph, graph.outputs));
  for (int op = 0; op < std::ssize(graph.operators); ++op) {
    progress.check();
    report += report_operator(model, subgraph, op);
    if (notes.after_operator) report += notes.after_operator(subgraph, op);
    report += report_faults(graph.operators[op].faults);
  }
  if (notes.after_operators) report += notes.after_operators(subgraph);
  report += fmt::format("\nTensors of Subgraph#{}\n", subgraph);
  for (int tensor = 0; tensor < std::ssize(graph.tensors); ++tensor) {
    progress.check();
    report += report_tensor(model, subgraph, tensor) + report_faults(graph.tensors[tensor].faults);
  }
  report += '\n';
}

std::string report_signature(const Signature& signature, std::size_t index) {
  const auto ports = [&](const std::vector<Signature::Port>& list) {
    std::string lines;
    for (const Signature::Port& port : list) {
      lines += fmt::format("    '{}' : {}\n", report_name(port.name),
                           report_reference(signature.subgraph, port.tensor));
    }
    return lines;
  };
  return fmt::format(
      "Signature#{} key: '{}'\n- Subgraph: Subgraph#{}\n- Inputs: \n{}- Outputs: \n{}\n", index,
      report_name(signature.key), signature.subgraph, ports(signature.inputs),
      ports(signature.outputs));
}

}  // namespace

std::string analyzer_report(const Model& model, const ReportNotes& notes,
                            const Progress& progress) {
  require_capability(model, Capability::Report);
  const std::string rule = std::string(63, '-') + '\n';
  std::string report = fmt::format(
      "=== {} ===\n\nYour TFLite model has '{}' subgraph(s).\n"
      "Each operator is listed as NAME(inputs) -> [outputs]. T#7 is tensor 7 of subgraph 0, and\n"
      "T#1_7 is tensor 7 of subgraph 1. Previews show stored values, not dequantized ones.\n\n",
      printable(model.source.label()), model.subgraphs.size());
  for (const std::string& warning : model.warnings) {
    report += fmt::format("FAULT: {}\n\n", printable(warning));
  }
  for (int subgraph = 0; subgraph < std::ssize(model.subgraphs); ++subgraph) {
    append_report_subgraph(model, subgraph, notes, progress, report);
  }
  if (notes.after_subgraphs) report += notes.after_subgraphs();
  if (!model.signatures.empty()) {
    report += fmt::format("{}Your TFLite model has '{}' signature_def(s).\n\n", rule,
                          model.signatures.size());
  }
  for (std::size_t i = 0; i < model.signatures.size(); ++i) {
    report += report_signature(model.signatures[i], i);
  }
  report += rule + report_size_table(model, progress);
  model.require_unchanged();
  return report;
}

}  // namespace litelens
