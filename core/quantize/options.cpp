#include "core/quantize/options.h"

#include "core/analysis/targets/words.h"
#include "core/base/error.h"
#include "core/base/number.h"
#include "core/base/text.h"

namespace litelens {
namespace {

void add_nodes(const Subgraph& graph, std::string_view word, std::set<int>& nodes) {
  const int count = static_cast<int>(graph.operators.size());
  const std::size_t dash = word.find('-');
  const auto first = number_from<int>(word.substr(0, dash));
  const auto last =
      dash == std::string_view::npos ? first : number_from<int>(word.substr(dash + 1));
  if (first && last) {
    require(*first <= *last && *last < count, "The graph has no node {}: its nodes are 0 to {}.",
            word, count - 1);
    for (int node = *first; node <= *last; ++node) nodes.insert(node);
    return;
  }
  bool found = false;
  for (int node = 0; node < count; ++node) {
    if (ascii_lower(graph.operators[node].name) != ascii_lower(word)) continue;
    nodes.insert(node);
    found = true;
  }
  require(found,
          "The graph has no node '{}'. Give nodes by number or by operator, as in 3,7-9,SOFTMAX.",
          printable(word));
}

}  // namespace

std::set<int> parse_nodes(const Subgraph& graph, std::string_view text) {
  std::set<int> nodes;
  for (const std::string_view part : words_of(text, ',')) {
    for (const std::string_view word : words_of(part)) {
      if (!word.empty() && ascii_lower(word) != "node") add_nodes(graph, word, nodes);
    }
  }
  return nodes;
}

}  // namespace litelens
