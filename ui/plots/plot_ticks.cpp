#include "ui/plots/plot_ticks.h"

#include <algorithm>
#include <cmath>

#include "ui/plots/brief_text.h"

namespace litelens::ui {
namespace {

using Scale = PlotCanvas::Scale;

QString short_count(double count) {
  if (count >= 1e9) return brief_number(count / 1e9) + 'G';
  if (count >= 1e6) return brief_number(count / 1e6) + 'M';
  if (count >= 1e3) return brief_number(count / 1e3) + 'k';
  return brief_number(count);
}

double round_step(Interval range, int wanted) {
  const double exact = (range.high - range.low) / wanted;
  const double decade = std::pow(10.0, std::floor(std::log10(exact)));
  const double part = exact / decade;
  return decade * (part <= 1.2 ? 1 : part <= 2.6 ? 2 : part <= 6.5 ? 5 : 10);
}

template <typename Label>
QMap<double, QString> even_ticks(Interval range, double step, Label label) {
  QMap<double, QString> ticks;
  const double first = std::ceil(range.low / step);
  for (int i = 0; i < 64 && (first + i) * step <= range.high; ++i) {
    const double value = (first + i) * step;
    ticks[value] = label(value);
  }
  return ticks;
}

QMap<double, QString> decade_ticks(Interval range, int wanted, Scale scale, double linear_below) {
  const auto place = [&](double value) { return scaled_value(value, scale, linear_below); };
  const int stride =
      std::max(1, static_cast<int>(std::ceil((place(range.high) - place(range.low)) / wanted)));
  const bool with_sign = scale == Scale::SignedLog;
  const double largest = std::max(-range.low, range.high);
  const double least = with_sign ? linear_below * std::pow(10.0, stride - 0.5) : range.low;
  QMap<double, QString> ticks;
  if (with_sign) ticks[0] = "0";
  for (auto power = static_cast<int>(std::ceil(std::log10(least))); power <= std::log10(largest);
       power += stride) {
    for (const double sign : {1.0, -1.0}) {
      const double value = sign * std::pow(10.0, power);
      if (value < range.low || value > range.high) continue;
      ticks[place(value)] = scale == Scale::LogCounts ? short_count(value)
                            : power > 4               ? QString("%1e%2").arg(sign).arg(power)
                                                      : brief_number(value);
    }
  }
  return ticks;
}

}  // namespace

double scaled_value(double value, Scale scale, double linear_below) {
  switch (scale) {
    case Scale::Log:
    case Scale::LogCounts:
      return std::log10(std::max(value, 1e-300));
    case Scale::SignedLog:
      return std::copysign(std::log10(std::abs(value) + linear_below) - std::log10(linear_below),
                           value);
    default:
      return value;
  }
}

QMap<double, QString> axis_ticks(Interval range, int wanted, Scale scale, double linear_below) {
  if (scale != Scale::Linear && scale != Scale::Counts) {
    return decade_ticks(range, wanted + 1, scale, linear_below);
  }
  const double step = round_step(range, wanted);
  if (scale == Scale::Counts) return even_ticks(range, std::max(step, 1.0), short_count);
  return even_ticks(range, step, [step](double value) { return number_at_step(value, step); });
}

QMap<double, QString> whole_ticks(Interval range, int wanted) {
  return even_ticks(range, std::max(round_step(range, wanted), 1.0),
                    [](double value) { return brief_number(value); });
}

}  // namespace litelens::ui
