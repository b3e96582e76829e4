#include "ui/values/color_scale.h"

#include <algorithm>
#include <cmath>

#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

struct Ramp {
  QRgb middle;
  QRgb end;
};

// By side of zero. They grow darker on a light theme and lighter on a dark one.
constexpr std::array<Ramp, 2> kLightRamps{{{0x4f93d9, 0x0f2f7a}, {0xf08c3a, 0x8c1c13}}};
constexpr std::array<Ramp, 2> kDarkRamps{{{0x2f74d0, 0xb5e2ff}, {0xd4691e, 0xffe9a8}}};

}  // namespace

ColorScale::ColorScale(Use use) {
  const QColor magenta(0xe619c8);
  not_finite_ = blend_colors(colors().surface, magenta, use == Use::Map ? 1 : 0.3).rgb();
  const QColor zero = use == Use::Map ? colors().grid : colors().surface;
  for (int level = -kLevels; level <= kLevels; ++level) {
    const Ramp& ramp = (colors().dark ? kDarkRamps : kLightRamps)[level < 0 ? 0 : 1];
    // Most weights are small beside the largest, and a straight ramp would leave them blank.
    const double strength = std::pow(std::abs(level) / double{kLevels}, 0.7);
    QColor color = blend_colors(zero, ramp.middle, strength * 0.62);
    if (use == Use::Map) {
      color = strength < 0.5 ? blend_colors(zero, ramp.middle, strength * 2)
                             : blend_colors(ramp.middle, ramp.end, strength * 2 - 1);
    }
    table_[level + kLevels] = color.rgb();
  }
}

void ColorScale::set_range(Interval range) {
  range_ = range;
  origin_ = range.low < range.high ? std::clamp(0.0, range.low, range.high) : 0;
  const double reach = std::max(std::abs(range.high - origin_), std::abs(origin_ - range.low));
  levels_per_unit_ = reach > 1e-300 ? kLevels / reach : 0;
}

QRgb ColorScale::color(double value) const {
  if (!std::isfinite(value)) return not_finite_;
  const double level =
      std::clamp((value - origin_) * levels_per_unit_, -double{kLevels}, double{kLevels});
  return table_[std::lround(level) + kLevels];
}

}  // namespace litelens::ui
