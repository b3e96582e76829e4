#pragma once

#include <QDialog>
#include <vector>

#include "core/model/model.h"

class QLabel;
class QLineEdit;
class QListWidget;

namespace litelens::ui {

class SheetView;

// Help > Operator Help: every operator's page, beside a list to search. It needs no model.
class HelpWindow : public QDialog {
  Q_OBJECT
 public:
  explicit HelpWindow(QWidget* parent);

  // Brings the window up on this node's page; without one, ready for a search.
  void present(const Operator* op);

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void show_page(const Operator& op);
  void filter(const QString& words);

  std::vector<Operator> operators_;  // By row of the list.
  QLineEdit* search_;
  QListWidget* list_;
  QLabel* title_;
  QLabel* subtitle_;
  SheetView* page_;
};

}  // namespace litelens::ui
