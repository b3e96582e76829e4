#pragma once

#include <QLabel>

#include "ui/document/document.h"

class QAction;

// The small pieces of the strips above and below the panels.
namespace litelens::ui {

// One line of plain text that gives way when there is no room, with all of it in the tooltip.
class ElidedLabel : public QLabel {
 public:
  ElidedLabel(int preferred_width, const char* role, QWidget* parent = nullptr);

  QSize sizeHint() const override { return {preferred_width_, fontMetrics().height() + 8}; }
  QSize minimumSizeHint() const override { return {20, fontMetrics().height()}; }

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  int preferred_width_;
};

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

// "#12 conv/weights"
QString tensor_title(const Subgraph& graph, int tensor);

}  // namespace litelens::ui
