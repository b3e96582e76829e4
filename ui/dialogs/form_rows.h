#pragma once

#include <QHBoxLayout>
#include <QWidget>
#include <initializer_list>

namespace litelens::ui {

// Controls side by side, as one widget. `wide` takes the spare room.
inline QWidget* form_row(QWidget* parent, std::initializer_list<QWidget*> controls,
                         const QWidget* wide = nullptr) {
  auto* row = new QWidget(parent);
  auto* layout = new QHBoxLayout(row);
  layout->setContentsMargins({});
  layout->setSpacing(8);
  for (QWidget* control : controls) layout->addWidget(control, control == wide ? 1 : 0);
  return row;
}

}  // namespace litelens::ui
