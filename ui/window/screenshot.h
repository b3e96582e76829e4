#pragma once

#include <filesystem>

class QWidget;

namespace litelens::ui {

// Saves a window that has been painted, as a PNG.
void save_screenshot(QWidget& window, const std::filesystem::path& path);

}  // namespace litelens::ui
