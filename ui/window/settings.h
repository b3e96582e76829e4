#pragma once

#include <QList>
#include <filesystem>
#include <string>

#include "ui/theme/theme.h"

namespace litelens::ui {

// A model's file, and its name inside if that is a container.
struct ModelAddress {
  std::filesystem::path path;
  std::string entry;

  bool operator==(const ModelAddress&) const = default;
};

// Raise it when a stored key changes its meaning, and convert the older form in open_settings().
inline constexpr int kSettingsFormat = 1;

// Call it before anything reads QSettings. Settings in a later format are left as they are, for
// the release that wrote them; this one then keeps its own beside them.
void open_settings();

// Forgets everything but the recent files.
void reset_settings();

ThemeMode stored_theme();
void store_theme(ThemeMode mode);

// The latest first.
QList<ModelAddress> recent_models();
void add_recent_model(const ModelAddress& model);
void remove_recent_model(const ModelAddress& model);
void clear_recent_models();

}  // namespace litelens::ui
