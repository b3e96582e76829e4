#include "ui/panels/sheet_delegate.h"

#include <QAbstractItemView>
#include <QPainter>
#include <QTextLayout>
#include <algorithm>
#include <span>

#include "ui/theme/icons.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

constexpr int kSheetMargin = 12;
constexpr int kRowPadding = 3;
constexpr int kLongestShownText = 700;

QColor color_of_tone(Tone tone) {
  switch (tone) {
    case Tone::Muted:
      return colors().muted;
    case Tone::Success:
      return colors().success;
    case Tone::Warning:
      return colors().warning;
    case Tone::Error:
      return colors().error;
    case Tone::Plain:
      break;
  }
  return colors().text;
}

bool has_long_labels(const SheetSection& section) {
  const auto first = std::span(section.rows).first(std::min<std::size_t>(section.rows.size(), 40));
  return std::ranges::any_of(first, [](const SheetRow& row) {
    return row.label.size() > (row.label.contains(' ') ? 17 : 13);
  });
}

// Tensor names have no spaces, so lines may break anywhere.
int flow_text(QString text, const QFont& font, const QColor& color, QPoint corner, int width,
              QPainter* painter) {
  if (text.isEmpty()) return 0;
  if (text.size() > kLongestShownText) text = text.left(kLongestShownText) + "…";
  QTextLayout layout(text.replace('\n', QChar::LineSeparator), font);
  QTextOption option;
  option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
  layout.setTextOption(option);
  const int step = QFontMetrics(font).height() + 1;
  int height = 0;
  layout.beginLayout();
  for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
    line.setLineWidth(std::max(width, 40));
    line.setPosition(QPointF(0, height));
    height += step;
  }
  layout.endLayout();
  if (painter != nullptr) {
    painter->setPen(color);
    layout.draw(painter, corner);
  }
  return height;
}

}  // namespace

SheetDelegate::SheetDelegate(const SheetModel& model, QAbstractItemView* view)
    : QAbstractItemDelegate(view), model_(model), view_(view) {}

int SheetDelegate::lay_out_heading(const SheetSection& section, const QRect& area,
                                   QPainter* painter) const {
  const int line = view_->fontMetrics().height();
  const int height = line + 15;
  if (painter == nullptr) return height;
  painter->fillRect(area.left(), area.top() + 3, area.width(), 1, colors().grid);
  QFont font = view_->font();
  font.setWeight(QFont::DemiBold);
  painter->setFont(font);
  painter->setPen(colors().text);
  const QRect text(area.left() + kSheetMargin, area.top() + 10,
                   area.width() - 2 * kSheetMargin - 18, line);
  painter->drawText(text, Qt::AlignVCenter,
                    QFontMetrics(font).elidedText(section.title, Qt::ElideRight, text.width()));
  icon(model_.is_folded(section) ? "chevron-right" : "chevron-down", colors().muted)
      .paint(painter, QRect(text.right() + 6, text.center().y() - 5, 12, 12));
  return height;
}

int SheetDelegate::lay_out_row(const SheetModel::Line& line, const QRect& area, bool hovered,
                               QPainter* painter) const {
  const SheetRow& row = *line.row;
  const QFont font = view_->font();
  const int left = area.left() + kSheetMargin + 10 * std::min(row.depth, 5);
  const int right = area.right() - kSheetMargin;
  const int top = area.top() + kRowPadding;
  const int column =
      area.left() + kSheetMargin +
      std::min(area.width() * 45 / 100,
               view_->fontMetrics().height() * (has_long_labels(*line.section) ? 12 : 8));
  const bool linked = row.link.kind != SheetLink::Kind::None;

  // A label too long for its column gets a line of its own, unless it has spaces to wrap at.
  const bool overflows = !row.label.contains(' ') &&
                         view_->fontMetrics().horizontalAdvance(row.label) >= column - left - 8;
  const int label_width = row.text.isEmpty() || overflows ? right - left : column - left - 8;
  const int label_height =
      flow_text(row.label, font, colors().muted, {left, top}, label_width, painter);

  QFont text_font = font;
  text_font.setUnderline(linked && hovered);
  const int x = row.label.isEmpty() ? left : column;
  int y = top + (overflows ? label_height : 0);
  y += flow_text(row.text, text_font,
                 linked && row.tone == Tone::Plain ? colors().accent : color_of_tone(row.tone),
                 {x, y}, right - x, painter);
  // A tensor's whole name is a click away.
  const QString detail =
      row.link.kind == SheetLink::Kind::Tensor
          ? view_->fontMetrics().elidedText(row.detail, Qt::ElideMiddle, right - x - 2)
          : row.detail;
  y += flow_text(detail, font, colors().muted, {x, y}, right - x, painter);
  return std::max(label_height, y - top) + 2 * kRowPadding;
}

void SheetDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                          const QModelIndex& index) const {
  const SheetModel::Line& line = model_.line(index);
  painter->save();
  if (option.state.testFlag(QStyle::State_Selected) && view_->hasFocus()) {
    painter->fillRect(option.rect.adjusted(0, line.row == nullptr ? 4 : 0, 0, 0),
                      colors().selection);
  }
  if (line.row == nullptr) {
    lay_out_heading(*line.section, option.rect, painter);
  } else {
    lay_out_row(line, option.rect, option.state.testFlag(QStyle::State_MouseOver), painter);
  }
  painter->restore();
}

QSize SheetDelegate::sizeHint(const QStyleOptionViewItem& /*option*/,
                              const QModelIndex& index) const {
  const SheetModel::Line& line = model_.line(index);
  const QRect area(0, 0, view_->viewport()->width(), 0);
  return {area.width(), line.row == nullptr ? lay_out_heading(*line.section, area, nullptr)
                                            : lay_out_row(line, area, false, nullptr)};
}

}  // namespace litelens::ui
