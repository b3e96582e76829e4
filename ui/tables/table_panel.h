#pragma once

#include "ui/tables/document_panel.h"

class QLabel;
class QLineEdit;

namespace litelens::ui {

class ItemTableModel;
class ItemTableView;

// A table under a filter box.
class TablePanel : public DocumentPanel {
  Q_OBJECT

 public:
  QList<QAction*> menu_actions() const;

  // The filter and the sorting, to carry over a reload.
  QVariantMap save_view() const;
  void restore_view(const QVariantMap& saved);

 protected:
  // Takes the model. `noun` names one of its items, as "tensor".
  TablePanel(Document& document, ItemTableModel* model, int wide_column, const char* noun,
             QWidget* parent);

  ItemTableModel& model() const { return *model_; }
  ItemTableView& view() const { return *view_; }
  QLineEdit& filter() const { return *filter_; }

  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void show_count();

  ItemTableModel* model_;
  const char* noun_;
  QLineEdit* filter_;
  QLabel* count_;
  ItemTableView* view_;
  QAction* filter_action_;
};

}  // namespace litelens::ui
