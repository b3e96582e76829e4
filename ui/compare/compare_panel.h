#pragma once

#include <QWidget>

#include "core/compare/comparison_tables.h"
#include "ui/compare/compare_plan.h"
#include "ui/document/document.h"

class QAction;
class QLabel;
class QProgressBar;
class QStackedLayout;

namespace litelens::ui {

class CompareCharts;
class CompareTables;

// Model > Compare: asks what to compare with, runs it, and shows the results as they grow.
class ComparePanel : public QWidget {
  Q_OBJECT
 public:
  explicit ComparePanel(Document& document, QWidget* parent = nullptr);

  QList<QAction*> menu_actions() const { return {cancel_, export_, clear_}; }

  void start(const ComparePlan& plan);
  bool is_running() const { return job_.is_running(); }

  // The latest snapshot; null before the first, and without a dataset.
  const MeasurementPtr& measurement() const { return measurement_; }

 public slots:
  void choose_and_compare();

 private:
  QWidget* make_results();
  QWidget* make_bar();
  void clear();
  void show_measurement(MeasurementPtr measurement);
  void finish(const QString& trouble);
  void update_summary();
  void publish_errors();
  void choose(const ComparisonTable::Places& places, bool activated);
  void follow_selection();
  void show_row(int row);
  void export_csv();

  // Whichever of the two belongs to the document's model.
  std::optional<Place> own_place(const ComparisonTable::Places& places) const;

  Document& document_;
  Job job_;
  Job export_job_;
  ComparePlan plan_;
  MeasurementPtr measurement_;
  QString trouble_;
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
  CompareTables* tables_ = nullptr;
  CompareCharts* charts_ = nullptr;
};

}  // namespace litelens::ui
