#include "ui/plots/plot_colors.h"

#include "ui/theme/theme.h"

namespace litelens::ui {

QColor series_color(int n) {
  return colors().series[static_cast<std::size_t>(n) % colors().series.size()];
}

QColor blend_colors(const QColor& from, const QColor& to, double share) {
  const auto part = [share](int a, int b) { return qRound(a + (b - a) * share); };
  return {part(from.red(), to.red()), part(from.green(), to.green()), part(from.blue(), to.blue())};
}

}  // namespace litelens::ui
