#pragma once

#include <QAbstractItemDelegate>

#include "ui/panels/sheet_model.h"

class QAbstractItemView;

namespace litelens::ui {

// Draws a sheet's lines: labels in a column, and text that wraps beside them.
class SheetDelegate : public QAbstractItemDelegate {
  Q_OBJECT
 public:
  SheetDelegate(const SheetModel& model, QAbstractItemView* view);

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override;
  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

 private:
  // Each returns the height, and only measures when there is no painter.
  int lay_out_heading(const SheetSection& section, const QRect& area, QPainter* painter) const;
  int lay_out_row(const SheetModel::Line& line, const QRect& area, bool hovered,
                  QPainter* painter) const;

  const SheetModel& model_;
  QAbstractItemView* view_;
};

}  // namespace litelens::ui
