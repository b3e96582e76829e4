#include "ui/window/panel_strip.h"

#include <QHBoxLayout>
#include <QToolButton>

#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

QString strip_button_name(PanelId id) { return QString("show_") + panel_kind(id).key; }

}  // namespace

PanelStrip::PanelStrip(PanelPlace place, QWidget* parent) : QWidget(parent) {
  set_role(this, "strip");
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(4, 2, 4, 1);
  row->setSpacing(2);
  for (const PanelKind& kind : panel_kinds()) {
    if (kind.place != place) continue;
    auto* button = new QToolButton(this);
    button->setObjectName(strip_button_name(kind.id));
    button->setText(panel_title(kind.id, 0));
    button->setToolTip(QKeySequence(kind.shortcut).toString(QKeySequence::NativeText));
    button->setFocusPolicy(Qt::TabFocus);
    connect(button, &QToolButton::clicked, this, [this, id = kind.id] { emit chosen(id); });
    row->addWidget(button);
  }
  row->addStretch();
}

void PanelStrip::set_count(PanelId id, int count) {
  findChild<QToolButton*>(strip_button_name(id))->setText(panel_title(id, count));
}

}  // namespace litelens::ui
