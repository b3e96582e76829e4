#pragma once

#include <QAbstractTableModel>
#include <string>
#include <vector>

#include "core/model/numbering.h"
#include "core/profile/counts.h"

namespace litelens::ui {

// A sorted and filtered table over items 0, 1, 2..., such as a subgraph's tensors. It keeps one
// integer a row and makes text only for the cells that are asked for.
class ItemTableModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  struct Column {
    enum class Kind {
      Text,
      Number,
      Amount,  // A number whose largest is of most interest, so it first sorts downwards.
      Sparkline,
    };
    QString title;
    Kind kind = Kind::Text;
    QString widest;  // A typical long cell, which sets the width.
    QString explanation;
  };

  // A Sparkline cell's counts.
  virtual const Counts* counts(int /*item*/) const { return nullptr; }

  // False for a column with nothing to show yet, such as ranges before a profile.
  virtual bool has_column(int /*column*/) const { return true; }

  const std::vector<Column>& columns() const { return columns_; }
  int item_count() const { return static_cast<int>(order_.size()); }
  int item_at(int row) const { return rows_[row]; }
  int row_of(int item) const;  // -1 if it is filtered out.

  // Keeps the rows that hold every word, in any case. "#12" is item 12 alone; "node 12" and "T12"
  // keep that node or tensor, and whatever is named so.
  void set_filter(const QString& filter);

  // For a spreadsheet: every digit, no units, and text that cannot become a formula.
  QString copied_text(int row, int column) const;

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  void sort(int column, Qt::SortOrder order) override;

 protected:
  ItemTableModel(std::vector<Column> columns, QObject* parent,
                 TypedNumber::Of items = TypedNumber::Of::Either);

  // Call beginResetModel() before the items change, and this after.
  void end_reset(int item_count);

  // Rows that move while their numbers are still changing cannot be read, so only `settled`
  // numbers are sorted again.
  void columns_changed(const std::vector<int>& columns, bool settled);

  // Any cell may read differently now.
  void texts_changed();

  virtual QString text(int item, int column) const = 0;

  // The value behind a Number or Amount cell; NaN for none, which sorts last.
  virtual double number(int item, int column) const = 0;

  // The text of a Text cell, for sorting many of them.
  virtual std::string sort_text(int item, int column) const;
  virtual std::string search_text(int /*item*/) const { return {}; }
  virtual QString tooltip(int item, int column) const;

  // Qt::ForegroundRole; invalid for the usual colour.
  virtual QColor color(int /*item*/, int /*column*/) const;

 private:
  void sort_items();
  void filter_items();

  std::vector<Column> columns_;
  TypedNumber::Of items_;
  std::vector<int> order_;  // Every item, sorted.
  std::vector<int> rows_;   // Those that pass the filter.
  std::vector<std::string> search_texts_;
  QString filter_;
  int sort_column_ = 0;
  Qt::SortOrder sort_order_ = Qt::AscendingOrder;
};

}  // namespace litelens::ui
