#include "ui/theme/empty_state.h"

#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

#include "ui/theme/text.h"

namespace litelens::ui {

EmptyState::EmptyState(const QString& title, const QString& hint, QWidget* parent)
    : QWidget(parent),
      title_(plain_label({}, this, "heading")),
      hint_(plain_label({}, this, "muted")),
      button_(new QPushButton(this)) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(28, 8, 28, 8);
  layout->setSpacing(5);
  layout->addStretch();
  for (QLabel* label : {title_, hint_}) {
    label->setAlignment(Qt::AlignCenter);
    label->setWordWrap(true);
    layout->addWidget(label);
  }
  layout->addSpacing(5);
  layout->addWidget(button_, 0, Qt::AlignHCenter);
  layout->addStretch();
  // A long message must not push the dock wider or taller.
  layout->setSizeConstraint(QLayout::SetNoConstraint);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  connect(button_, &QPushButton::clicked, this, &EmptyState::clicked);
  set_text(title, hint);
}

void EmptyState::set_text(const QString& title, const QString& hint, const QString& button) {
  title_->setText(title);
  // A label breaks only between words, and a call in code can be wider than its panel.
  hint_->setText(QString(hint).replace("(\"", QString("(") + QChar(0x200b) + '"'));
  button_->setText(button);
  if (button.isEmpty() && button_->hasFocus()) setFocus();
  button_->setHidden(button.isEmpty());
  // Without a button it takes the focus itself, so that the focus is seen and the message is read.
  setFocusPolicy(button.isEmpty() ? Qt::TabFocus : Qt::NoFocus);
  if (hasFocus() && !button.isEmpty()) button_->setFocus();
  setAccessibleName(title.isEmpty() ? tr("Nothing to show yet") : title);
  setAccessibleDescription(hint);
}

}  // namespace litelens::ui
