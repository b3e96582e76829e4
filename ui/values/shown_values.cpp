#include "ui/values/shown_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "ui/plots/brief_text.h"
#include "ui/theme/text.h"

namespace litelens::ui {

bool ShownValues::is_fractional() const {
  return is_float(values.type()) || (reading == Reading::Real && values.is_quantized());
}

std::string ShownValues::brief_text(std::int64_t index) const {
  if (values.type() == Type::String) return printable(values.string_at(index).substr(0, 200));
  if (!is_fractional()) return values.text(index, reading);
  return brief_number(at(index), 5).toStdString();
}

std::string ShownValues::copied_text(std::int64_t index) const {
  const std::string text = values.text(index, reading);
  return values.type() == Type::String || is_complex(values.type()) ? spreadsheet_cell(text) : text;
}

QString ShownValues::explanation(std::int64_t index) const {
  if (values.type() == Type::String) {
    const std::string_view text = values.string_at(index);
    return "“" + qtext(text.substr(0, 2000)) + "”  " + qtext(counted(text.size(), "byte"));
  }
  const std::string real = values.text(index, Reading::Real);
  if (lacks_scales) return QObject::tr("%1 as stored; its scale is unusable").arg(qtext(real));
  if (!values.is_quantized()) return qtext(real);
  const Affine affine = values.affine_at(index);
  std::string stored = values.text(index, Reading::Stored);
  if (affine.zero_point != 0) {
    stored = fmt::format("({} {} {})", stored, affine.zero_point < 0 ? "+" : "−",
                         std::abs(affine.zero_point));
  }
  return qtext(fmt::format("{}  =  {} × {}", real, static_cast<float>(affine.scale), stored));
}

int ShownValues::column_characters() const {
  constexpr std::int64_t kMeasured = 512;
  constexpr std::size_t kWidest = 40;
  std::size_t widest = 4;
  for (std::int64_t i = 0; i < std::min(values.size(), kMeasured); ++i) {
    widest = std::max(widest, brief_text(i).size());
  }
  if (values.size() > kMeasured) {
    const int bits = type_bits(values.type());
    const std::size_t needed = bits == 0                   ? 20
                               : is_complex(values.type()) ? 28
                               : is_fractional()           ? 11
                               : bits <= 8                 ? 4
                                                           : bits * 3 / 10 + 2;
    widest = std::max(widest, needed);
  }
  return static_cast<int>(std::min(widest, kWidest));
}

void ShownValues::release_pages() const {
  constexpr std::int64_t kKeptValues = 8'000'000;
  if (!capture && values.size() > kKeptValues) model->release(values.backing(0, values.size()));
}

Interval ShownValues::finite_range(std::int64_t start, std::int64_t count,
                                   const Progress& progress) const {
  constexpr std::int64_t kRun = 16'384;
  constexpr std::int64_t kRuns = 128;
  Interval range{INFINITY, -INFINITY};
  std::vector<double> run;
  const std::int64_t step = std::max(kRun, count / kRuns);
  for (std::int64_t done = 0; done < count; done += step) {
    progress.check();
    run.resize(std::min(kRun, count - done));
    values.read(start + done, run, reading);
    for (const double value : run) {
      if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
    }
  }
  return range.low <= range.high ? range : Interval{};
}

std::int64_t ShownValues::index_of(Extreme extreme, const Progress& progress) const {
  constexpr std::int64_t kPiece = 65'536;
  const double sign = extreme == Extreme::Highest ? 1 : -1;
  double best = -INFINITY;
  std::int64_t found = 0;
  std::vector<double> piece;
  for (std::int64_t start = 0; start < values.size(); start += kPiece) {
    progress.step(start, values.size());
    piece.resize(std::min(kPiece, values.size() - start));
    values.read(start, piece, reading);
    for (std::int64_t i = 0; i < std::ssize(piece); ++i) {
      if (!std::isfinite(piece[i]) || sign * piece[i] <= best) continue;
      best = sign * piece[i];
      found = start + i;
    }
    if (start % (128 * kPiece) == 0) release_pages();
  }
  return found;
}

}  // namespace litelens::ui
