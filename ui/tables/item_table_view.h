#pragma once

#include <QTableView>
#include <vector>

#include "ui/tables/item_table_model.h"

namespace litelens::ui {

// Rows of an ItemTableModel, to sort, select and copy. The current item stays selected through
// sorting and filtering.
class ItemTableView : public QTableView {
  Q_OBJECT

 public:
  // `wide_column` takes the room that the others leave; -1 for none.
  ItemTableView(ItemTableModel& model, int wide_column, QWidget* parent = nullptr);

  // Selects an item and scrolls to it, or clears the selection for -1. Emits nothing. `related`
  // items get a mark, and the first of them is scrolled to if nothing is selected.
  void show_item(int item, std::vector<int> related = {});
  bool is_related(int item) const;

  // Scrolls an item to the middle unless it is in view.
  void reveal(int item);

  // Hides and shows columns as the model's has_column() now says.
  void update_columns();

  void set_empty_text(const QString& text);

  QAction* copy_action() const { return copy_action_; }
  QAction* copy_all_action() const { return copy_all_action_; }

  // Submenus that do by keyboard what the headings do by mouse.
  QAction* sort_action() const;
  QAction* columns_action() const;

  QSize sizeHint() const override { return {560, 200}; }
  QSize minimumSizeHint() const override { return {120, 50}; }

 signals:
  void item_chosen(int item);
  void typed(const QString& text);

 protected:
  void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
  void focusInEvent(QFocusEvent* event) override;
  void keyboardSearch(const QString& search) override;
  void keyPressEvent(QKeyEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void scrollTo(const QModelIndex& index, ScrollHint hint) override;

 private:
  void restore_selection();
  void fit_wide_column();
  void copy(bool everything);
  void fill_sort_menu();
  void fill_column_menu();

  ItemTableModel& model_;
  int wide_column_;
  int item_ = -1;
  std::vector<int> related_;  // Ascending.
  std::vector<bool> switched_off_;
  bool arranging_ = false;  // The view, not the user, is changing the selection or a width.
  QString empty_text_;
  QAction* copy_action_;
  QAction* copy_all_action_;
  QMenu* sort_menu_;
  QMenu* column_menu_;
};

}  // namespace litelens::ui
