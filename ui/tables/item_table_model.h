#pragma once

#include <QAbstractTableModel>
#include <QTimer>
#include <memory>
#include <string>
#include <vector>

#include "core/model/numbering.h"
#include "core/profile/counts.h"
#include "ui/document/job.h"
#include "ui/tables/row_order.h"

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
  int item_count() const { return item_count_; }
  int item_at(int row) const { return rows_[row]; }
  int row_of(int item) const;  // -1 if it is filtered out.

  // Keeps the rows that hold every word, in any case. "#12" is item 12 alone; "node 12" and "T12"
  // keep that node or tensor, and whatever is named so.
  void set_filter(const QString& filter);

  // A long table keeps its old rows until it has been sorted or filtered in the background.
  bool is_arranging() const { return gathering_.isActive() || job_.is_running(); }

  // For a spreadsheet: every digit, no units, and text that cannot become a formula.
  QString copied_text(int row, int column) const;

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  void sort(int column, Qt::SortOrder order) override;

 signals:
  void arranging_changed();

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
  struct Arrangement {
    std::shared_ptr<const std::vector<int>> order;
    std::vector<int> rows;
  };

  void arrange();
  bool gather_some();  // True once all that the sort and the filter need is there.
  void adopt(Arrangement arrangement);

  std::vector<Column> columns_;
  TypedNumber::Of items_;
  int item_count_ = 0;
  std::shared_ptr<const std::vector<int>> order_;  // Every item, sorted; null if out of date.
  std::vector<int> rows_;                          // Those that pass the filter.
  SortKeys keys_;
  // Only a job with a filter reads them, and it starts when they are complete.
  std::shared_ptr<std::vector<std::string>> search_texts_ =
      std::make_shared<std::vector<std::string>>();
  std::string filter_;
  int sort_column_ = 0;
  Qt::SortOrder sort_order_ = Qt::AscendingOrder;
  QTimer gathering_;
  JobList unlisted_;
  Job job_{unlisted_};
};

}  // namespace litelens::ui
