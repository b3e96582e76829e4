#include "ui/tables/cell_painter.h"

#include <QPainter>
#include <algorithm>
#include <cmath>

#include "ui/tables/item_table_view.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

constexpr int kCellMargin = 7;

// Heights follow the square root, and a lone spike such as ReLU's zeros is cut short.
void paint_sparkline(QPainter& painter, const QRect& area,
                     const std::vector<std::uint64_t>& counts) {
  const auto bins = std::ssize(counts);
  const auto bars = std::min<std::ptrdiff_t>(bins, area.width() / 2);
  if (bars <= 0) return;
  std::vector<double> heights(bars);
  for (std::ptrdiff_t bar = 0; bar < bars; ++bar) {
    const auto start = bar * bins / bars;
    const auto end = (bar + 1) * bins / bars;
    for (auto bin = start; bin < end; ++bin) heights[bar] += static_cast<double>(counts[bin]);
    heights[bar] = std::sqrt(heights[bar] / static_cast<double>(end - start));
  }
  double first = 0;
  double second = 0;
  for (const double height : heights) {
    second = std::max(second, std::min(first, height));
    first = std::max(first, height);
  }
  const double tallest = second > 0 ? std::min(first, second * 1.4) : first;
  const int width = area.width() / static_cast<int>(bars);
  painter.fillRect(area.left(), area.bottom(), width * static_cast<int>(bars), 1, colors().border);
  for (int bar = 0; bar < bars; ++bar) {
    if (heights[bar] == 0) continue;
    const int height = std::max(1, qRound(std::min(heights[bar] / tallest, 1.0) * area.height()));
    painter.fillRect(area.left() + bar * width, area.bottom() + 1 - height, width, height,
                     colors().accent);
  }
}

}  // namespace

CellPainter::CellPainter(const ItemTableModel& model, ItemTableView& view)
    : QAbstractItemDelegate(&view), model_(model), view_(view) {}

void CellPainter::paint(QPainter* painter, const QStyleOptionViewItem& option,
                        const QModelIndex& index) const {
  const int item = model_.item_at(index.row());
  const bool selected = option.state.testFlag(QStyle::State_Selected);
  const QRect& cell = option.rect;
  painter->fillRect(cell, selected               ? colors().selection
                          : index.row() % 2 == 1 ? colors().canvas
                                                 : colors().surface);
  if (index.column() == 0 && view_.is_related(item)) {
    painter->fillRect(cell.left(), cell.top(), 3, cell.height(), colors().accent);
  }

  using Kind = ItemTableModel::Column::Kind;
  const Kind kind = model_.columns()[index.column()].kind;
  if (kind == Kind::Sparkline) {
    if (const auto* counts = model_.counts(item)) {
      paint_sparkline(*painter, cell.adjusted(kCellMargin, 3, -kCellMargin, -3), counts->values());
    }
    return;
  }
  const QString text = index.data().toString();
  if (text.isEmpty()) return;
  const QVariant special = index.data(Qt::ForegroundRole);
  painter->setPen(special.isValid()     ? special.value<QColor>()
                  : index.column() == 0 ? colors().muted
                                        : colors().text);
  painter->setFont(option.font);
  const QRect inside = cell.adjusted(kCellMargin, 0, -kCellMargin, 0);
  const Qt::Alignment side = kind == Kind::Text ? Qt::AlignLeft : Qt::AlignRight;
  // Names differ at their ends. A number may use its margin, and never loses digits in the middle.
  const QString shown =
      kind == Kind::Text
          ? option.fontMetrics.elidedText(text, Qt::ElideMiddle, inside.width())
          : option.fontMetrics.elidedText(text, Qt::ElideRight, inside.width() + kCellMargin);
  painter->drawText(
      inside, (side | Qt::AlignVCenter).toInt() | Qt::TextSingleLine | Qt::TextDontClip, shown);
}

QSize CellPainter::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const {
  const QFontMetrics& metrics = option.fontMetrics;
  return {metrics.horizontalAdvance(index.data().toString()) + 2 * kCellMargin + 2,
          metrics.height()};
}

}  // namespace litelens::ui
