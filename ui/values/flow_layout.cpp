#include "ui/values/flow_layout.h"

#include <QWidget>
#include <algorithm>

namespace litelens::ui {
namespace {

constexpr int kFlowGap = 8;
constexpr int kFlowLineGap = 3;

int flow_width(const QLayoutItem* item) { return item->sizeHint().width(); }

void place_line(const QList<QLayoutItem*>& line, QRect area, int spare) {
  for (QLayoutItem* item : line) {
    int width = std::min(flow_width(item), area.width());
    if (item->expandingDirections().testFlag(Qt::Horizontal)) width += std::exchange(spare, 0);
    item->setGeometry({area.left(), area.top(), width, area.height()});
    area.setLeft(area.left() + width + kFlowGap);
  }
}

}  // namespace

FlowLayout::FlowLayout() { setContentsMargins(10, 3, 6, 4); }

FlowLayout::~FlowLayout() { qDeleteAll(items_); }

QLayoutItem* FlowLayout::takeAt(int index) {
  return index >= 0 && index < items_.size() ? items_.takeAt(index) : nullptr;
}

void FlowLayout::setGeometry(const QRect& rect) {
  QLayout::setGeometry(rect);
  arrange(rect, true);
}

int FlowLayout::arrange(const QRect& rect, bool move) const {
  const QRect inside = rect.marginsRemoved(contentsMargins());
  QList<QLayoutItem*> waiting = items_;
  waiting.removeIf([](const QLayoutItem* item) { return item->isEmpty(); });
  int top = inside.top();
  while (!waiting.isEmpty()) {
    QList<QLayoutItem*> line;
    int used = -kFlowGap;
    int height = 0;
    do {
      line << waiting.takeFirst();
      used += kFlowGap + flow_width(line.back());
      height = std::max(height, line.back()->sizeHint().height());
    } while (!waiting.isEmpty() && used + kFlowGap + flow_width(waiting.front()) <= inside.width());
    if (move) {
      place_line(line, {inside.left(), top, inside.width(), height},
                 std::max(0, inside.width() - used));
    }
    top += height + kFlowLineGap;
  }
  return top - kFlowLineGap - rect.top() + contentsMargins().bottom();
}

}  // namespace litelens::ui
