#pragma once

#include <QColor>
#include <QFont>
#include <array>
#include <string_view>

#include "core/model/operator_table.h"

namespace litelens::ui {

// Sizes at 100%.
inline constexpr double kHeaderHeight = 22;
inline constexpr double kRowHeight = 14;
inline constexpr double kRowsPadding = 3;
inline constexpr double kTextInset = 8;
inline constexpr double kRowSpacing = 5;  // Between a row's name and its value.
inline constexpr double kChevronWidth = 14;
inline constexpr double kLabelHeight = 12;
inline constexpr double kCornerRadius = 5;

// A copy of the theme as the graph uses it, which a worker thread may keep.
struct GraphStyle {
  bool dark = false;
  QColor canvas;
  QColor body;  // Behind a node's rows.
  QColor outline;
  QColor wire;
  QColor text;
  QColor muted;
  QColor accent;
  QColor terminal;  // Inputs and outputs.
  QColor scope;
  QColor neutral;  // A node that the colouring says nothing about.
  QColor warning;
  QColor error;
  QFont title_font;
  QFont row_font;

  static GraphStyle current();

  QColor category_color(Category category) const;
};

// Black or white, whichever reads better on `fill`.
QColor text_color_on(QRgb fill);

QRgb blend(QRgb from, QRgb to, double share);

// Measures text by table, which is quick and safe on any thread. The fonts have no kerning.
class TextRuler {
 public:
  explicit TextRuler(const QFont& font);
  double width(std::string_view text) const;

 private:
  std::array<float, 128> ascii_{};
  float times_;
  float other_;
};

}  // namespace litelens::ui
