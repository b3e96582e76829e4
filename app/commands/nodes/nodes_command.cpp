#include "app/commands/commands.h"
#include "app/commands/common/model_arguments.h"
#include "app/commands/common/model_json.h"
#include "core/analysis/inspect/costs.h"
#include "core/analysis/inspect/overview.h"
#include "core/base/text.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

struct NodesOptions {
  ModelArguments model;
  bool json = false;
};

Json node_json(int index, const Operator& op, const OperatorCost& cost) {
  return json_object({{"index", index},
                      {"name", op.name},
                      {"custom", op.is_custom()},
                      {"version", op.version},
                      {"inputs", op.inputs},
                      {"outputs", op.outputs},
                      {"intermediates", *op.intermediates},
                      {"subgraphs", *op.subgraphs},
                      {"options", *op.options},
                      {"macs", cost.macs},
                      {"weight_bytes", cost.weight_bytes},
                      {"faults", faults_json(op.faults)}});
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
  for (const Field& option : op.options->fields()) {
    section.rows.push_back({printable(option.name), value_text(option.value)});
  }
  if (cost.macs > 0) section.rows.push_back({"MACs", with_commas(cost.macs)});
  for (const Fault& fault : op.faults) section.rows.push_back({"FAULT", printable(fault.message)});
  return section;
}

int run_nodes(const NodesOptions& options, const std::stop_token& stop) {
  const ModelPtr model = options.model.open(stop);
  const int subgraph = options.model.subgraph_of(*model);
  const Subgraph& graph = model->subgraphs[subgraph];
  const std::vector<OperatorCost> costs = subgraph_costs(*model, subgraph).operators;
  const Progress progress{stop};
  std::optional<JsonStream> json;
  if (options.json) json.emplace(json_object({{"subgraph", subgraph}})).open_list("nodes");
  for (int i = 0; i < std::ssize(graph.operators); ++i) {
    progress.check();
    if (json) {
      json->row(node_json(i, graph.operators[i], costs[i]));
    } else {
      print_result((i == 0 ? "" : "\n") + sections_text({node_section(graph, i, costs[i])}));
    }
  }
  if (json) {
    json->close();
    json->close();
  }
  return kExitSuccess;
}

}  // namespace

Command nodes_command() {
  const auto options = std::make_shared<NodesOptions>();
  return {.name = "nodes",
          .summary = "List a model's operators with their decoded options",
          .arguments = {options->model.path_argument(),
                        options->model.entry_argument(),
                        options->model.subgraph_argument(),
                        {"--json", &options->json, "Print JSON"}},
          .run = [options](const std::stop_token& stop) { return run_nodes(*options, stop); }};
}

}  // namespace litelens
