#include "ui/panels/help_window.h"

#include <QCoreApplication>
#include <QGridLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <algorithm>

#include "core/analysis/help/help_index.h"
#include "core/analysis/help/operator_help.h"
#include "core/model/operator_table.h"
#include "ui/panels/sheet_view.h"
#include "ui/panels/sheets.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

constexpr int kHelpListWidth = 250;
constexpr int kSearchedTextRole = Qt::UserRole;

}  // namespace

HelpWindow::HelpWindow(QWidget* parent)
    : QDialog(parent),
      operators_(operators_with_help()),
      search_(new QLineEdit(this)),
      list_(new QListWidget(this)),
      title_(plain_label({}, this, "title")),
      subtitle_(plain_label({}, this, "muted")),
      page_(new SheetView(this)) {
  setWindowTitle(tr("Operator Help"));
  search_->setAccessibleName(tr("Search operators"));
  search_->setPlaceholderText(tr("Search names and meanings"));
  search_->setFixedWidth(kHelpListWidth);
  list_->setAccessibleName(tr("Operators"));
  list_->setFixedWidth(kHelpListWidth);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  page_->setAccessibleName(tr("Help"));
  for (QLabel* label : {title_, subtitle_}) {
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    label->setIndent(12);
  }
  for (const Operator& op : operators_) {
    const QString name = qtext(display_name(op));
    auto* item = new QListWidgetItem(op.is_tensorflow ? tr("%1 (TensorFlow)").arg(name) : name);
    item->setData(kSearchedTextRole,
                  item->text() + ' ' + qtext(op.name + ' ' + operator_help(op).summary));
    list_->addItem(item);
  }

  auto* grid = new QGridLayout(this);
  grid->setVerticalSpacing(2);
  grid->addWidget(search_, 0, 0, 2, 1, Qt::AlignTop);
  grid->addWidget(list_, 2, 0);
  grid->addWidget(title_, 0, 1);
  grid->addWidget(subtitle_, 1, 1);
  grid->addWidget(page_, 2, 1);
  resize(900, 620);

  connect(search_, &QLineEdit::textChanged, this, &HelpWindow::filter);
  connect(list_, &QListWidget::currentRowChanged, this, [this](int row) {
    if (row >= 0) show_page(operators_[row]);
  });
  list_->setCurrentRow(0);
}

void HelpWindow::present(const Operator* op) {
  show();
  raise();
  activateWindow();
  search_->setFocus();
  search_->selectAll();
  if (op == nullptr) return;
  search_->clear();
  const auto same = std::ranges::find_if(operators_, [op](const Operator& other) {
    return other.name == op->name && other.is_tensorflow == op->is_tensorflow;
  });
  list_->setCurrentRow(same == operators_.end() ? -1 : static_cast<int>(same - operators_.begin()));
  list_->scrollToItem(list_->currentItem(), QAbstractItemView::PositionAtCenter);
  show_page(*op);
}

void HelpWindow::show_page(const Operator& op) {
  Sheet sheet = help_sheet(op);
  title_->setText(sheet.title);
  subtitle_->setText(sheet.subtitle);
  page_->scrollToTop();
  page_->set_sections(std::move(sheet.sections));
}

void HelpWindow::filter(const QString& words) {
  const QStringList wanted = words.split(' ', Qt::SkipEmptyParts);
  const QString as_name = QString(words).remove(' ').remove('_');
  QListWidgetItem* best = nullptr;
  int best_fit = -1;
  for (int row = 0; row < list_->count(); ++row) {
    QListWidgetItem* item = list_->item(row);
    const QString text = item->data(kSearchedTextRole).toString();
    item->setHidden(!std::ranges::all_of(
        wanted, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); }));
    const int fit = static_cast<int>(item->text().contains(as_name, Qt::CaseInsensitive)) +
                    static_cast<int>(item->text().startsWith(as_name, Qt::CaseInsensitive)) +
                    static_cast<int>(item->text().compare(as_name, Qt::CaseInsensitive) == 0);
    if (item->isHidden() || fit <= best_fit) continue;
    best = item;
    best_fit = fit;
  }
  if (wanted.isEmpty()) return;
  list_->setCurrentItem(best);
  if (best != nullptr) return;
  title_->setText(tr("No operator fits"));
  subtitle_->clear();
  page_->set_sections({});
}

// From the search field, Up and Down choose an operator, and the page keys scroll its page.
void HelpWindow::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  if (!search_->hasFocus() || !event->spontaneous()) return QDialog::keyPressEvent(event);
  QKeyEvent passed(event->type(), key, event->modifiers());
  if (key == Qt::Key_Up || key == Qt::Key_Down) {
    QCoreApplication::sendEvent(list_, &passed);
  } else if (key == Qt::Key_PageUp || key == Qt::Key_PageDown) {
    QCoreApplication::sendEvent(page_, &passed);
  } else {
    QDialog::keyPressEvent(event);
  }
}

}  // namespace litelens::ui
