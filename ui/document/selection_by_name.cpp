#include <algorithm>

#include "ui/document/document.h"

namespace litelens::ui {
namespace {

template <typename Item>
int same_by_name(const std::vector<Item>& before, int index, const std::vector<Item>& after) {
  const std::string& name = before[index].name;
  if (index < std::ssize(after) && after[index].name == name) return index;
  const auto found = std::ranges::find(after, name, &Item::name);
  return name.empty() || found == after.end() ? kNone : static_cast<int>(found - after.begin());
}

Selection same_selection(const Subgraph& before, const Selection& selection,
                         const Subgraph& after) {
  if (selection.tensor != kNone) {
    const int named = same_by_name(before.tensors, selection.tensor, after.tensors);
    const bool same_place =
        selection.tensor < std::ssize(after.tensors) &&
        after.tensors[selection.tensor].shape == before.tensors[selection.tensor].shape;
    return {.tensor = named != kNone ? named : same_place ? selection.tensor : kNone};
  }
  if (selection.op == kNone) return {};
  const Operator& op = before.operators[selection.op];
  const int output =
      op.outputs.empty() ? kNone : same_by_name(before.tensors, op.outputs[0], after.tensors);
  if (output != kNone) return {.op = after.tensors[output].producer};
  const bool same_place =
      selection.op < std::ssize(after.operators) && after.operators[selection.op].name == op.name;
  return {.op = same_place ? selection.op : kNone};
}

}  // namespace

void Document::select_as_in(const Document& earlier) {
  const std::vector<Subgraph>& graphs = model_->subgraphs;
  const int subgraph =
      std::max(0, same_by_name(earlier.model().subgraphs, earlier.subgraph(), graphs));
  select(subgraph, same_selection(earlier.graph(), earlier.selection(), graphs[subgraph]));
}

}  // namespace litelens::ui
