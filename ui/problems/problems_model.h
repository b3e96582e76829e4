#pragma once

#include <QAbstractItemModel>
#include <QIcon>
#include <array>
#include <memory>

#include "core/analysis/health/finding.h"
#include "core/model/model.h"

namespace litelens::ui {

struct ProblemsFilter {
  QString text;
  bool gpu = true;
  bool notes = true;
};

// Findings, each with its occurrences below it.
class ProblemsModel : public QAbstractItemModel {
  Q_OBJECT
 public:
  enum Column { kWhere, kWhat, kColumns };

  explicit ProblemsModel(ModelPtr model, QObject* parent = nullptr);

  void show_findings(std::shared_ptr<const Findings> findings, const ProblemsFilter& filter);

  // For a row at either level; null for an invalid index. A finding gives its first occurrence.
  const Finding* finding_at(const QModelIndex& index) const;
  const Occurrence* occurrence_at(const QModelIndex& index) const;

  QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
  QModelIndex parent(const QModelIndex& index) const override;
  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  struct Group {
    const Finding* finding = nullptr;
    std::vector<const Occurrence*> occurrences;  // Those that pass the filter.
  };

  const Group& group_at(const QModelIndex& index) const;
  QString text_at(const QModelIndex& index) const;
  void make_icons();

  ModelPtr model_;
  std::shared_ptr<const Findings> findings_;
  std::vector<Group> groups_;
  std::array<QIcon, 3> icons_;  // By severity.
};

}  // namespace litelens::ui
