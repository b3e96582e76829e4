#include <algorithm>

#include "app/commands/commands.h"
#include "app/commands/common/json.h"
#include "app/commands/common/listing.h"
#include "app/commands/common/model_arguments.h"
#include "core/analysis/help/help_index.h"
#include "core/analysis/help/operator_help.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/numbering.h"

namespace litelens {
namespace {

struct ExplainArguments {
  std::string name;
  ModelArguments model;
  std::optional<int> node;
  bool tensorflow = false;
  bool json = false;
};

Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

Json operator_help_json(const OperatorHelp& help) {
  const auto port = [](const PortHelp& one) {
    return json_object({{"name", one.name},
                        {"meaning", one.meaning},
                        {"types", text_or_null(one.types)},
                        {"optional", one.is_optional}});
  };
  const auto option = [](const OptionHelp& one) {
    return json_object({{"name", one.name}, {"meaning", one.meaning}, {"choices", one.choices}});
  };
  const auto target = [](const TargetHelp& one) {
    return json_object({{"id", one.id},
                        {"name", one.name},
                        {"takes_it", one.takes_it},
                        {"text", one.text},
                        {"checks", one.rules}});
  };
  return json_object({{"name", help.name},
                      {"origin", origin_name(help.origin)},
                      {"known", help.is_known},
                      {"summary", help.summary},
                      {"same_as", text_or_null(help.same_as)},
                      {"inputs", json_array(help.inputs, port)},
                      {"outputs", json_array(help.outputs, port)},
                      {"options", json_array(help.options, option)},
                      {"quantization", text_or_null(help.quantization)},
                      {"targets", json_array(help.targets, target)}});
}

void print_help_index(bool as_json) {
  std::vector<std::vector<std::string>> rows{{"Operator", "Origin", "What it computes"}};
  Json all = Json::array();
  for (const Operator& op : operators_with_help()) {
    const OperatorHelp help = operator_help(op);
    rows.push_back({help.name, std::string(origin_name(help.origin)), help.summary});
    all.push_back(operator_help_json(help));
  }
  if (!as_json) return print_columns(rows);
  print_json(json_object({{"operators", std::move(all)}}));
}

OperatorHelp help_on_node(const ExplainArguments& arguments, const std::stop_token& stop) {
  ModelArguments file = arguments.model;
  file.path = arguments.name;
  const ModelPtr model = file.open(stop);
  const auto& operators = model->subgraphs[file.subgraph_of(*model)].operators;
  const int node = *arguments.node;
  require(node >= 0 && node < std::ssize(operators),
          "{} has no {}: the subgraph has {}. `litelens-cli nodes` lists them.",
          printable(model->source.label()), node_number(node), counted(operators.size(), "node"));
  return operator_help(operators[node]);
}

OperatorHelp help_on_name(const ExplainArguments& arguments) {
  const std::optional<Operator> op = operator_named(arguments.name, arguments.tensorflow);
  require(op.has_value(),
          "LiteLens knows no operator named {}. `litelens-cli explain` lists them, and "
          "`litelens-cli explain MODEL --node N` explains a node of a model.",
          printable(arguments.name));
  return operator_help(*op);
}

int run_explain(const ExplainArguments& arguments, const std::stop_token& stop) {
  if (arguments.name.empty()) {
    require(!arguments.node, "--node needs a model: litelens-cli explain MODEL --node N");
    print_help_index(arguments.json);
    return kExitSuccess;
  }
  const OperatorHelp help =
      arguments.node ? help_on_node(arguments, stop) : help_on_name(arguments);
  if (arguments.json) {
    print_json(operator_help_json(help));
    return kExitSuccess;
  }
  std::vector<OverviewSection> sections = help_sections(help);
  sections.insert(sections.begin(), {.title = fmt::format("{}, {}", help.name, origin_text(help)),
                                     .rows = {{"", help.summary}}});
  print_result(sections_text(sections));
  return kExitSuccess;
}

}  // namespace

Command explain_command() {
  const auto arguments = std::make_shared<ExplainArguments>();
  return {.name = "explain",
          .summary = "Say what an operator computes, how it is quantized and where it runs",
          .arguments = {{"OPERATOR", &arguments->name,
                         "A name such as CONV_2D or Conv2D; with --node, a model"},
                        {"--node", &arguments->node, "Explain this node of the model", "N"},
                        arguments->model.entry_argument(),
                        arguments->model.subgraph_argument(),
                        {"--tensorflow", &arguments->tensorflow,
                         "The name is that of TensorFlow's operator, as in a GraphDef"},
                        {"--json", &arguments->json, "Print JSON"}},
          .run = [arguments](const std::stop_token& stop) { return run_explain(*arguments, stop); },
          .footer = "Without a name, every operator is listed."};
}

}  // namespace litelens
