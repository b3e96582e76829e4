#pragma once

#include <QColor>
#include <array>

#include "ui/plots/plot.h"

namespace litelens::ui {

// Values as colours: blue below zero and orange above, fading towards zero. A range on one side of
// zero fades towards its nearer end. Make it on the GUI thread, since it reads the theme.
class ColorScale {
 public:
  enum class Use {
    Map,
    Tint,  // Pale enough to put text on.
  };

  explicit ColorScale(Use use);

  void set_range(Interval range);
  Interval range() const { return range_; }

  // NaN and infinity have a colour of their own.
  QRgb color(double value) const;

 private:
  static constexpr int kLevels = 511;

  std::array<QRgb, 2 * kLevels + 1> table_{};
  QRgb not_finite_;
  Interval range_;
  double origin_ = 0;
  double levels_per_unit_ = 0;
};

}  // namespace litelens::ui
