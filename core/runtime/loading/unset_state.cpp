// Finds variables and hash tables that are read before anything can have set them.
#include <algorithm>
#include <map>

#include "core/base/text.h"
#include "core/runtime/loading/node_rules.h"

namespace litelens {
namespace {

// The variable or table behind a node's first input. Empty if that comes from another subgraph.
std::string state_name(const Subgraph& graph, const Operator& op) {
  if (op.input(0) == kNone || graph.tensors[op.inputs[0]].producer == kNone) return {};
  const Operator& source = graph.operators[graph.tensors[op.inputs[0]].producer];
  if (source.code == Op::HASHTABLE) {
    return fmt::format("table {}", source.options["table_id"].integer());
  }
  if (source.code != Op::VAR_HANDLE) return {};
  const std::string_view container = source.options["container"].text();
  return fmt::format("the variable \"{:.200}{}{:.200}\"", printable(container.substr(0, 1000)),
                     container.empty() ? "" : "/",
                     printable(source.options["shared_name"].text().substr(0, 1000)));
}

bool reads_state(const Operator& op) {
  return op.code == Op::READ_VARIABLE || op.code == Op::HASHTABLE_FIND;
}

struct Setters {
  int subgraph = 0;
  int first_op = 0;
  bool in_several_subgraphs = false;
};

}  // namespace

std::vector<Obstacle> find_unset_state(const Model& model) {
  std::map<std::string, Setters> setters;
  const auto visit_nodes = [&](auto visit) {
    for (int subgraph = 0; subgraph < std::ssize(model.subgraphs); ++subgraph) {
      const Subgraph& graph = model.subgraphs[subgraph];
      for (int op = 0; op < std::ssize(graph.operators); ++op) visit(subgraph, graph, op);
    }
  };
  // Whatever else is handed the state may set it: a called subgraph, or a custom operator.
  bool is_handed_on = false;
  visit_nodes([&](int subgraph, const Subgraph& graph, int index) {
    const Operator& op = graph.operators[index];
    const bool sets = op.code == Op::ASSIGN_VARIABLE || op.code == Op::HASHTABLE_IMPORT;
    const auto is_handle = [&](int tensor) {
      return tensor != kNone && graph.tensors[tensor].type == Type::Resource;
    };
    if (op.is_custom() && std::ranges::any_of(op.inputs, is_handle)) is_handed_on = true;
    if (!sets) return;
    const std::string name = state_name(graph, op);
    is_handed_on = is_handed_on || name.empty();
    Setters& known = setters.try_emplace(name, Setters{subgraph, index}).first->second;
    known.in_several_subgraphs = known.in_several_subgraphs || known.subgraph != subgraph;
  });
  std::vector<Obstacle> obstacles;
  if (is_handed_on) return obstacles;
  visit_nodes([&](int subgraph, const Subgraph& graph, int index) {
    const Operator& op = graph.operators[index];
    const std::string name = reads_state(op) ? state_name(graph, op) : "";
    if (name.empty()) return;
    const auto found = setters.find(name);
    if (found == setters.end()) {
      obstacles.push_back({Obstacle::Cause::UnsetState, subgraph, index,
                           fmt::format("it reads {}, which nothing sets", name)});
    } else if (const Setters& known = found->second; !known.in_several_subgraphs &&
                                                     known.subgraph == subgraph &&
                                                     known.first_op > index) {
      obstacles.push_back(
          {Obstacle::Cause::UnsetState, subgraph, index,
           fmt::format("it reads {} before node {} first sets it", name, known.first_op)});
    }
  });
  return obstacles;
}

}  // namespace litelens
