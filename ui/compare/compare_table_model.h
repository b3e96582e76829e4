#pragma once

#include <QAbstractTableModel>
#include <memory>

#include "core/compare/comparison_tables.h"

namespace litelens::ui {

// One of a comparison's tables, sortable, and live while the measurement runs.
class CompareTableModel : public QAbstractTableModel {
  Q_OBJECT
 public:
  using QAbstractTableModel::QAbstractTableModel;

  // `owner` keeps alive what the table refers to.
  void set_table(ComparisonTable table, std::shared_ptr<const void> owner);

  // The same rows with new figures, perhaps in another order. The selection follows its tensor.
  void update_table(ComparisonTable table, std::shared_ptr<const void> owner);

  ComparisonTable::Places places_at(int row) const { return table_.places(order_[row]); }

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  void sort(int column, Qt::SortOrder order) override;

 private:
  void arrange();
  void rearrange(ComparisonTable table, const std::function<std::int64_t(int row)>& identity);

  ComparisonTable table_;
  std::shared_ptr<const void> owner_;
  std::vector<std::size_t> order_;
  int sort_column_ = -1;
  Qt::SortOrder sort_order_ = Qt::AscendingOrder;

  // A view asks for a row's cells one after another.
  mutable int cached_row_ = -1;
  mutable std::vector<ComparisonCell> cached_cells_;
};

}  // namespace litelens::ui
