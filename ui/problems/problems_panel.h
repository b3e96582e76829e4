#pragma once

#include <QHash>
#include <QWidget>

#include "ui/document/document.h"

class QAction;
class QLabel;
class QLineEdit;
class QPushButton;
class QStackedLayout;
class QTreeView;

namespace litelens::ui {

class EmptyState;
class ProblemsModel;

// The document's findings. Choosing a row selects its node; activating it selects its tensor.
class ProblemsPanel : public QWidget {
  Q_OBJECT
 public:
  explicit ProblemsPanel(Document& document, QWidget* parent = nullptr);

  QList<QAction*> menu_actions() const { return {show_gpu_, show_notes_, copy_}; }

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  QAction* make_switch(const QString& text, const QString& setting);
  QWidget* make_bar();
  QWidget* make_list();
  QWidget* make_advice(QWidget* page);
  void refresh();
  void span_long_rows();
  void show_emptiness();
  void show_advice();
  void jump_to(const QModelIndex& index, bool prefer_tensor);
  void copy_findings();

  Document& document_;
  ProblemsModel* model_;
  QAction* show_gpu_;
  QAction* show_notes_;
  QAction* copy_;
  QLabel* summary_ = nullptr;
  QLineEdit* filter_ = nullptr;
  QTreeView* view_ = nullptr;
  QLabel* advice_ = nullptr;
  QPushButton* fix_ = nullptr;
  EmptyState* empty_;
  QStackedLayout* pages_;
  QHash<QString, bool> expanded_;  // By title, as the user left it.
  bool refreshing_ = false;
};

}  // namespace litelens::ui
