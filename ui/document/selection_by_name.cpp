#include "ui/document/selection_by_name.h"

#include <algorithm>

#include "ui/document/document.h"

namespace litelens::ui {
namespace {

QByteArray stored_name(std::string_view name) {
  return {name.data(), static_cast<qsizetype>(name.size())};
}

template <typename Item>
void save_named(QVariantMap& saved, const QString& key, const std::vector<Item>& items, int index) {
  saved[key] = index;
  saved[key + "_name"] = stored_name(items[index].name);
}

// kNone if it is out of range.
template <typename Item>
int saved_index(const QVariantMap& saved, const QString& key, const std::vector<Item>& items) {
  const int index = saved.value(key, kNone).toInt();
  return index >= 0 && index < std::ssize(items) ? index : kNone;
}

template <typename Item>
int same_by_name(const QVariantMap& saved, const QString& key, const std::vector<Item>& items) {
  const std::string name = saved[key + "_name"].toByteArray().toStdString();
  const int index = saved_index(saved, key, items);
  if (index != kNone && items[index].name == name) return index;
  const auto found = std::ranges::find(items, name, &Item::name);
  return name.empty() || found == items.end() ? kNone : static_cast<int>(found - items.begin());
}

Selection same_selection(const QVariantMap& saved, const Subgraph& graph) {
  if (saved.contains("tensor")) {
    const int named = same_by_name(saved, "tensor", graph.tensors);
    const int index = saved_index(saved, "tensor", graph.tensors);
    const bool same_place =
        index != kNone &&
        saved["shape"].toByteArray() == stored_name(shape_text(graph.tensors[index].shape));
    return {.tensor = named != kNone ? named : same_place ? index : kNone};
  }
  const int output = same_by_name(saved, "output", graph.tensors);
  if (output != kNone) return {.op = graph.tensors[output].producer};
  const int index = saved_index(saved, "operator", graph.operators);
  const bool same_place = index != kNone && saved["operator_name"].toByteArray() ==
                                                stored_name(graph.operators[index].name);
  return {.op = same_place ? index : kNone};
}

}  // namespace

QVariantMap save_selection(const Document& document) {
  const Subgraph& graph = document.graph();
  const auto [op, tensor] = document.selection();
  QVariantMap saved;
  save_named(saved, "subgraph", document.model().subgraphs, document.subgraph());
  if (tensor != kNone) {
    save_named(saved, "tensor", graph.tensors, tensor);
    saved["shape"] = stored_name(shape_text(graph.tensors[tensor].shape));
  } else if (op != kNone) {
    save_named(saved, "operator", graph.operators, op);
    const auto& outputs = graph.operators[op].outputs;
    if (!outputs.empty()) save_named(saved, "output", graph.tensors, outputs[0]);
  }
  return saved;
}

void restore_selection(Document& document, const QVariantMap& saved) {
  const std::vector<Subgraph>& graphs = document.model().subgraphs;
  const int subgraph = std::max(0, same_by_name(saved, "subgraph", graphs));
  document.select(subgraph, same_selection(saved, graphs[subgraph]));
}

}  // namespace litelens::ui
