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
  if (port.tensor->is_shape_unknown) return {"The file does not say what shape this tensor has."};
  return explain_buffer_size(port.tensor->type, port.tensor->display_shape(), bytes);
}

OverviewSection buffer_size_section(const Overview& overview, std::int64_t bytes) {
  OverviewSection section{.title = "A buffer of " + counted(bytes, "byte")};
  bool explained_by_input = false;
  const auto add = [&](const char* kind, const std::vector<Overview::Port>& ports) {
    for (const Overview::Port& port : ports) {
      const std::vector<std::string> reasons = port_buffer_reasons(port, bytes);
      if (port.tensor->is_shape_unknown) {
        section.rows.push_back({fmt::format("{} {}", kind, port.position), reasons.front()});
        continue;
      }
      // An output is mentioned only if it fits, or if it explains what no input does.
      const bool is_input = &ports == &overview.inputs;
      const bool explained =
          is_buffer_size_explained(port.tensor->type, port.tensor->display_shape(), bytes);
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

Json port_json(const Overview::Port& port, const InfoOptions& options) {
  const Tensor& tensor = *port.tensor;
  const auto& scaling = port.metadata.normalization;
  const int bits = type_bits(tensor.type);
  const auto if_shaped = [&](const Json& size) { return tensor.is_shape_unknown ? Json() : size; };
  Json json = json_object({{"position", port.position}});
  add_tensor_fields(json, port.index, tensor);
  add_fields(json, {{"signature_name", text_or_null(port.signature_name)},
                    {"normalization",
                     scaling ? json_object({{"mean", scaling->mean}, {"std", scaling->deviation}})
                             : Json()},
                    {"values", if_shaped(element_count(tensor.shape))},
                    {"bytes_per_value", bits == 0 ? Json() : Json(bits / 8.0)},
                    {"buffer_size", if_shaped(byte_size(tensor.type, tensor.shape))},
                    {"placeholder", port_size_is_placeholder(tensor)},
                    {"description", text_or_null(port.metadata.description)},
                    {"labels", port.labels}});
  if (options.buffer_size) {
    const std::vector<std::string> reasons = port_buffer_reasons(port, *options.buffer_size);
    json["buffer_check"] = json_object({{"fits", reasons.empty()}, {"reasons", reasons}});
  }
  return json;
}

Json container_json(const Container* container) {
  if (container == nullptr) return nullptr;
  const auto& android = container->android;
  return json_object(
      {{"kind", container->kind},
       {"android",
        android ? json_object({{"mappable", android->mappable}, {"text", android->text}}) : Json()},
       {"header", container->header}});
}

Json signature_json(const Signature& signature) {
  const auto port = [](const Signature::Port& named) {
    return json_object({{"name", named.name}, {"tensor", named.tensor}});
  };
  return json_object({{"key", signature.key},
                      {"subgraph", signature.subgraph},
                      {"inputs", json_array(signature.inputs, port)},
                      {"outputs", json_array(signature.outputs, port)}});
}

Json subgraph_json(const Subgraph& graph) {
  return json_object({{"name", graph.name},
                      {"operators", graph.operators.size()},
                      {"tensors", graph.tensors.size()}});
}

Json operator_use_json(const Model& model, const Overview::OperatorUse& use) {
  return json_object({{"name", use.name},
                      {"custom", use.custom},
                      {"count", use.count},
                      {"versions", use.versions},
                      {"macs", cost_or_null(model, use.macs)}});
}

Json metadata_json(const DecodedMetadata& entry) {
  return json_object({{"name", entry.name},
                      {"bytes", entry.bytes},
                      {"value", entry.value},
                      {"problem", text_or_null(entry.problem)}});
}

Json info_json(const Overview& overview, const InfoOptions& options) {
  const Model& model = *overview.model;
  const auto port = [&](const Overview::Port& each) { return port_json(each, options); };
  const auto use = [&](const Overview::OperatorUse& each) {
    return operator_use_json(model, each);
  };
  const auto region = [&](const MetadataEntry& each) {
    return json_object({{"name", each.name},
                        {"offset", each.data.data() - model.source.bytes.view.data()},
                        {"bytes", each.data.size()}});
  };
  const auto file = [](const PackedFile& packed) {
    return json_object({{"name", packed.name}, {"bytes", packed.size}});
  };
  return json_object(
      {{"file", model.source.path.string()},
       {"entry", text_or_null(model.source.entry)},
       {"format", format_facts(model).id},
       {"bytes", model.source.bytes.view.size()},
       {"description", model.description},
       {"min_runtime_version", text_or_null(overview.min_runtime)},
       {"subgraph", overview.subgraph},
       {"subgraphs", json_array(model.subgraphs, subgraph_json)},
       {"inputs", json_array(overview.inputs, port)},
       {"outputs", json_array(overview.outputs, port)},
       {"operators", json_array(overview.operators, use)},
       {"parameters", overview.costs.parameters},
       {"weight_bytes", overview.costs.weight_bytes},
       {"macs", cost_or_null(model, overview.costs.macs)},
       {"peak_activation_bytes", cost_or_null(model, overview.costs.peak_activation_bytes)},
       {"dynamic_shapes", overview.has_dynamic_shapes},
       {"signatures", json_array(model.signatures, signature_json)},
       {"metadata", json_array(overview.metadata, metadata_json)},
       {"files", json_array(overview.files, file)},
       {"regions", json_array(model.regions, region)},
       {"container", container_json(model.source.container.get())},
       {"faults", overview.faults}});
}

int run_info(const InfoOptions& options, const std::stop_token& stop) {
  require(options.buffer_size.value_or(0) >= 0,
          "--buffer-size takes a number of bytes, 0 or more.");
  const ModelPtr model = options.model.open(stop);
  const Overview overview = make_overview(*model, options.model.subgraph_of(*model));
  model->require_unchanged();
  if (options.json) {
    print_json(info_json(overview, options));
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
