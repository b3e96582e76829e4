#include "core/kernels/registry.h"

namespace litelens {
namespace {

int called_subgraph(const Node& node, std::size_t position) {
  require(position < node.op->subgraphs.size(), "it names no subgraph to run");
  return node.op->subgraphs[position];
}

std::vector<Array> arguments_from(const Node& node, std::size_t first) {
  std::vector<Array> arguments;
  for (std::size_t i = first; i < node.inputs.size(); ++i) arguments.push_back(node.input(i));
  return arguments;
}

void return_results(const Node& node, const std::vector<Array>& results) {
  require(results.size() == node.outputs.size(), "it has {} outputs, but its subgraph gives {}",
          node.outputs.size(), results.size());
  for (std::size_t i = 0; i < results.size(); ++i) node.output(i).share(results[i]);
}

void run_while(Node& node) {
  std::vector<Array> state = arguments_from(node, 0);
  while (true) {
    const std::vector<Array> condition = node.host->run_subgraph(called_subgraph(node, 0), state);
    require(condition.size() == 1, "its condition gives {} results", condition.size());
    if (condition.front().integer() == 0) break;
    state = node.host->run_subgraph(called_subgraph(node, 1), state);
  }
  return_results(node, state);
}

void run_if(Node& node) {
  const int branch = called_subgraph(node, node.input(0).integer() != 0 ? 0 : 1);
  return_results(node, node.host->run_subgraph(branch, arguments_from(node, 1)));
}

void run_composite(Node& node) {
  return_results(node, node.host->run_subgraph(called_subgraph(node, 0), arguments_from(node, 0)));
}

void run_call_once(Node& node) {
  const int subgraph = called_subgraph(node, 0);
  if (node.host->resources().initialized_subgraphs.insert(subgraph).second) {
    node.host->run_subgraph(subgraph, {});
  }
}

void run_var_handle(Node& node) {
  auto& ids = node.host->resources().variable_ids;
  const std::string key = std::string(node.option("container").text()) + '\0' +
                          std::string(node.option("shared_name").text());
  node.output().allocate<std::int32_t>({})[0] =
      ids.try_emplace(key, static_cast<std::int32_t>(ids.size())).first->second;
}

std::int32_t variable_id(const Node& node) {
  return static_cast<std::int32_t>(node.input(0).integer());
}

void run_read_variable(Node& node) {
  const auto& variables = node.host->resources().variables;
  const auto found = variables.find(variable_id(node));
  require(found != variables.end(), "it reads a variable that was never assigned");
  node.output().share(found->second);
}

void run_assign_variable(Node& node) {
  node.host->resources().variables[variable_id(node)] = node.input(1);
}

}  // namespace

void add_control_kernels(Registry& registry) {
  registry.add(Op::WHILE, {stateless(run_while), Domain::Any});
  registry.add(Op::IF, {stateless(run_if), Domain::Any});
  registry.add(Op::STABLEHLO_COMPOSITE, {stateless(run_composite), Domain::Any});
  registry.add(Op::CALL_ONCE, {stateless(run_call_once), Domain::Any});
  registry.add(Op::VAR_HANDLE, {stateless(run_var_handle), Domain::Any});
  registry.add(Op::READ_VARIABLE, {stateless(run_read_variable), Domain::Any});
  registry.add(Op::ASSIGN_VARIABLE, {stateless(run_assign_variable), Domain::Any});
}

}  // namespace litelens
