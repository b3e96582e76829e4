#pragma once

#include <QWidget>
#include <optional>

#include "ui/document/document.h"
#include "ui/panels/sheet.h"

class QLabel;
class QLineEdit;
class QTimer;
class QToolButton;

namespace litelens::ui {

class SheetView;

// The selected operator or tensor, or the model's overview when nothing is selected.
class PropertiesPanel : public QWidget {
  Q_OBJECT
 public:
  explicit PropertiesPanel(Document& document, QWidget* parent = nullptr);

  QList<QAction*> menu_actions() const { return actions(); }

  // Goes to the overview, with the cursor in the buffer size's field.
  void ask_for_buffer_size();

  // False while the overview is still being made.
  bool is_complete() const { return !overview_job_.is_running(); }

 signals:
  void packed_file_requested(int index);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void load_overview();
  void refresh();
  void refresh_soon();
  Sheet current_sheet() const;
  void follow(SheetLink link);

  Document& document_;
  Job overview_job_;
  Sheet overview_;
  QLabel* title_;
  QLabel* subtitle_;
  QToolButton* to_overview_;
  SheetView* view_;
  QWidget* buffer_bar_;
  QLineEdit* buffer_size_;
  QTimer* pause_;
};

}  // namespace litelens::ui
