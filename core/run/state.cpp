#include "core/run/state.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/runtime/program.h"

namespace litelens {
namespace {

int port_named(const Subgraph& graph, const std::vector<int>& ports, const std::string& name) {
  for (const bool by_name : {true, false}) {
    for (const int port : ports) {
      if (name == (by_name ? graph.tensors[port].name : std::to_string(port))) return port;
    }
  }
  return kNone;
}

StateLink parse_state_link(const Subgraph& graph, const std::string& word) {
  // Names may hold the sign themselves.
  for (std::size_t at = word.find('='); at != std::string::npos; at = word.find('=', at + 1)) {
    const StateLink link{port_named(graph, graph.outputs, word.substr(0, at)),
                         port_named(graph, graph.inputs, word.substr(at + 1))};
    if (link.output == kNone || link.input == kNone) continue;
    const Tensor& output = graph.tensors[link.output];
    const Tensor& input = graph.tensors[link.input];
    require(output.type == input.type && element_count(output.shape) == element_count(input.shape),
            "'{}' would feed {} {} into {} {}", printable(word), shape_text(output.shape),
            type_name(output.type), shape_text(input.shape), type_name(input.type));
    return link;
  }
  fail("'{}' is not OUTPUT=INPUT, by the name or index of one of the graph's outputs and inputs",
       printable(word));
}

}  // namespace

std::vector<StateLink> likely_state_links(const Subgraph& graph) {
  std::vector<StateLink> links;
  std::vector<int> outputs = graph.outputs;
  for (const int input : graph.inputs) {
    const Tensor& wanted = graph.tensors[input];
    const auto output = std::ranges::find_if(outputs, [&](int index) {
      return graph.tensors[index].type == wanted.type && graph.tensors[index].shape == wanted.shape;
    });
    if (output == outputs.end()) continue;
    links.push_back({*output, input});
    outputs.erase(output);
  }
  // A filter's output has its input's shape too, and the signal comes before the state.
  if (!links.empty() && links.size() == graph.inputs.size()) links.erase(links.begin());
  return links;
}

std::vector<StateLink> parse_state_links(const Subgraph& graph,
                                         const std::vector<std::string>& words) {
  if (words == std::vector<std::string>{"auto"}) {
    auto links = likely_state_links(graph);
    require(!links.empty(), "no output of this graph has the type and shape of a further input");
    return links;
  }
  std::vector<StateLink> links;
  for (const std::string& word : words) {
    const StateLink link = parse_state_link(graph, word);
    require(std::ranges::count(links, link.input, &StateLink::input) == 0,
            "'{}' feeds an input that is fed already", printable(word));
    links.push_back(link);
  }
  return links;
}

std::vector<InputSpec> inputs_without_state(std::vector<InputSpec> inputs,
                                            const std::vector<StateLink>& links) {
  std::erase_if(inputs, [&](const InputSpec& input) {
    return std::ranges::count(links, input.tensor, &StateLink::input) != 0;
  });
  return inputs;
}

std::string state_link_text(const Subgraph& graph, const StateLink& link) {
  const auto name = [&](int tensor) {
    const std::string& own = graph.tensors[tensor].name;
    return own.empty() ? std::to_string(tensor) : printable(own);
  };
  return name(link.output) + "=" + name(link.input);
}

std::optional<std::string> missing_state_warning(const Model& model, int subgraph,
                                                 const std::vector<StateLink>& links) {
  if (!links.empty() || keeps_state(model, subgraph)) return std::nullopt;
  const Subgraph& graph = model.subgraphs[subgraph];
  std::string warning = "the graph has no variables or recurrent state to keep between samples";
  std::string_view joint = "; its state may be in outputs that must be fed back to inputs: ";
  for (const StateLink& link : likely_state_links(graph)) {
    warning.append(std::exchange(joint, ", ")).append(state_link_text(graph, link));
  }
  return warning;
}

}  // namespace litelens
