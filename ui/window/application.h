#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace litelens::ui {

inline constexpr int kLargestWindowSide = 8192;

struct WindowRequest {
  std::vector<std::filesystem::path> models;
  std::string entry;
  std::string theme;  // "system", "light", "dark", or empty for the stored choice.
  std::optional<std::pair<int, int>> size;
  bool keeps_tabs = true;  // Those of earlier windows come back, and its own are stored.

  // With either, the window saves it and ends, and neither reads nor changes the settings.
  std::filesystem::path screenshot;
  std::filesystem::path graph_picture;

  // A line for the terminal.
  void (*note)(const std::string& text) = nullptr;

  // Says why Qt cannot start, and must end the process, which Qt would otherwise abort.
  void (*give_up)(const std::string& why) = nullptr;
};

// Until the window is closed. Throws Error, or Cancelled on a stop.
void run_window(const WindowRequest& request, const std::stop_token& stop);

}  // namespace litelens::ui
