#pragma once

#include <QAbstractItemDelegate>

namespace litelens::ui {

class ItemTableModel;
class ItemTableView;

// Paints text and small histograms directly. A style sheet's item painting costs several times as
// much, and these cells are repainted all through a profile.
class CellPainter : public QAbstractItemDelegate {
 public:
  CellPainter(const ItemTableModel& model, ItemTableView& view);

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override;
  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

 private:
  const ItemTableModel& model_;
  const ItemTableView& view_;
};

}  // namespace litelens::ui
