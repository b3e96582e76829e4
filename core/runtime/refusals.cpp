#include <algorithm>

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/runtime/plan.h"

namespace litelens {
namespace {

std::string without_full_stop(std::string text) {
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::string tensor_refusal(const Subgraph& graph, int index) {
  const Tensor& tensor = graph.tensors[index];
  const Fault* fault = tensor.blocking_fault();
  if (fault == nullptr && tensor.quantization->kind == Quantization::Kind::Unusable) {
    fault = &tensor.faults->back();
  }
  if (fault == nullptr) return {};
  return fmt::format("tensor {} is damaged: {}", index, without_full_stop(fault->message));
}

// What is wrong with the order in which an operator reads and writes; marks what it writes.
std::string data_flow_refusal(const Operator& op, const Subgraph& graph,
                              std::vector<bool>& written) {
  std::string refusal;
  for (const int input : op.inputs) {
    if (input == kNone || written[input] || element_count(graph.tensors[input].shape) == 0)
      continue;
    refusal =
        fmt::format("it reads tensor {} before anything writes it; convert the model again", input);
  }
  for (const int output : op.outputs) {
    const auto& readers = graph.tensors[output].consumers;
    const bool read_earlier = !readers.empty() && readers.front() <= &op - graph.operators.data();
    if (written[output] || read_earlier) {
      refusal = fmt::format("it writes tensor {}, which is already in use; convert the model again",
                            output);
    }
    written[output] = true;
  }
  return refusal;
}

// How deep the calls below a subgraph go; past the limit for a cycle.
int call_depth(const Model& model, int subgraph, int above, std::vector<int>& known) {
  if (known[subgraph] != 0) return known[subgraph];
  known[subgraph] = limits::kSubgraphDepth + 1;
  if (above > limits::kSubgraphDepth) return known[subgraph];
  int below = 0;
  for (const Operator& op : model.subgraphs[subgraph].operators) {
    for (const int callee : op.subgraphs) {
      below = std::max(below, call_depth(model, callee, above + 1, known));
    }
  }
  return known[subgraph] = below + 1;
}

}  // namespace

std::vector<int> reachable_subgraphs(const Model& model, int entry) {
  require(entry >= 0 && entry < std::ssize(model.subgraphs), "{}: there is no subgraph {}.",
          model.source.label(), entry);
  std::vector<int> found{entry};
  std::vector<bool> seen(model.subgraphs.size());
  seen[entry] = true;
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const Operator& op : model.subgraphs[found[next]].operators) {
      for (const int callee : op.subgraphs) {
        if (!seen[callee]) found.push_back(callee);
        seen[callee] = true;
      }
    }
  }
  return found;
}

std::string refusal_of(const Subgraph& graph, const Operator& op) {
  if (!op.faults.empty()) return without_full_stop(op.faults->front().message);
  std::string refusal;
  if (Registry::instance().find(graph, op, refusal) == nullptr) return refusal;
  for (const auto* list : {&op.inputs, &op.outputs, &*op.intermediates}) {
    for (const int index : *list) {
      if (index != kNone && refusal.empty()) refusal = tensor_refusal(graph, index);
    }
  }
  return refusal;
}

std::vector<Refusal> find_refusals(const Model& model, int subgraph) {
  std::vector<Refusal> refusals;
  std::vector<int> depths(model.subgraphs.size());
  for (const int index : reachable_subgraphs(model, subgraph)) {
    const Subgraph& graph = model.subgraphs[index];
    std::vector<bool> written;
    written.reserve(graph.tensors.size());
    for (const Tensor& tensor : graph.tensors) {
      written.push_back(tensor.is_constant() || tensor.sparsity || tensor.is_variable);
    }
    for (const int input : graph.inputs) written[input] = true;
    for (int at = 0; at < std::ssize(graph.operators); ++at) {
      const Operator& op = graph.operators[at];
      const std::string flow = data_flow_refusal(op, graph, written);
      std::string reason = refusal_of(graph, op);
      if (reason.empty()) reason = flow;
      for (const int callee : op.subgraphs) {
        if (index != subgraph || call_depth(model, callee, 1, depths) <= limits::kSubgraphDepth)
          continue;
        reason = fmt::format("its subgraphs call themselves, or nest past the limit of {}",
                             limits::kSubgraphDepth);
      }
      if (!reason.empty()) refusals.push_back({index, at, std::move(reason)});
    }
  }
  return refusals;
}

void require_runnable(const Model& model, int subgraph) {
  const std::vector<Refusal> refusals = find_refusals(model, subgraph);
  if (refusals.empty()) return;
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> groups;
  for (const auto& [index, op, reason] : refusals) {
    groups[{model.subgraphs[index].operators[op].name, reason}].push_back(
        index == subgraph ? std::to_string(op) : fmt::format("{} of subgraph {}", op, index));
  }
  std::string message =
      fmt::format("{}: {} cannot run:", model.source.label(), counted(refusals.size(), "operator"));
  for (const auto& [key, places] : groups) {
    constexpr std::size_t kMostPlaces = 8;
    const auto shown = std::span(places).first(std::min(places.size(), kMostPlaces));
    message += fmt::format("\n  {} (node{} {}{}): {}.", printable(key.first),
                           places.size() == 1 ? "" : "s", fmt::join(shown, ", "),
                           shown.size() < places.size()
                               ? fmt::format(" and {} more", places.size() - shown.size())
                               : "",
                           key.second);
  }
  throw Error(message);
}

}  // namespace litelens
