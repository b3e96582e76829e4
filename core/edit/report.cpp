#include "core/edit/report.h"

#include <span>

#include "core/base/text.h"

namespace litelens {
namespace {

std::string ends_text(const Subgraph& graph, const std::vector<int>& tensors) {
  constexpr std::size_t kMostListed = 8;
  std::vector<std::string> ends;
  ends.reserve(kMostListed + 1);
  for (const int index : std::span(tensors).first(std::min(tensors.size(), kMostListed))) {
    const Tensor& tensor = graph.tensors[index];
    ends.push_back(fmt::format("'{}' {} {}", printable(first_characters(tensor.name, 60)),
                               shape_text(tensor.display_shape()), type_name(tensor.type)));
  }
  if (tensors.size() > kMostListed)
    ends.push_back(fmt::format("and {} more", tensors.size() - kMostListed));
  return ends.empty() ? "none" : fmt::to_string(fmt::join(ends, ", "));
}

// A list of operators that cannot run has the first on its second line.
std::string first_lines(std::string text) {
  if (const std::size_t end = text.find("\n  "); end != std::string::npos)
    text.replace(end, 3, " ");
  return text.substr(0, text.find('\n'));
}

std::string check_sentence(const EditCheck& check) {
  if (!check.obstacle.empty()) {
    return fmt::format("Not verified, since the source cannot be run here: {}",
                       printable(first_lines(check.obstacle)));
  }
  return fmt::format("Verified on {}: the largest difference in an output is {:.3g}.",
                     counted(check.samples, "random sample"), check.largest_difference);
}

}  // namespace

std::string edit_headline(const EditResult& result) {
  return fmt::format("{} {}", check_sentence(result.check),
                     result.gpu_after->subgraphs[result.subgraph].headline);
}

std::vector<std::string> edit_report(const EditResult& result) {
  const Subgraph& graph = result.model->subgraphs[result.subgraph];
  std::vector<std::string> lines{fmt::format("Wrote {}: {}.",
                                             printable(result.model->source.label()),
                                             human_bytes(result.model->source.bytes.view.size()))};
  if (result.changes.empty()) lines.emplace_back("  Nothing was changed.");
  for (const std::string& change : result.changes) lines.push_back("  " + change);
  lines.push_back("Inputs: " + ends_text(graph, graph.inputs));
  lines.push_back("Outputs: " + ends_text(graph, graph.outputs));
  lines.push_back(check_sentence(result.check));
  lines.push_back("GPU before: " + result.gpu_before->subgraphs[result.subgraph].headline);
  lines.push_back("GPU after: " + result.gpu_after->subgraphs[result.subgraph].headline);
  return lines;
}

}  // namespace litelens
