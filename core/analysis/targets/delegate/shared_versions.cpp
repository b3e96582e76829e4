#include "core/analysis/targets/delegate/shared_versions.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/model/numbering.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

constexpr int kRareDemand = 2;
constexpr std::size_t kHighestPlainRank = 4;

int demand_of_type(Type type) {
  if (type == Type::Float32) return 0;
  return type == Type::Int8 || type == Type::UInt8 || type == Type::Int32 ? 1 : kRareDemand;
}

}  // namespace

SharedVersions::SharedVersions(const Model& model) : model_(model) {
  for (int subgraph = 0; subgraph < std::ssize(model.subgraphs); ++subgraph) {
    const auto& operators = model.subgraphs[subgraph].operators;
    for (int index = 0; index < std::ssize(operators); ++index) {
      const Operator& op = operators[index];
      if (op.version <= 1 || op.is_custom()) continue;
      const Demand demand = demand_of(subgraph, index);
      Kind& kind =
          kinds_.try_emplace({op.code, op.version}, Kind{demand, demand.level}).first->second;
      kind.lowest_level = std::min(kind.lowest_level, demand.level);
      if (demand.level > kind.highest.level) kind.highest = demand;
    }
  }
}

SharedVersions::Demand SharedVersions::demand_of(int subgraph, int op) const {
  const Subgraph& graph = model_.subgraphs[subgraph];
  const Operator& node = graph.operators[op];
  const OperatorFacts facts = facts_of(node);
  Demand demand{.place = {subgraph, op}};
  for (int position = 0; position < std::ssize(node.inputs); ++position) {
    if (node.inputs[position] == kNone) continue;
    if (!facts.data.contains(position) && !facts.weights.contains(position)) continue;
    const Tensor& tensor = graph.tensors[node.inputs[position]];
    if (demand_of_type(tensor.type) > demand.level) {
      demand.level = demand_of_type(tensor.type);
      demand.what = type_name(tensor.type);
    }
    if (tensor.shape.size() > kHighestPlainRank && demand.level < kRareDemand) {
      demand.level = kRareDemand;
      demand.what = fmt::format("rank {}", tensor.shape.size());
    }
  }
  return demand;
}

void SharedVersions::explain(int subgraph, int op, TargetWarning& warning) const {
  const Operator& node = model_.subgraphs[subgraph].operators[op];
  const auto found = kinds_.find({node.code, node.version});
  if (found == kinds_.end() || found->second.lowest_level == found->second.highest.level) return;
  const Demand& highest = found->second.highest;
  const std::string source = fmt::format(
      "{}{}", node_number(highest.place.op),
      model_.subgraphs.size() > 1 ? fmt::format(" of subgraph {}", highest.place.subgraph) : "");
  const Demand own = demand_of(subgraph, op);
  warning.reason += own.level == highest.level
                        ? fmt::format(" It works on {}.", own.what)
                        : fmt::format(" It shares that version with {}, which works on {}.", source,
                                      highest.what);
  warning.fix = fmt::format(
      "All {} operators of a file get the highest version that one of them needs. Do without {} in "
      "{} and any like it, or move that step into the app, and convert again.",
      printable(node.name), highest.what, source);
}

}  // namespace litelens
