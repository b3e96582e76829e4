#pragma once

#include <QLayout>

namespace litelens::ui {

// Controls in a row that wraps when the dock is narrow. One that expands horizontally takes what
// is left of its line.
class FlowLayout : public QLayout {
 public:
  FlowLayout();
  ~FlowLayout() override;

  void addItem(QLayoutItem* item) override { items_.append(item); }
  int count() const override { return static_cast<int>(items_.size()); }
  QLayoutItem* itemAt(int index) const override { return items_.value(index); }
  QLayoutItem* takeAt(int index) override;

  Qt::Orientations expandingDirections() const override { return Qt::Horizontal; }
  bool hasHeightForWidth() const override { return true; }
  int heightForWidth(int width) const override { return arrange({0, 0, width, 0}, false); }
  QSize sizeHint() const override { return {420, heightForWidth(420)}; }
  QSize minimumSize() const override { return {200, heightForWidth(QWIDGETSIZE_MAX)}; }
  void setGeometry(const QRect& rect) override;

 private:
  // Returns the height used.
  int arrange(const QRect& rect, bool move) const;

  QList<QLayoutItem*> items_;
};

}  // namespace litelens::ui
