#include "ui/compare/compare_table_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ui/theme/text.h"

namespace litelens::ui {

void CompareTableModel::set_table(ComparisonTable table, std::shared_ptr<const void> owner) {
  beginResetModel();
  table_ = std::move(table);
  owner_ = std::move(owner);
  arrange();
  endResetModel();
}

void CompareTableModel::update_table(ComparisonTable table, std::shared_ptr<const void> owner) {
  if (table.rows != table_.rows || table.rows == 0)
    return set_table(std::move(table), std::move(owner));
  const auto earlier = std::exchange(owner_, std::move(owner));
  rearrange(std::move(table), [this](int row) { return places_at(row).candidate->tensor; });
  emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
}

void CompareTableModel::sort(int column, Qt::SortOrder order) {
  sort_column_ = column;
  sort_order_ = order;
  rearrange(table_, [this](int row) { return static_cast<std::int64_t>(order_[row]); });
}

void CompareTableModel::rearrange(ComparisonTable table,
                                  const std::function<std::int64_t(int row)>& identity) {
  emit layoutAboutToBeChanged({}, VerticalSortHint);
  const QModelIndexList before = persistentIndexList();
  std::vector<std::int64_t> identities;
  identities.reserve(before.size());
  for (const QModelIndex& kept : before) identities.push_back(identity(kept.row()));
  table_ = std::move(table);
  arrange();
  std::unordered_map<std::int64_t, int> row_of;
  for (int row = 0; !before.isEmpty() && row < rowCount(); ++row) row_of[identity(row)] = row;
  for (int i = 0; i < before.size(); ++i) {
    changePersistentIndex(before[i], index(row_of[identities[i]], before[i].column()));
  }
  emit layoutChanged({}, VerticalSortHint);
}

void CompareTableModel::arrange() {
  cached_row_ = -1;
  order_.resize(table_.rows);
  std::iota(order_.begin(), order_.end(), 0);
  if (sort_column_ < 0 || sort_column_ >= columnCount()) return;
  std::vector<ComparisonCell> keys;
  keys.reserve(table_.rows);
  for (std::size_t row = 0; row < table_.rows; ++row) {
    keys.push_back(std::move(table_.cells(row)[sort_column_]));
  }
  const bool is_number = table_.columns[sort_column_].is_number;
  std::ranges::stable_sort(order_, [&](std::size_t left, std::size_t right) {
    // What has no figure comes last in either direction.
    if (std::isnan(keys[left].order) || std::isnan(keys[right].order)) {
      return !std::isnan(keys[left].order);
    }
    if (sort_order_ == Qt::DescendingOrder) std::swap(left, right);
    return is_number ? keys[left].order < keys[right].order
                     : std::tie(keys[left].order, keys[left].text) <
                           std::tie(keys[right].order, keys[right].text);
  });
}

int CompareTableModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(table_.rows);
}

int CompareTableModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(table_.columns.size());
}

QVariant CompareTableModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const bool is_number = table_.columns[index.column()].is_number;
  if (role == Qt::TextAlignmentRole) {
    return static_cast<int>(Qt::AlignVCenter | (is_number ? Qt::AlignRight : Qt::AlignLeft));
  }
  if (role != Qt::DisplayRole && (role != Qt::ToolTipRole || is_number)) return {};
  if (std::exchange(cached_row_, index.row()) != index.row()) {
    cached_cells_ = table_.cells(order_[index.row()]);
  }
  const QString text = QString::fromStdString(cached_cells_[index.column()].text);
  return role == Qt::DisplayRole || text.isEmpty() ? text : plain_tooltip(text);
}

QVariant CompareTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) return {};
  const ComparisonColumn& column = table_.columns[section];
  if (role == Qt::DisplayRole) return qtext(column.title);
  if (role == Qt::ToolTipRole) return plain_tooltip(qtext(column.help));
  if (role != Qt::TextAlignmentRole) return {};
  return static_cast<int>(Qt::AlignVCenter | (column.is_number ? Qt::AlignRight : Qt::AlignLeft));
}

}  // namespace litelens::ui
