#include "ui/theme/elided_label.h"

#include <QEvent>
#include <QPainter>

#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {

ElidedLabel::ElidedLabel(int preferred_width, const char* role, QWidget* parent)
    : QLabel(parent), preferred_width_(preferred_width) {
  setTextFormat(Qt::PlainText);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  if (role != nullptr) set_role(this, role);
}

bool ElidedLabel::event(QEvent* event) {
  if (event->type() == QEvent::ToolTip) setToolTip(plain_tooltip(text()));
  return QLabel::event(event);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
  const QRect room = contentsRect();
  QPainter(this).drawText(room, Qt::AlignVCenter | Qt::TextSingleLine,
                          fontMetrics().elidedText(text(), elision_, room.width()));
}

QLabel* name_label(const QString& text, QWidget* parent, const char* role) {
  auto* label = new ElidedLabel(100, role, parent);
  label->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  label->set_elision(Qt::ElideMiddle);
  label->setText(text);
  return label;
}

QLabel* headline_label(QWidget* parent) {
  QLabel* label = plain_label({}, parent);
  label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  label->setWordWrap(true);
  return label;
}

}  // namespace litelens::ui
