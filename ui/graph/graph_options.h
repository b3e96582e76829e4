#pragma once

namespace litelens::ui {

// What the boxes show and which way they flow. A change needs a new layout.
struct DrawingOptions {
  bool attributes = false;
  bool weights = true;
  bool names = false;
  bool horizontal = false;
  bool numbers = true;
  bool operator==(const DrawingOptions&) const = default;
};

// The same for every tab, and remembered.
struct GraphOptions {
  DrawingOptions drawing;
  bool overview = true;
  bool badges = true;
  bool wheel_zooms = false;

  static GraphOptions load();
  void save() const;
};

}  // namespace litelens::ui
