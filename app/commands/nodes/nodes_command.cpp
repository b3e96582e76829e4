#include "app/commands/commands.h"

#include <map>
#include "app/commands/common/model_arguments.h"
#include "app/commands/common/model_json.h"
#include "core/analysis/inspect/costs.h"
#include "core/analysis/inspect/overview.h"
#include "core/analysis/navigation/scopes.h"
#include "core/base/text.h"
#include "core/model/numbering.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

struct NodesOptions {
  ModelArguments model;
  bool json = false;
};

// By operator: the names of the nodes that it waits for.
using ControlInputs = std::map<int, std::vector<std::string_view>>;

ControlInputs control_inputs(const Subgraph& graph) {
  ControlInputs names;
  for (const auto& [before, after] : graph.control_edges) {
    names[after.op].push_back(before.op != kNone
                                  ? operator_label(graph, before.op)
                                  : std::string_view(graph.tensors[before.tensor].name));
  }
  return names;
}

Json node_json(const Model& model, const Subgraph& graph, int index, const OperatorCost& cost,
               const std::vector<std::string_view>& awaited) {
  const Operator& op = graph.operators[index];
  return json_object({{"index", index},
                      {"name", op.name},
                      {"label", operator_label(graph, index)},
                      {"custom", op.is_custom()},
                      {"version", op.is_tensorflow ? Json() : Json(op.version)},
                      {"inputs", op.inputs},
                      {"control_inputs", awaited},
                      {"outputs", op.outputs},
                      {"intermediates", *op.intermediates},
                      {"subgraphs", *op.subgraphs},
                      {"options", *op.options},
                      {"macs", cost_or_null(model, cost.macs)},
                      {"weight_bytes", cost.weight_bytes},
                      {"faults", faults_json(op.faults)}});
}

OverviewSection node_section(const Subgraph& graph, int index, const OperatorCost& cost,
                             const std::vector<std::string_view>& awaited) {
  const Operator& op = graph.operators[index];
  const std::string detail = op.is_tensorflow ? printable(operator_label(graph, index))
                                              : fmt::format("version {}", op.version);
  OverviewSection section{
      .title = fmt::format("{}: {}, {}", node_number(index), printable(op.name), detail)};
  const auto add_tensor = [&](std::string label, const char* arrow, int tensor) {
    if (tensor == kNone) return;
    const Tensor& shown = graph.tensors[tensor];
    section.rows.push_back(
        {std::move(label), fmt::format("{} tensor {}, {} {}", arrow, tensor_number(tensor),
                                       shape_text_of(shown), type_name(shown.type))});
  };
  for (std::size_t i = 0; i < op.inputs.size(); ++i)
    add_tensor(input_name(op, i), "←", op.inputs[i]);
  for (const std::string_view name : awaited)
    section.rows.push_back({"waits for", printable(name)});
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
  ControlInputs awaited = control_inputs(graph);
  const Progress progress{stop};
  std::optional<JsonStream> json;
  if (options.json) json.emplace(json_object({{"subgraph", subgraph}})).open_list("nodes");
  for (int i = 0; i < std::ssize(graph.operators); ++i) {
    progress.check();
    const auto entry = awaited.extract(i);
    const auto names = entry ? entry.mapped() : std::vector<std::string_view>();
    if (json) {
      json->row(node_json(*model, graph, i, costs[i], names));
    } else {
      print_result((i == 0 ? "" : "\n") + sections_text({node_section(graph, i, costs[i], names)}));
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
