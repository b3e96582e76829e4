#include "ui/values/controls.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QSettings>
#include <QToolButton>

#include "core/base/atomic_file.h"
#include "core/dataset/dataset.h"
#include "core/model/numbering.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {

QWidget* control_group(const QList<QWidget*>& widgets, int spacing) {
  auto* group = new QWidget;
  auto* layout = new QHBoxLayout(group);
  layout->setContentsMargins({});
  layout->setSpacing(spacing);
  for (QWidget* widget : widgets) layout->addWidget(widget);
  return group;
}

QWidget* status_strip(const QList<QWidget*>& widgets) {
  QWidget* strip = control_group(widgets, 10);
  strip->layout()->setContentsMargins(10, 2, 10, 2);
  strip->setAutoFillBackground(true);
  strip->setBackgroundRole(QPalette::AlternateBase);
  return strip;
}

QWidget* action_buttons(const QList<QAction*>& actions) {
  QList<QWidget*> buttons;
  for (QAction* action : actions) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setAccessibleName(action->text().remove('&'));
    button->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    buttons << button;
  }
  return control_group(buttons, 1);
}

QAction* with_button_text(QAction* action, const QString& label, const QString& tooltip) {
  action->setIconText(label);
  action->setToolTip(tooltip);
  return action;
}

void remember_checked(QAction* action, const QString& key, bool at_first) {
  action->setCheckable(true);
  action->setChecked(QSettings().value(key, at_first).toBool());
  QObject::connect(action, &QAction::triggered, action,
                   [key](bool checked) { QSettings().setValue(key, checked); });
}

QList<QAction*> reading_actions(Document& document) {
  const QString name = "reading";
  auto* group = document.findChild<QActionGroup*>(name, Qt::FindDirectChildrenOnly);
  if (group != nullptr) return group->actions();
  group = new QActionGroup(&document);
  group->setObjectName(name);
  with_button_text(group->addAction(QObject::tr("&Real Values")), QObject::tr("Real"),
                   QObject::tr("Dequantized, each value with its own scale and zero point"));
  with_button_text(group->addAction(QObject::tr("St&ored Values")), QObject::tr("Stored"),
                   QObject::tr("The integers as they are stored"));
  for (QAction* action : group->actions()) action->setCheckable(true);
  group->actions().constFirst()->setChecked(true);
  return group->actions();
}

QAction* stored_reading_action(Document& document) { return reading_actions(document).constLast(); }

QString tensor_title(const Subgraph& graph, int tensor) {
  return qtext(tensor_number(tensor) + ' ' + graph.tensors[tensor].name);
}

}  // namespace litelens::ui
