#pragma once

#include <QString>
#include <filesystem>
#include <optional>

class QWidget;

namespace litelens::ui {

// Plain text in a message box, which does not block the caller.
void show_error(QWidget* parent, const QString& title, const QString& message);
void show_report(QWidget* parent, const QString& title, const QString& message);

// In the home folder if its own cannot be written to, like that of the installed sample.
std::filesystem::path writable_suggestion(const std::filesystem::path& path);

// `filters` as in "NumPy (*.npy);;CSV (*.csv)". A name typed without a suffix gets the chosen
// filter's.
std::optional<std::filesystem::path> ask_save_path(QWidget* parent, const QString& title,
                                                   const std::filesystem::path& suggestion,
                                                   const QString& filters);

std::optional<std::filesystem::path> ask_open_path(QWidget* parent, const QString& title,
                                                   const std::filesystem::path& folder,
                                                   const QString& filters);

std::optional<std::filesystem::path> ask_folder(QWidget* parent, const QString& title,
                                                const std::filesystem::path& folder);

}  // namespace litelens::ui
