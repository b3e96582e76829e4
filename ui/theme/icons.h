#pragma once

#include <QIcon>

namespace litelens::ui {

// resources/icons/<name>.svg, drawn at any scale in the current theme's text colour, or in `color`.
QIcon icon(const QString& name, const QColor& color = {});

QIcon application_icon();

}  // namespace litelens::ui
