#pragma once

#include <QAbstractTableModel>

#include "ui/samples/sample_list.h"

namespace litelens::ui {

// A row for each true class and a column for each answer, of the classes that occur.
class ConfusionModel : public QAbstractTableModel {
  Q_OBJECT
 public:
  using QAbstractTableModel::QAbstractTableModel;

  void set_predictions(PredictionsPtr predictions);
  ConfusionCell cell_at(const QModelIndex& index) const;

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  QString name_of(std::int32_t index) const;

  PredictionsPtr predictions_;
  std::vector<std::int32_t> truths_;
  std::vector<std::size_t> totals_;    // By row.
  std::vector<std::int32_t> answers_;  // The same classes first, so that the diagonal is right.
};

}  // namespace litelens::ui
