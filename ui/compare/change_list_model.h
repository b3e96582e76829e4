#pragma once

#include <QAbstractListModel>
#include <vector>

#include "ui/compare/twin_scenes.h"

namespace litelens::ui {

// The nodes that differ, a row each.
class ChangeListModel : public QAbstractListModel {
  Q_OBJECT
 public:
  using QAbstractListModel::QAbstractListModel;

  // Both may be null.
  void set_pairs(ComparisonPtr comparison, NodePairsPtr pairs, bool with_values);

  // Indices of pairs, rising.
  const std::vector<int>& listed() const { return listed_; }

  int rowCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;

 private:
  ComparisonPtr comparison_;
  NodePairsPtr pairs_;
  std::vector<int> listed_;
};

}  // namespace litelens::ui
