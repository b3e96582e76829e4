#pragma once

#include <QWidget>

#include "ui/document/document.h"
#include "ui/values/shown_values.h"

class QActionGroup;
class QLineEdit;
class QStackedLayout;

namespace litelens::ui {

class ElidedLabel;
class HeatMap;
class SliceControls;
class ValueGrid;

// One tensor's values as a grid, a heat map or tiles, over a line with the current index and value.
// It does not care whether they are weights or a sample's activations.
class ValueViewer : public QWidget {
  Q_OBJECT

 public:
  // Its controls go at the end of `strip`, round `sample_controls`.
  ValueViewer(Document& document, QLayout& strip, QWidget* sample_controls);

  // Keeps the slice and the place in it if the shape stays the same. There must be a value.
  void show_values(ShownValues values, int tensor, bool is_activation);
  void clear();

  // Searches all the values in the background, and then goes there.
  void go_to_extreme(Extreme extreme);

  QList<QAction*> menu_actions() const;

  QVariantMap save_view() const;
  void restore_view(const QVariantMap& saved);

 private:
  void create_actions();
  QAction* add_action(const QString& text, const QKeySequence& shortcut, std::function<void()> run);
  QAction* effective_view() const;
  void show_reading();
  void show_view();
  void show_current();
  void go_to(std::int64_t index);
  void go_to_typed_index();
  void save_picture();

  Document& document_;
  ValueGrid* grid_;
  HeatMap* heat_map_;
  QStackedLayout* pages_;
  QLineEdit* index_;
  ElidedLabel* value_;
  SliceControls* slice_ = nullptr;
  QWidget* tint_button_ = nullptr;
  QWidget* view_buttons_ = nullptr;
  QWidget* reading_buttons_ = nullptr;

  QActionGroup* views_;
  QAction* grid_action_ = nullptr;
  QAction* heat_action_ = nullptr;
  QAction* tiles_action_ = nullptr;
  QAction* tint_action_ = nullptr;
  QAction* copy_action_ = nullptr;
  QAction* select_all_action_ = nullptr;
  QAction* reset_zoom_action_ = nullptr;
  QAction* save_action_ = nullptr;
  QList<QAction*> moves_;

  std::optional<ShownValues> shown_;
  int tensor_ = kNone;
  bool is_activation_ = false;
  QAction* wanted_view_ = nullptr;  // Returns when a tensor has it again.
  QVariantMap restored_;
  Job tint_job_;
  Job search_job_;
};

}  // namespace litelens::ui
