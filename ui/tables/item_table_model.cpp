#include "ui/tables/item_table_model.h"

#include <fmt/format.h>

#include <QColor>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/text.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

using ColumnKind = ItemTableModel::Column::Kind;

// Lower case, with "×" as the "x" that people type.
std::string searchable(std::string_view text) {
  std::string lower = ascii_lower(text);
  if (lower.find("×") == std::string::npos) return lower;
  std::string plain;
  for (std::string_view rest = lower; !rest.empty();) {
    const bool times = rest.starts_with("×");
    plain += times ? 'x' : rest.front();
    rest.remove_prefix(times ? 2 : 1);
  }
  return plain;
}

// Each run of digits gets its length in front, so that "conv2" sorts before "conv10".
std::string natural_key(std::string_view text) {
  const std::string lower = ascii_lower(text);
  std::string key;
  for (std::size_t at = 0; at < lower.size();) {
    const std::size_t end = std::min(lower.find_first_not_of("0123456789", at), lower.size());
    if (end > at) key.append({'0', static_cast<char>(std::min<std::size_t>(end - at, 100))});
    const std::size_t length = std::max<std::size_t>(end - at, 1);
    key.append(lower, at, length);
    at += length;
  }
  return key;
}

template <typename Key>
void sort_by_keys(std::vector<int>& items, const std::vector<Key>& keys, Qt::SortOrder order) {
  std::ranges::stable_sort(items, [&](int a, int b) {
    return order == Qt::AscendingOrder ? keys[a] < keys[b] : keys[b] < keys[a];
  });
}

}  // namespace

ItemTableModel::ItemTableModel(std::vector<Column> columns, QObject* parent, TypedNumber::Of items)
    : QAbstractTableModel(parent), columns_(std::move(columns)), items_(items) {}

int ItemTableModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int ItemTableModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(columns_.size());
}

int ItemTableModel::row_of(int item) const {
  const auto found = std::ranges::find(rows_, item);
  return found == rows_.end() ? -1 : static_cast<int>(found - rows_.begin());
}

QVariant ItemTableModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const int item = item_at(index.row());
  switch (role) {
    case Qt::DisplayRole:
      return text(item, index.column());
    case Qt::ToolTipRole:
      return plain_tooltip(tooltip(item, index.column()));
    case Qt::TextAlignmentRole:
      return headerData(index.column(), Qt::Horizontal, role);
    case Qt::ForegroundRole: {
      const QColor special = color(item, index.column());
      return special.isValid() ? QVariant(special) : QVariant();
    }
    default:
      return {};
  }
}

QVariant ItemTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) return {};
  const Column& column = columns_[section];
  const bool numeric = column.kind == ColumnKind::Number || column.kind == ColumnKind::Amount;
  switch (role) {
    case Qt::DisplayRole:
      return column.title;
    case Qt::ToolTipRole:
      return column.explanation;
    case Qt::TextAlignmentRole:
      return ((numeric ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter).toInt();
    case Qt::InitialSortOrderRole:
      return column.kind >= ColumnKind::Amount ? Qt::DescendingOrder : Qt::AscendingOrder;
    default:
      return {};
  }
}

std::string ItemTableModel::sort_text(int item, int column) const {
  return text(item, column).toStdString();
}

QString ItemTableModel::tooltip(int item, int column) const {
  return columns_[column].kind == ColumnKind::Text ? text(item, column) : QString();
}

QColor ItemTableModel::color(int /*item*/, int /*column*/) const { return {}; }

QString ItemTableModel::copied_text(int row, int column) const {
  const int item = item_at(row);
  if (columns_[column].kind == ColumnKind::Text) {
    return QString::fromStdString(spreadsheet_cell(text(item, column).toStdString()));
  }
  const double value = number(item, column);
  if (std::isnan(value)) return {};
  // Scales and ranges are float32, whose shortest form is not their double's.
  const bool is_float32 = std::abs(value) <= std::numeric_limits<float>::max() &&
                          static_cast<float>(value) == value &&
                          (value != std::trunc(value) || std::abs(value) > 1e16);
  return QString::fromStdString(is_float32 ? fmt::to_string(static_cast<float>(value))
                                           : fmt::to_string(value));
}

void ItemTableModel::end_reset(int item_count) {
  order_.resize(item_count);
  search_texts_.clear();
  sort_items();
  endResetModel();
}

void ItemTableModel::columns_changed(const std::vector<int>& columns, bool settled) {
  if (settled && std::ranges::find(columns, sort_column_) != columns.end()) {
    sort(sort_column_, sort_order_);
  } else if (!rows_.empty()) {
    const auto [first, last] = std::ranges::minmax(columns);
    emit dataChanged(index(0, first), index(rowCount() - 1, last));
  }
}

void ItemTableModel::texts_changed() {
  beginResetModel();
  end_reset(item_count());
}

// A reset, because a layout change would track every selected cell of a huge selection.
void ItemTableModel::sort(int column, Qt::SortOrder order) {
  if (column < 0 || column >= columnCount()) return;
  beginResetModel();
  sort_column_ = column;
  sort_order_ = order;
  sort_items();
  endResetModel();
}

void ItemTableModel::set_filter(const QString& filter) {
  beginResetModel();
  filter_ = filter;
  filter_items();
  endResetModel();
}

void ItemTableModel::sort_items() {
  std::iota(order_.begin(), order_.end(), 0);
  if (columns_[sort_column_].kind == ColumnKind::Text) {
    std::vector<std::string> keys(order_.size());
    for (const int item : order_) keys[item] = natural_key(sort_text(item, sort_column_));
    sort_by_keys(order_, keys, sort_order_);
  } else {
    std::vector<double> keys(order_.size());
    for (const int item : order_) {
      const double key = number(item, sort_column_);
      keys[item] = !std::isnan(key)                    ? key
                   : sort_order_ == Qt::AscendingOrder ? INFINITY
                                                       : -INFINITY;
    }
    if (sort_order_ != Qt::AscendingOrder || !std::ranges::is_sorted(keys)) {
      sort_by_keys(order_, keys, sort_order_);
    }
  }
  filter_items();
}

void ItemTableModel::filter_items() {
  rows_ = order_;
  const QString words = QString::fromStdString(with_numbers_joined(filter_.toStdString()));
  for (const QString& word : words.split(' ', Qt::SkipEmptyParts)) {
    const auto marked = marked_number(word.toStdString());
    const int wanted = marked && marked->fits(items_) ? marked->index : -1;
    if (wanted >= 0 && word.contains('#')) {
      std::erase_if(rows_, [wanted](int item) { return item != wanted; });
      continue;
    }
    for (auto item = std::ssize(search_texts_); item < item_count(); ++item) {
      search_texts_.push_back(searchable(search_text(static_cast<int>(item))));
    }
    const std::string part = searchable(word.toStdString());
    std::erase_if(rows_, [&](int item) {
      return item != wanted && search_texts_[item].find(part) == std::string::npos;
    });
  }
}

}  // namespace litelens::ui
