#pragma once

#include <QWidget>

#include "core/compare/comparison_tables.h"
#include "ui/document/compare_runner.h"
#include "ui/document/document.h"

class QAction;
class QLabel;
class QProgressBar;
class QPushButton;
class QStackedLayout;

namespace litelens::ui {

class CompareCharts;
class CompareTables;
class SideBySide;

// Model > Compare: asks what to compare with, and shows the document's comparison as it grows.
class ComparePanel : public QWidget {
  Q_OBJECT
 public:
  explicit ComparePanel(Document& document, QWidget* parent = nullptr);

  QList<QAction*> menu_actions() const;

 public slots:
  void choose_and_compare();

 signals:
  // The two graphs need the whole window, or no longer do.
  void room_wanted(bool wanted);

 private:
  QWidget* make_results();
  QWidget* make_bar();
  void show_plan();
  void show_tab();
  void show_measurement();
  void update_summary();
  void choose(const ComparisonTable::Places& places, bool activated);
  void follow_selection();
  void show_row(int row);
  void export_csv();
  void keep_chosen_in_float();

  Document& document_;
  CompareRunner& runner_;
  Job export_job_;
  bool choosing_ = false;
  QAction* cancel_;
  QAction* export_;
  QAction* clear_;
  QStackedLayout* pages_;
  QLabel* title_ = nullptr;
  QLabel* summary_ = nullptr;
  QLabel* warnings_ = nullptr;
  QProgressBar* progress_ = nullptr;
  QWidget* cancel_button_ = nullptr;
  QPushButton* keep_float_ = nullptr;
  QPushButton* split_ = nullptr;
  SideBySide* graphs_ = nullptr;
  CompareTables* tables_ = nullptr;
  CompareCharts* charts_ = nullptr;
};

}  // namespace litelens::ui
