#include "app/commands/commands.h"
#include "app/commands/common/listing.h"
#include "app/commands/common/model_arguments.h"
#include "app/commands/common/model_json.h"
#include "core/analysis/inspect/overview.h"
#include "core/analysis/inspect/tensor_table.h"
#include "core/base/text.h"

namespace litelens {
namespace {

struct TensorsOptions {
  ModelArguments model;
  bool json = false;
  bool csv = false;
};

void write_tensors_json(const Subgraph& graph, int subgraph, const Progress& progress) {
  const std::vector<std::string_view> roles = tensor_roles(graph);
  JsonStream json(json_object({{"subgraph", subgraph}}));
  json.open_list("tensors");
  for (int i = 0; i < std::ssize(graph.tensors); ++i) {
    progress.check();
    const Tensor& tensor = graph.tensors[i];
    Json row = Json::object();
    add_tensor_fields(row, i, tensor);
    add_fields(row, {{"role", roles[i]},
                     {"bytes", tensor.is_shape_unknown ? Json() : Json(tensor.bytes())},
                     {"constant", tensor.is_constant()},
                     {"sparse", tensor.sparsity != nullptr},
                     {"buffer", tensor.buffer},
                     {"external_file", tensor.external_file ? Json(*tensor.external_file) : Json()},
                     {"producer", index_or_null(tensor.producer)},
                     {"consumers", tensor.consumers},
                     {"faults", faults_json(tensor.faults)}});
    json.row(row);
  }
  json.close();
  json.close();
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
                    shape_text_of(tensor),
                    tensor.is_shape_unknown ? "-" : with_commas(tensor.bytes()),
                    tensor.is_quantized() ? quantization_summary(tensor) : "-", std::move(name)});
  }
  print_columns(rows);
}

int run_tensors(const TensorsOptions& options, const std::stop_token& stop) {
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

}  // namespace

Command tensors_command() {
  const auto options = std::make_shared<TensorsOptions>();
  return {.name = "tensors",
          .summary = "List every tensor with its quantization",
          .arguments = {options->model.path_argument(),
                        options->model.entry_argument(),
                        options->model.subgraph_argument(),
                        {"--json", &options->json, "Print JSON"},
                        {"--csv", &options->csv, "Print CSV"}},
          .run = [options](const std::stop_token& stop) { return run_tensors(*options, stop); },
          .footer = "--json and --csv give every scale and zero point."};
}

}  // namespace litelens
