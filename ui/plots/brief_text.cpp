#include "ui/plots/brief_text.h"

#include <algorithm>
#include <cmath>

#include "core/base/text.h"

namespace litelens::ui {

QString brief_number(double value, int digits) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Inf" : "Inf";
  if (std::abs(value) < 1e9 && value == std::trunc(value)) {
    return QString::number(static_cast<qlonglong>(value));
  }
  return QString::number(value, 'g', digits)
      .replace("e+0", "e")
      .replace("e+", "e")
      .replace("e-0", "e-");
}

QString number_at_step(double value, double step) {
  if (!(step > 0) || !std::isfinite(value)) return brief_number(value, 7);
  if (std::abs(value) < step * 1e-6) return "0";
  const double digits = std::ceil(std::log10(std::abs(value) / step)) + 2;
  return brief_number(value, static_cast<int>(std::clamp(digits, 3.0, 15.0)));
}

QString share_text(double share) {
  if (share <= 0) return "0%";
  if (share >= 1) return "100%";
  if (share < 1e-4) return "<0.01%";
  if (share > 0.999) return ">99.9%";
  return QString::number(share * 100, 'f', share < 0.01 ? 2 : 1) + '%';
}

QString count_text(std::uint64_t count) { return QString::fromStdString(with_commas(count)); }

}  // namespace litelens::ui
