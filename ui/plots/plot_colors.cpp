#include "ui/plots/plot_colors.h"

#include <array>

namespace litelens::ui {

QColor series_color(int n, const QPalette& palette) {
  // Blue and orange come first because every common colour blindness tells them apart.
  static constexpr std::array<QRgb, 6> kOnLight{0x2f6fd0, 0xe07b1a, 0x1f9d72,
                                                0xc8458c, 0x7c5cd6, 0x8a7a1c};
  static constexpr std::array<QRgb, 6> kOnDark{0x62a0f5, 0xf5a04c, 0x45c79a,
                                               0xec7cb6, 0xa88ff5, 0xc9b84e};
  const auto& colors = has_dark_base(palette) ? kOnDark : kOnLight;
  return QColor::fromRgb(colors[static_cast<std::size_t>(n) % colors.size()]);
}

bool has_dark_base(const QPalette& palette) {
  return palette.color(QPalette::Base).lightness() < 128;
}

QColor blend_colors(const QColor& from, const QColor& to, double share) {
  const auto part = [share](int a, int b) { return qRound(a + (b - a) * share); };
  return {part(from.red(), to.red()), part(from.green(), to.green()), part(from.blue(), to.blue())};
}

QColor ink_color(const QPalette& palette, double strength) {
  return blend_colors(palette.color(QPalette::Base), palette.color(QPalette::Text), strength);
}

}  // namespace litelens::ui
