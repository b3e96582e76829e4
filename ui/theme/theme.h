#pragma once

#include <QColor>
#include <QFont>
#include <QObject>
#include <array>

// The look of the window. Besides the palette, the style sheet answers to one property, "role":
// "heading", "title", "muted", "error", "warning" and "success" on a QLabel, "primary" on a
// QPushButton, and "bar" on the strip of controls above a panel's content.
namespace litelens::ui {

struct Colors {
  bool dark = false;
  QColor window;   // Bars and frames.
  QColor surface;  // Panels, tables and plots.
  QColor canvas;   // Behind the graph.
  QColor raised;   // Hovered rows, headers, cards.
  QColor border;
  QColor grid;  // Fainter than a border.
  QColor text;
  QColor muted;
  QColor accent;
  QColor on_accent;
  QColor selection;  // Behind a selected row, whose text keeps its colour.
  QColor error;
  QColor warning;
  QColor success;
  std::array<QColor, 8> series;  // For plots; the first is the accent.
};

enum class ThemeMode { System, Light, Dark };

class Theme : public QObject {
  Q_OBJECT
 public:
  static Theme& instance();

  // Styles the whole application.
  void apply(ThemeMode mode);
  ThemeMode mode() const { return mode_; }

  // Takes effect while the mode is System.
  void set_system_dark(bool dark);

 signals:
  void changed();

 private:
  Theme() = default;
  void restyle();

  ThemeMode mode_ = ThemeMode::System;
  bool system_dark_ = false;
  bool applied_ = false;
};

// Read them when painting, or again on Theme::changed.
const Colors& colors();

QFont mono_font();

void set_role(QWidget* widget, const char* role);

}  // namespace litelens::ui
