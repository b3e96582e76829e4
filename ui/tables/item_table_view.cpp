#include "ui/tables/item_table_view.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <algorithm>

#include "ui/plots/pictures.h"
#include "ui/tables/cell_painter.h"

namespace litelens::ui {

ItemTableView::ItemTableView(ItemTableModel& model, int wide_column, QWidget* parent)
    : QTableView(parent),
      model_(model),
      wide_column_(wide_column),
      switched_off_(model.columns().size()),
      copy_action_(new QAction(tr("&Copy Rows"), this)),
      copy_all_action_(new QAction(tr("Copy &Table"), this)),
      sort_menu_(new QMenu(tr("&Sort By"), this)),
      column_menu_(new QMenu(tr("C&olumns"), this)) {
  verticalHeader()->hide();
  verticalHeader()->setMinimumSectionSize(1);
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7);
  setModel(&model);
  setItemDelegate(new CellPainter(model, *this));
  setFrameShape(NoFrame);
  setShowGrid(false);
  setSelectionBehavior(SelectRows);
  setTabKeyNavigation(false);
  setHorizontalScrollMode(ScrollPerPixel);

  QHeaderView& header = *horizontalHeader();
  header.setHighlightSections(false);
  header.setSectionsMovable(true);
  header.setResizeContentsPrecision(100);
  header.setSortIndicator(0, Qt::AscendingOrder);
  header.setContextMenuPolicy(Qt::CustomContextMenu);
  for (int i = 0; i < model.columnCount(); ++i) {
    const ItemTableModel::Column& column = model.columns()[i];
    header.resizeSection(i, 16 + std::max(fontMetrics().horizontalAdvance(column.widest),
                                          fontMetrics().horizontalAdvance(column.title)));
  }
  setSortingEnabled(true);
  update_columns();

  copy_action_->setShortcut(QKeySequence::Copy);
  copy_action_->setShortcutContext(Qt::WidgetShortcut);
  addActions({copy_action_, copy_all_action_, sort_action(), columns_action()});
  setContextMenuPolicy(Qt::ActionsContextMenu);
  connect(copy_action_, &QAction::triggered, this, [this] { copy(false); });
  connect(copy_all_action_, &QAction::triggered, this, [this] { copy(true); });
  connect(&model, &QAbstractItemModel::modelReset, this, &ItemTableView::restore_selection);
  connect(&header, &QWidget::customContextMenuRequested, this, [this](QPoint position) {
    column_menu_->popup(horizontalHeader()->mapToGlobal(position));
  });
  connect(sort_menu_, &QMenu::aboutToShow, this, &ItemTableView::fill_sort_menu);
  connect(column_menu_, &QMenu::aboutToShow, this, &ItemTableView::fill_column_menu);
  connect(&header, &QHeaderView::sectionResized, this, [this](int column) {
    if (column == wide_column_ && !arranging_) wide_column_ = -1;
  });
}

void ItemTableView::set_empty_text(const QString& text) {
  empty_text_ = text;
  viewport()->update();
}

void ItemTableView::show_item(int item, std::vector<int> related) {
  const int first_related = related.empty() ? -1 : related.front();
  related_ = std::move(related);
  std::ranges::sort(related_);
  viewport()->update();
  // An echo of the user's own click must not undo a selection of several rows.
  if (std::exchange(item_, item) != item) restore_selection();
  if (item < 0) reveal(first_related);
}

void ItemTableView::reveal(int item) {
  const int row = model_.row_of(item);
  if (row < 0) return;
  const QRect place = visualRect(model_.index(row, 0));
  if (place.top() < 0 || place.bottom() >= viewport()->height()) {
    scrollTo(model_.index(row, 0), PositionAtCenter);
  }
}

bool ItemTableView::is_related(int item) const {
  return std::ranges::binary_search(related_, item);
}

void ItemTableView::restore_selection() {
  const QScopedValueRollback guard(arranging_, true);
  const int row = model_.row_of(item_);
  if (row < 0) {
    selectionModel()->clear();
    return;
  }
  reveal(item_);
  selectionModel()->setCurrentIndex(
      model_.index(row, 0), QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

// Whole rows are selected, so there is no reason to move sideways.
void ItemTableView::scrollTo(const QModelIndex& index, ScrollHint hint) {
  executeDelayedItemsLayout();
  const int left = horizontalScrollBar()->value();
  QTableView::scrollTo(index, hint);
  horizontalScrollBar()->setValue(left);
}

void ItemTableView::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
  QTableView::currentChanged(current, previous);
  if (arranging_ || !current.isValid()) return;
  const int item = model_.item_at(current.row());
  if (std::exchange(item_, item) != item) emit item_chosen(item);
}

void ItemTableView::focusInEvent(QFocusEvent* event) {
  const QScopedValueRollback guard(arranging_, true);
  QTableView::focusInEvent(event);
  // Qt has made the first row current without selecting it, and Down would then skip that row.
  if (model_.row_of(item_) < 0) selectionModel()->clearCurrentIndex();
}

void ItemTableView::keyPressEvent(QKeyEvent* event) {
  QScrollBar& bar = *horizontalScrollBar();
  if (event->matches(QKeySequence::Copy)) {
    copy(false);
  } else if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) {
    bar.setValue(bar.value() + (event->key() == Qt::Key_Left ? -60 : 60));
  } else {
    QTableView::keyPressEvent(event);
  }
}

// Qt's own search formats every row that it passes, and the filter does the job better.
void ItemTableView::keyboardSearch(const QString& search) { emit typed(search); }

void ItemTableView::update_columns() {
  const QScopedValueRollback guard(arranging_, true);
  for (int column = 0; column < model_.columnCount(); ++column) {
    const bool hidden = switched_off_[column] || !model_.has_column(column);
    if (hidden != isColumnHidden(column)) setColumnHidden(column, hidden);
  }
  fit_wide_column();
}

void ItemTableView::fit_wide_column() {
  if (wide_column_ < 0 || isColumnHidden(wide_column_)) return;
  const QScopedValueRollback guard(arranging_, true);
  const int others = horizontalHeader()->length() - columnWidth(wide_column_);
  const int least = std::max(fontMetrics().horizontalAdvance(model_.columns()[wide_column_].widest),
                             viewport()->width() / 4);
  setColumnWidth(wide_column_, std::max(least, viewport()->width() - others));
}

void ItemTableView::resizeEvent(QResizeEvent* event) {
  QTableView::resizeEvent(event);
  fit_wide_column();
}

void ItemTableView::paintEvent(QPaintEvent* event) {
  if (model_.rowCount() > 0) {
    QTableView::paintEvent(event);
  } else {
    QPainter painter(viewport());
    paint_empty_text(painter, *viewport(), empty_text_);
  }
}

void ItemTableView::copy(bool everything) {
  std::vector<bool> chosen(model_.rowCount(), everything);
  for (const QItemSelectionRange& range : selectionModel()->selection()) {
    std::fill(chosen.begin() + range.top(), chosen.begin() + range.bottom() + 1, true);
  }
  const auto rows = std::count(chosen.begin(), chosen.end(), true);
  if (rows == 0) return;

  std::vector<int> columns;
  for (int place = 0; place < model_.columnCount(); ++place) {
    const int column = horizontalHeader()->logicalIndex(place);
    const bool drawn = model_.columns()[column].kind == ItemTableModel::Column::Kind::Sparkline;
    if (!isColumnHidden(column) && !drawn) columns.push_back(column);
  }
  QString text;
  const auto add_line = [&](const auto& cell) {
    for (const int column : columns)
      text += cell(column) + (column == columns.back() ? '\n' : '\t');
  };
  if (everything || rows > 1) add_line([&](int column) { return model_.columns()[column].title; });
  for (int row = 0; row < model_.rowCount(); ++row) {
    if (chosen[row]) add_line([&](int column) { return model_.copied_text(row, column); });
  }
  QGuiApplication::clipboard()->setText(text);
}

QAction* ItemTableView::sort_action() const { return sort_menu_->menuAction(); }

QAction* ItemTableView::columns_action() const { return column_menu_->menuAction(); }

void ItemTableView::fill_sort_menu() {
  sort_menu_->clear();
  const QHeaderView& header = *horizontalHeader();
  for (int column = 0; column < model_.columnCount(); ++column) {
    if (isColumnHidden(column)) continue;
    const bool sorted = column == header.sortIndicatorSection();
    // As with a click, choosing the same column again turns the order round.
    const bool down =
        sorted ? header.sortIndicatorOrder() == Qt::AscendingOrder
               : model_.headerData(column, Qt::Horizontal, Qt::InitialSortOrderRole).toInt() ==
                     Qt::DescendingOrder;
    QAction* action =
        sort_menu_->addAction(model_.columns()[column].title, this, [this, column, down] {
          sortByColumn(column, down ? Qt::DescendingOrder : Qt::AscendingOrder);
        });
    action->setCheckable(true);
    action->setChecked(sorted);
  }
}

void ItemTableView::fill_column_menu() {
  column_menu_->clear();
  for (int column = 1; column < model_.columnCount(); ++column) {
    QAction* action = column_menu_->addAction(model_.columns()[column].title);
    action->setCheckable(true);
    action->setChecked(!isColumnHidden(column));
    action->setEnabled(model_.has_column(column));
    connect(action, &QAction::toggled, this, [this, column](bool shown) {
      switched_off_[column] = !shown;
      update_columns();
    });
  }
}

}  // namespace litelens::ui
