#include "core/analysis/health/place_text.h"

#include <fmt/ranges.h>

#include "core/base/text.h"
#include "core/model/numbering.h"

namespace litelens {

std::string place_text(const Model& model, const Place& place) {
  const Subgraph& graph = model.subgraphs[place.subgraph];
  std::vector<std::string> parts;
  if (model.subgraphs.size() > 1) parts.push_back(fmt::format("subgraph {}", place.subgraph));
  if (place.op != kNone) {
    parts.push_back(
        fmt::format("{} ({})", node_number(place.op), printable(graph.operators[place.op].name)));
  }
  if (place.tensor != kNone) {
    const std::string name = short_tensor_name(graph.tensors[place.tensor]);
    parts.push_back("tensor " + tensor_number(place.tensor) +
                    (name.empty() ? "" : " (" + name + ")"));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string short_tensor_name(const Tensor& tensor) {
  constexpr std::size_t kLongest = 48;
  std::string_view name = tensor.name;
  name = name.substr(0, name.find(';'));
  if (name.size() <= kLongest) return printable(name);
  return "..." + printable(last_characters_within(name, kLongest - 3));
}

}  // namespace litelens
