#include "app/commands/commands.h"
#include "app/commands/common/model_arguments.h"
#include "app/commands/common/model_json.h"
#include "core/analysis/inspect/buffer_size.h"
#include "core/analysis/inspect/overview.h"
#include "core/base/error.h"
#include "core/base/text.h"

namespace litelens {
namespace {

struct InfoOptions {
  ModelArguments model;
  bool json = false;
  std::optional<std::int64_t> buffer_size;
};

std::optional<std::string> text_or_null(const std::string& text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

std::vector<std::string> port_buffer_reasons(const Overview::Port& port, std::int64_t bytes) {
  return explain_buffer_size(port.tensor->type, port.tensor->display_shape(), bytes);
}

OverviewSection buffer_size_section(const Overview& overview, std::int64_t bytes) {
  OverviewSection section{.title = "A buffer of " + counted(bytes, "byte")};
  bool explained_by_input = false;
  const auto add = [&](const char* kind, const std::vector<Overview::Port>& ports) {
    for (const Overview::Port& port : ports) {
      const std::vector<std::string> reasons = port_buffer_reasons(port, bytes);
      // An output is mentioned only if it fits, or if it explains what no input does.
      const bool is_input = &ports == &overview.inputs;
      const bool explained = reasons.empty() || !reasons[0].starts_with("It has");
      explained_by_input = explained_by_input || (is_input && explained);
      if (!is_input && !reasons.empty() && (explained_by_input || !explained)) continue;
      section.rows.push_back(
          {fmt::format("{} {}", kind, port.position),
           fmt::format("{}: {} {} is {}.", reasons.empty() ? "Fits" : "Does not fit",
                       shape_text(port.tensor->shape), type_name(port.tensor->type),
                       buffer_size_text(port.tensor->type, port.tensor->shape))});
      for (const std::string& reason : reasons) section.rows.push_back({"", reason});
    }
  };
  add("Input", overview.inputs);
  add("Output", overview.outputs);
  return section;
}

void write_port_json(JsonWriter& json, const Overview::Port& port, const InfoOptions& options) {
  const Tensor& tensor = *port.tensor;
  json.object().field("position", port.position);
  write_tensor_fields(json, port.index, tensor);
  json.field("signature_name", text_or_null(port.signature_name)).key("normalization");
  if (const auto& normalization = port.metadata.normalization) {
    json.object().field("mean", normalization->mean).field("std", normalization->deviation).end();
  } else {
    json.null();
  }
  const int bits = type_bits(tensor.type);
  json.field("values", element_count(tensor.shape))
      .field("bytes_per_value", bits == 0 ? std::nullopt : std::optional(bits / 8.0))
      .field("buffer_size", byte_size(tensor.type, tensor.shape))
      .field("placeholder", port_size_is_placeholder(tensor))
      .field("description", text_or_null(port.metadata.description))
      .field("labels", port.labels);
  if (options.buffer_size) {
    const std::vector<std::string> reasons = port_buffer_reasons(port, *options.buffer_size);
    json.key("buffer_check")
        .object()
        .field("fits", reasons.empty())
        .field("reasons", reasons)
        .end();
  }
  json.end();
}

void write_container_json(JsonWriter& json, const Container* container) {
  if (container == nullptr) {
    json.null();
    return;
  }
  json.object().field("kind", container->kind).key("android");
  if (const auto& android = container->android) {
    json.object().field("mappable", android->mappable).field("text", android->text).end();
  } else {
    json.null();
  }
  json.field("header", container->header).end();
}

void write_signatures_json(JsonWriter& json, const Model& model) {
  const auto write_ports = [&](const char* key, const std::vector<Signature::Port>& ports) {
    json.key(key).array();
    for (const auto& port : ports)
      json.object().field("name", port.name).field("tensor", port.tensor).end();
    json.end();
  };
  json.array();
  for (const Signature& signature : model.signatures) {
    json.object().field("key", signature.key).field("subgraph", signature.subgraph);
    write_ports("inputs", signature.inputs);
    write_ports("outputs", signature.outputs);
    json.end();
  }
  json.end();
}

void write_info_json(const Overview& overview, const InfoOptions& options) {
  const Model& model = *overview.model;
  JsonWriter json;
  json.object()
      .field("file", model.source.path.string())
      .field("entry", text_or_null(model.source.entry))
      .field("bytes", model.source.bytes.view.size())
      .field("description", model.description)
      .field("min_runtime_version", text_or_null(overview.min_runtime))
      .field("subgraph", overview.subgraph)
      .key("subgraphs")
      .array();
  for (const Subgraph& graph : model.subgraphs) {
    json.object()
        .field("name", graph.name)
        .field("operators", graph.operators.size())
        .field("tensors", graph.tensors.size())
        .end();
  }
  json.end().key("inputs").array();
  for (const Overview::Port& port : overview.inputs) write_port_json(json, port, options);
  json.end().key("outputs").array();
  for (const Overview::Port& port : overview.outputs) write_port_json(json, port, options);
  json.end().key("operators").array();
  for (const Overview::OperatorUse& use : overview.operators) {
    json.object().field("name", use.name).field("custom", use.custom).field("count", use.count);
    json.field("versions", use.versions).field("macs", use.macs).end();
  }
  json.end()
      .field("parameters", overview.costs.parameters)
      .field("weight_bytes", overview.costs.weight_bytes)
      .field("macs", overview.costs.macs)
      .field("peak_activation_bytes", overview.costs.peak_activation_bytes)
      .field("dynamic_shapes", overview.has_dynamic_shapes);
  write_signatures_json(json.key("signatures"), model);
  json.key("metadata").array();
  for (const DecodedMetadata& entry : overview.metadata) {
    json.object().field("name", entry.name).field("bytes", entry.bytes).field("value", entry.value);
    json.field("problem", text_or_null(entry.problem)).end();
  }
  json.end().key("files").array();
  for (const PackedFile& file : overview.files) {
    json.object().field("name", file.name).field("bytes", file.size).end();
  }
  write_container_json(json.end().key("container"), model.source.container.get());
  json.field("faults", overview.faults).end();
}

int run_info(const InfoOptions& options, const std::stop_token& stop) {
  require(options.buffer_size.value_or(0) >= 0,
          "--buffer-size takes a number of bytes, 0 or more.");
  const ModelPtr model = options.model.open(stop);
  const Overview overview = make_overview(*model, options.model.subgraph_of(*model));
  model->require_unchanged();
  if (options.json) {
    write_info_json(overview, options);
    return kExitSuccess;
  }
  std::vector<OverviewSection> sections = overview_sections(overview);
  if (options.buffer_size) sections.push_back(buffer_size_section(overview, *options.buffer_size));
  print_result(sections_text(sections));
  return kExitSuccess;
}

}  // namespace

Command info_command() {
  const auto options = std::make_shared<InfoOptions>();
  return {.name = "info",
          .summary = "Show inputs, outputs, operators, costs and metadata",
          .arguments = {options->model.path_argument(),
                        options->model.entry_argument(),
                        options->model.subgraph_argument(),
                        {"--buffer-size", &options->buffer_size,
                         "Explain why a buffer of N bytes does not fit", "N"},
                        {"--json", &options->json, "Print JSON"}},
          .run = [options](const std::stop_token& stop) { return run_info(*options, stop); }};
}

}  // namespace litelens
