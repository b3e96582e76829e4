#include "ui/tables/operator_table_panel.h"

#include <QLineEdit>

#include "core/profile/profile.h"
#include "ui/tables/item_table_view.h"
#include "ui/tables/operator_table_model.h"

namespace litelens::ui {

OperatorTablePanel::OperatorTablePanel(Document& document, QWidget* parent)
    : TablePanel(document, new OperatorTableModel, OperatorTableModel::kName, "operator", parent),
      costs_job_(document.jobs()) {
  filter().setPlaceholderText(tr("Filter by operator, name, shape or number, as in node 12"));
  connect(&view(), &ItemTableView::item_chosen, &document, &Document::select_operator);
  connect(&document, &Document::verdict_changed, this, &OperatorTablePanel::request_refresh);
  costs_job_.start(
      {}, [model = document.model_ptr()](const JobContext&) { return operator_costs(*model); },
      [this](std::vector<std::vector<OperatorCost>> costs) {
        static_cast<OperatorTableModel&>(model()).set_costs(std::move(costs));
      });
}

void OperatorTablePanel::refresh(Changes changes) {
  auto& operators = static_cast<OperatorTableModel&>(model());
  if (changes.subgraph) operators.set_graph(document().model(), document().subgraph());
  operators.set_worked_out(document().worked_out());
  if (changes.profile) {
    const Profile* profile = document().profile();
    operators.set_seconds(profile != nullptr ? profile->operator_seconds : std::vector<double>(),
                          !is_profiling());
  }
  operators.set_verdict(document().verdict());
  view().update_columns();
  if (!changes.selection) return;
  const Selection& selection = document().selection();
  std::vector<int> related;
  if (selection.tensor != kNone) {
    const Tensor& tensor = document().graph().tensors[selection.tensor];
    related = tensor.consumers;
    if (tensor.producer != kNone) related.insert(related.begin(), tensor.producer);
  }
  view().show_item(selection.op, std::move(related));
}

}  // namespace litelens::ui
