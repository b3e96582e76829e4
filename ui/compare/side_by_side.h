#pragma once

#include <QWidget>

#include "ui/compare/twin_scenes.h"
#include "ui/document/document.h"

class QAction;
class QCheckBox;
class QComboBox;
class QLabel;
class QPlainTextEdit;
class QStackedLayout;
class QTableView;

namespace litelens::ui {

class ChangeListModel;
class EmptyState;
class TwinGraphs;

// Both graphs of the document's comparison, beside a list of the nodes that differ. They are laid
// out when they first come into view.
class SideBySide : public QWidget {
  Q_OBJECT
 public:
  explicit SideBySide(Document& document, QWidget* parent = nullptr);

  // Null for none.
  void set_comparison(ComparisonPtr comparison);

  QList<QAction*> step_actions() const { return {next_, previous_}; }

 signals:
  void escaped();

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  QWidget* make_change_column();
  void show_page(bool graphs);
  void lay_out(int graph);
  void take_twins(TwinScenesPtr twins);
  void list_changes();
  void step(int direction);
  void choose(int pair);
  void show_current();
  void follow_selection();

  Document& document_;
  Job job_;
  ComparisonPtr comparison_;
  TwinScenesPtr twins_;
  int current_ = kNone;  // Among the pairs.
  bool choosing_ = false;
  QAction* next_;
  QAction* previous_;
  QStackedLayout* pages_;
  EmptyState* message_;
  TwinGraphs* graphs_;
  ChangeListModel* changes_;
  QLabel* summary_ = nullptr;
  QComboBox* subgraphs_ = nullptr;
  QCheckBox* with_values_ = nullptr;
  QLabel* position_ = nullptr;
  QTableView* list_ = nullptr;
  QPlainTextEdit* words_ = nullptr;
};

}  // namespace litelens::ui
