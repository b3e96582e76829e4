#include "ui/tables/table_panel.h"

#include <QAction>
#include <QBoxLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>

#include "core/base/text.h"
#include "ui/plots/brief_text.h"
#include "ui/tables/item_table_view.h"
#include "ui/theme/icons.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {

TablePanel::TablePanel(Document& document, ItemTableModel* model, int wide_column, const char* noun,
                       QWidget* parent)
    : DocumentPanel(document, std::chrono::milliseconds(250), parent),
      model_(model),
      noun_(noun),
      filter_(new QLineEdit(this)),
      count_(plain_label({}, this, "muted")),
      view_(new ItemTableView(*model, wide_column, this)),
      filter_action_(new QAction(tr("&Filter"), this)) {
  model->setParent(this);
  filter_->setClearButtonEnabled(true);
  filter_->addAction(icon("search"), QLineEdit::LeadingPosition);
  filter_->setAccessibleName(tr("Filter the %1s").arg(noun));
  filter_->installEventFilter(this);
  view_->setAccessibleName(tr("Table of %1s").arg(noun));
  setFocusProxy(view_);

  auto* bar = new QWidget(this);
  set_role(bar, "bar");
  auto* controls = new QHBoxLayout(bar);
  controls->setContentsMargins(8, 4, 10, 5);
  controls->setSpacing(12);
  controls->addWidget(filter_, 1);
  controls->addWidget(count_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(bar);
  layout->addWidget(view_, 1);

  connect(filter_, &QLineEdit::textChanged, model, &ItemTableModel::set_filter);
  connect(model, &ItemTableModel::arranging_changed, this, &TablePanel::show_count);
  connect(filter_action_, &QAction::triggered, this, [this] {
    filter_->setFocus();
    filter_->selectAll();
  });
  connect(view_, &ItemTableView::typed, this, [this](const QString& text) {
    if (text.trimmed().isEmpty() || !text.front().isPrint()) return;
    filter_->setFocus();
    filter_->setText(text);
  });
}

QList<QAction*> TablePanel::menu_actions() const {
  return {filter_action_, view_->copy_action(), view_->copy_all_action(), view_->sort_action(),
          view_->columns_action()};
}

QVariantMap TablePanel::save_view() const {
  const QHeaderView& header = *view_->horizontalHeader();
  return {{"filter", filter_->text()},
          {"sort_column", header.sortIndicatorSection()},
          {"descending", header.sortIndicatorOrder() == Qt::DescendingOrder}};
}

void TablePanel::restore_view(const QVariantMap& saved) {
  filter_->setText(saved["filter"].toString());
  view_->sortByColumn(saved["sort_column"].toInt(),
                      saved["descending"].toBool() ? Qt::DescendingOrder : Qt::AscendingOrder);
}

void TablePanel::show_count() {
  if (model_->is_arranging()) return count_->setText(tr("Working…"));
  const QString all = qtext(counted(model_->item_count(), noun_));
  const bool filtered = model_->rowCount() < model_->item_count();
  count_->setText(filtered ? tr("%1 of %2").arg(count_text(model_->rowCount()), all) : all);
  view_->set_empty_text(
      filtered ? tr("No %1 matches. Try fewer words, or press Esc to clear the filter.").arg(noun_)
               : tr("This subgraph has no %1s.").arg(noun_));
}

bool TablePanel::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride) return false;
  const int key = static_cast<QKeyEvent*>(event)->key();
  const bool clears = key == Qt::Key_Escape && !filter_->text().isEmpty();
  if (!clears && key != Qt::Key_Down && key != Qt::Key_Return && key != Qt::Key_Enter) return false;
  event->accept();
  if (event->type() == QEvent::ShortcutOverride) return true;
  if (clears) {
    filter_->clear();
  } else if (model_->rowCount() > 0) {
    view_->setFocus();
    if (!view_->currentIndex().isValid()) view_->selectRow(0);
  }
  return true;
}

}  // namespace litelens::ui
