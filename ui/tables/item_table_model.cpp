#include "ui/tables/item_table_model.h"

#include <fmt/format.h>

#include <QColor>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/text.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

using ColumnKind = ItemTableModel::Column::Kind;

// A few milliseconds' worth of cells. A table that is no longer is arranged at once.
constexpr std::size_t kItemsAtATime = 4096;

}  // namespace

ItemTableModel::ItemTableModel(std::vector<Column> columns, QObject* parent, TypedNumber::Of items)
    : QAbstractTableModel(parent), columns_(std::move(columns)), items_(items) {
  gathering_.setSingleShot(true);
  connect(&gathering_, &QTimer::timeout, this, &ItemTableModel::arrange);
}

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
  item_count_ = item_count;
  rows_.resize(item_count);
  std::iota(rows_.begin(), rows_.end(), 0);
  endResetModel();
  texts_changed();
}

void ItemTableModel::columns_changed(const std::vector<int>& columns, bool settled) {
  if (settled && std::ranges::find(columns, sort_column_) != columns.end()) {
    sort(sort_column_, sort_order_);
  }
  if (!rows_.empty()) {
    const auto [first, last] = std::ranges::minmax(columns);
    emit dataChanged(index(0, first), index(rowCount() - 1, last));
  }
}

void ItemTableModel::texts_changed() {
  search_texts_ = std::make_shared<std::vector<std::string>>();
  sort(sort_column_, sort_order_);
  if (!rows_.empty()) emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
}

void ItemTableModel::sort(int column, Qt::SortOrder order) {
  if (column < 0 || column >= columnCount()) return;
  sort_column_ = column;
  sort_order_ = order;
  order_ = nullptr;
  keys_ = {};
  arrange();
}

void ItemTableModel::set_filter(const QString& filter) {
  filter_ = filter.toStdString();
  arrange();
}

bool ItemTableModel::gather_some() {
  const auto count = static_cast<std::size_t>(item_count_);
  if (!order_) {
    const bool is_text = columns_[sort_column_].kind == ColumnKind::Text;
    for (const auto end = std::min(count, keys_.size() + kItemsAtATime); keys_.size() < end;) {
      const auto item = static_cast<int>(keys_.size());
      if (is_text) {
        keys_.texts.push_back(sort_text(item, sort_column_));
      } else {
        keys_.numbers.push_back(number(item, sort_column_));
      }
    }
  }
  std::vector<std::string>& texts = *search_texts_;
  if (!filter_.empty()) {
    for (const auto end = std::min(count, texts.size() + kItemsAtATime); texts.size() < end;) {
      texts.push_back(searchable(search_text(static_cast<int>(texts.size()))));
    }
  }
  return (order_ || keys_.size() == count) && (filter_.empty() || texts.size() == count);
}

// Cells can be read only on this thread, so they are copied a few at a time for another.
void ItemTableModel::arrange() {
  job_.cancel();
  gathering_.stop();
  if (gather_some()) {
    auto work = [order = order_, keys = std::make_shared<SortKeys>(std::exchange(keys_, {})),
                 direction = sort_order_, texts = search_texts_, filter = filter_,
                 kind = items_](const Progress&) {
      const auto sorted =
          order
              ? order
              : std::make_shared<const std::vector<int>>(sorted_items(std::move(*keys), direction));
      return Arrangement{sorted, filtered_items(*sorted, *texts, filter, kind)};
    };
    if (std::cmp_less_equal(item_count_, kItemsAtATime)) return adopt(work({}));
    job_.start({}, std::move(work), [this](Arrangement done) { adopt(std::move(done)); });
  } else {
    gathering_.start(0);
  }
  emit arranging_changed();
}

// A reset, because a layout change would track every selected cell of a huge selection.
void ItemTableModel::adopt(Arrangement arrangement) {
  order_ = std::move(arrangement.order);
  if (arrangement.rows != rows_) {
    beginResetModel();
    rows_ = std::move(arrangement.rows);
    endResetModel();
  }
  emit arranging_changed();
}

}  // namespace litelens::ui
