#pragma once

#include <QWidget>
#include <filesystem>
#include <functional>

// Painting and saving that charts, heat maps and tables share.
namespace litelens::ui {

// Fills the widget and says, in plain text, why it is empty and what to do.
void paint_empty_text(QPainter& painter, const QWidget& widget, const QString& text);

// Lines of plain text in a box beside the pointer, kept inside the widget.
void paint_callout(QPainter& painter, const QWidget& widget, QPoint pointer, const QString& text);

// Writes a PNG at twice `size`, or an SVG, by the suffix. Throws Error.
void write_picture(const std::filesystem::path& path, QSize size,
                   const std::function<void(QPaintDevice&)>& paint);

// Asks for a file name, calls `save` with it, and shows any Error that this throws.
void ask_to_save_picture(QWidget* parent, const std::filesystem::path& suggestion,
                         const std::function<void(const std::filesystem::path&)>& save);

}  // namespace litelens::ui
