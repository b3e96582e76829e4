#pragma once

#include <QTabWidget>
#include <array>

#include "core/compare/comparison_tables.h"

class QTableView;

namespace litelens::ui {

class CompareTableModel;

// Activations, weights, changes and what is unpaired, a tab each.
class CompareTables : public QTabWidget {
  Q_OBJECT
 public:
  // `graphs` becomes the first tab.
  CompareTables(QWidget* graphs, QWidget* parent);

  void set_comparison(const ComparisonPtr& comparison, bool has_dataset);
  void set_measurement(const ComparisonPtr& comparison, const MeasurementPtr& measurement);

  // Highlights the activation with this tensor of the candidate. Emits nothing.
  void highlight_activation(int tensor);

  // Those that are selected, or else the first in the table.
  std::vector<ComparisonTable::Places> chosen_activations() const;

 signals:
  // `activated`: by a double click or Enter.
  void row_chosen(const litelens::ComparisonTable::Places& places, bool activated);

 private:
  enum Tab { kActivations, kWeights, kChanges, kUnpaired, kTabs };

  void show_table(Tab tab, ComparisonTable table, std::shared_ptr<const void> owner);

  std::array<QTableView*, kTabs> views_{};
  std::array<CompareTableModel*, kTabs> models_{};
  bool highlighting_ = false;
};

}  // namespace litelens::ui
