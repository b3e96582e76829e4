#include "app/commands/inspect_commands.h"
#include "app/commands/inspect_model_arguments.h"
#include "core/analysis/inspect/costs.h"
#include "core/analysis/inspect/overview.h"
#include "core/analysis/inspect/tensor_table.h"
#include "core/base/text.h"
#include "core/model/operator_table.h"

// The `tensors` and `nodes` commands.
namespace litelens {
namespace {

struct ListingOptions {
  ModelArguments model;
  bool json = false;
  bool csv = false;
};

std::optional<int> index_or_null(int index) {
  return index == kNone ? std::nullopt : std::optional(index);
}

void write_quantization_json(JsonWriter& json, const Quantization& q) {
  const bool per_axis = q.kind == Quantization::Kind::PerAxis;
  json.object()
      .field("kind", quantization_kind_name(q.kind))
      .field("scales", q.scales)
      .field("zero_points", q.zero_points)
      .field("quantized_dimension", per_axis ? std::optional(q.axis) : std::nullopt);
  if (q.scales_tensor != kNone) {
    json.field("scales_tensor", q.scales_tensor)
        .field("zero_points_tensor", index_or_null(q.zero_points_tensor))
        .field("block_size", q.block_size)
        .field("quantized_dimensions", q.axes);
  }
  if (!q.min.empty() || !q.max.empty()) json.field("min", q.min).field("max", q.max);
  json.end();
}

void write_tensors_json(const Subgraph& graph, int subgraph, const Progress& progress) {
  const std::vector<std::string_view> roles = tensor_roles(graph);
  JsonWriter json;
  json.object().field("subgraph", subgraph).key("tensors").array();
  for (int i = 0; i < std::ssize(graph.tensors); ++i) {
    progress.check();
    const Tensor& tensor = graph.tensors[i];
    write_tensor_fields(json.object(), i, tensor);
    json.field("role", roles[i])
        .field("bytes", tensor.bytes())
        .field("constant", tensor.is_constant())
        .field("sparse", tensor.sparsity != nullptr)
        .field("buffer", tensor.buffer)
        .field("external_file", tensor.external_file)
        .field("producer", index_or_null(tensor.producer))
        .field("consumers", tensor.consumers);
    write_faults_field(json, tensor.faults);
    json.end();
  }
  json.end().end();
}

void print_tensor_table(const Subgraph& graph) {
  const std::vector<std::string_view> roles = tensor_roles(graph);
  std::vector<std::vector<std::string>> rows{
      {"index", "role", "type", "shape", "bytes", "quantization", "name"}};
  for (std::size_t i = 0; i < graph.tensors.size(); ++i) {
    const Tensor& tensor = graph.tensors[i];
    std::string name = printable(tensor.name);
    for (const Fault& fault : tensor.faults) name += "  FAULT: " + printable(fault.message);
    rows.push_back({std::to_string(i), std::string(roles[i]),
                    fmt::format("{}{}", tensor.sparsity ? "sparse " : "", type_name(tensor.type)),
                    shape_text(tensor.display_shape()), with_commas(tensor.bytes()),
                    tensor.is_quantized() ? quantization_summary(tensor) : "-", std::move(name)});
  }
  print_columns(rows);
}

int run_tensors(const ListingOptions& options, const std::stop_token& stop) {
  require(!options.json || !options.csv, "give either --json or --csv, not both.");
  const ModelPtr model = options.model.open(stop);
  const int subgraph = options.model.subgraph_of(*model);
  const Subgraph& graph = model->subgraphs[subgraph];
  if (options.json) {
    write_tensors_json(graph, subgraph, {stop});
  } else if (options.csv) {
    write_tensor_table_csv(graph, print_result);
  } else {
    print_tensor_table(graph);
  }
  return kExitSuccess;
}

void write_node_json(JsonWriter& json, int index, const Operator& op, const OperatorCost& cost) {
  json.object()
      .field("index", index)
      .field("name", op.name)
      .field("custom", op.code == Op::CUSTOM)
      .field("version", op.version)
      .field("inputs", op.inputs)
      .field("outputs", op.outputs)
      .field("intermediates", op.intermediates)
      .field("subgraphs", op.subgraphs)
      .field("options", op.options)
      .field("macs", cost.macs)
      .field("weight_bytes", cost.weight_bytes);
  write_faults_field(json, op.faults);
  json.end();
}

OverviewSection node_section(const Subgraph& graph, int index, const OperatorCost& cost) {
  const Operator& op = graph.operators[index];
  OverviewSection section{
      .title = fmt::format("Op#{} {}, version {}", index, printable(op.name), op.version)};
  const auto add_tensor = [&](std::string label, const char* arrow, int tensor) {
    if (tensor == kNone) return;
    const Tensor& shown = graph.tensors[tensor];
    section.rows.push_back(
        {std::move(label), fmt::format("{} tensor {}, {} {}", arrow, tensor,
                                       shape_text(shown.display_shape()), type_name(shown.type))});
  };
  for (std::size_t i = 0; i < op.inputs.size(); ++i)
    add_tensor(input_name(op, i), "←", op.inputs[i]);
  for (std::size_t i = 0; i < op.outputs.size(); ++i)
    add_tensor(output_name(op, i), "→", op.outputs[i]);
  for (const Field& option : op.options.fields()) {
    section.rows.push_back({printable(option.name), value_text(option.value)});
  }
  if (cost.macs > 0) section.rows.push_back({"MACs", with_commas(cost.macs)});
  for (const Fault& fault : op.faults) section.rows.push_back({"FAULT", printable(fault.message)});
  return section;
}

int run_nodes(const ListingOptions& options, const std::stop_token& stop) {
  const ModelPtr model = options.model.open(stop);
  const int subgraph = options.model.subgraph_of(*model);
  const Subgraph& graph = model->subgraphs[subgraph];
  const std::vector<OperatorCost> costs = subgraph_costs(*model, subgraph).operators;
  const Progress progress{stop};
  JsonWriter json;
  if (options.json) json.object().field("subgraph", subgraph).key("nodes").array();
  for (int i = 0; i < std::ssize(graph.operators); ++i) {
    progress.check();
    if (options.json) {
      write_node_json(json, i, graph.operators[i], costs[i]);
    } else {
      print_result((i == 0 ? "" : "\n") + sections_text({node_section(graph, i, costs[i])}));
    }
  }
  if (options.json) json.end().end();
  return kExitSuccess;
}

Command listing_command(std::string name, std::string summary,
                        const std::shared_ptr<ListingOptions>& options,
                        int (*run)(const ListingOptions&, const std::stop_token&)) {
  return {.name = std::move(name),
          .summary = std::move(summary),
          .arguments = {options->model.path_argument(),
                        options->model.entry_argument(),
                        options->model.subgraph_argument(),
                        {"--json", &options->json, "Print JSON"}},
          .run = [options, run](const std::stop_token& stop) { return run(*options, stop); }};
}

}  // namespace

void write_tensor_fields(JsonWriter& json, int index, const Tensor& tensor) {
  json.field("index", index)
      .field("name", tensor.name)
      .field("type", type_name(tensor.type))
      .field("shape", tensor.shape)
      .field("shape_signature", tensor.display_shape());
  write_quantization_json(json.key("quantization"), tensor.quantization);
}

void write_faults_field(JsonWriter& json, const std::vector<Fault>& faults) {
  json.key("faults").array();
  for (const Fault& fault : faults) json.value(fault.message);
  json.end();
}

Command tensors_command() {
  const auto options = std::make_shared<ListingOptions>();
  Command command =
      listing_command("tensors", "List every tensor with its quantization", options, run_tensors);
  command.arguments.push_back({"--csv", &options->csv, "Print CSV"});
  command.footer = "--json and --csv give every scale and zero point.";
  return command;
}

Command nodes_command() {
  return listing_command("nodes", "List a model's operators with their decoded options",
                         std::make_shared<ListingOptions>(), run_nodes);
}

}  // namespace litelens
