#pragma once

#include "ui/document/document.h"
#include "ui/theme/elided_label.h"

class QAction;

// The small pieces of the strips above and below the panels.
namespace litelens::ui {

// Widgets side by side, which a wrapping strip keeps together.
QWidget* control_group(const QList<QWidget*>& widgets, int spacing = 5);

// A line of widgets under a panel's content.
QWidget* status_strip(const QList<QWidget*>& widgets);

// A button for each action, labelled with its icon or else its icon text.
QWidget* action_buttons(const QList<QAction*>& actions);

// Gives an action the short label and the tooltip for its button.
QAction* with_button_text(QAction* action, const QString& label, const QString& tooltip);

// Keeps a checkable action's state between sessions.
void remember_checked(QAction* action, const QString& key, bool at_first);

// "Real" and "Stored". They belong to the document, so that values and histogram agree.
QList<QAction*> reading_actions(Document& document);
QAction* stored_reading_action(Document& document);

// "T12 conv/weights"
QString tensor_title(const Subgraph& graph, int tensor);

}  // namespace litelens::ui
