#include "ui/tables/tensor_table_panel.h"

#include <QLineEdit>

#include "ui/tables/item_table_view.h"
#include "ui/tables/tensor_table_model.h"

namespace litelens::ui {

TensorTablePanel::TensorTablePanel(Document& document, QWidget* parent)
    : TablePanel(document, new TensorTableModel, TensorTableModel::kName, "tensor", parent) {
  filter().setPlaceholderText(tr("Filter by name, type, shape, role or number, as in T12"));
  connect(&view(), &ItemTableView::item_chosen, &document, &Document::select_tensor);
}

void TensorTablePanel::refresh(Changes changes) {
  auto& tensors = static_cast<TensorTableModel&>(model());
  if (changes.subgraph) tensors.set_graph(document().graph());
  tensors.set_worked_out(document().worked_out());
  if (changes.profile) {
    const bool profiled = document().profile() != nullptr;
    const bool is_new = profiled && !tensors.has_column(TensorTableModel::kMin);
    tensors.set_profile(profiled ? document().profiling().profile : nullptr, !is_profiling());
    view().update_columns();
    // Converters list the weights first, which would leave the live rows out of sight.
    if (is_new && document().selection().empty()) view().reveal(first_activation());
  }
  if (!changes.selection) return;
  const Selection& selection = document().selection();
  std::vector<int> related;
  if (selection.op != kNone) {
    const Operator& op = document().graph().operators[selection.op];
    related = op.outputs;
    related.insert(related.end(), op.inputs.begin(), op.inputs.end());
  }
  view().show_item(selection.tensor, std::move(related));
}

}  // namespace litelens::ui
