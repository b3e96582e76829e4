#pragma once

#include <QString>
#include <filesystem>
#include <string_view>

class QLabel;
class QWidget;

// Qt takes any text that looks like HTML for HTML. These keep text from a model as text.
namespace litelens::ui {

// printable() and printable_lines(), as a QString.
QString qtext(std::string_view text);
QString qlines(std::string_view text);

// Never rich text. `role` is as in theme.h.
QLabel* plain_label(const QString& text, QWidget* parent = nullptr, const char* role = nullptr);

// For setToolTip() and Qt::ToolTipRole: shown literally, with its line breaks, and wrapped.
QString plain_tooltip(const QString& text);

// For a menu item or a tab, where "&" would mark a shortcut.
QString without_mnemonics(QString text);

// Such as "0.00392157" or "1.5e-08", in any locale.
QString number_text(double value, int digits = 6);

std::filesystem::path to_path(const QString& path);
QString from_path(const std::filesystem::path& path);

}  // namespace litelens::ui
