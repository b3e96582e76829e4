#include "ui/values/heat_image.h"

#include <algorithm>
#include <cmath>

#include "core/base/checked.h"

namespace litelens::ui {
namespace {

constexpr std::int64_t kHeatRun = 16'384;
constexpr std::int64_t kRunsBetweenReleases = 128;

class PixelPool {
 public:
  explicit PixelPool(QSize size)
      : width_(size.width()), values_(width_ * size.height()), filled_(values_.size()) {}

  void add(std::int64_t row, std::int64_t column, std::span<const double> values) {
    const auto at = static_cast<std::size_t>(row * width_ + column);
    double kept = values_[at];
    Interval range = range_;
    for (const double value : values) {
      if (!std::isfinite(value)) {
        kept = NAN;
        continue;
      }
      range = {std::min(range.low, value), std::max(range.high, value)};
      if (std::abs(value) > std::abs(kept)) kept = value;
    }
    range_ = range;
    values_[at] = kept;
    filled_[at] = 1;
  }

  Interval range() const { return range_.low <= range_.high ? range_ : Interval{}; }

  void paint(QImage& image, const ColorScale& scale) const {
    auto* pixels = reinterpret_cast<QRgb*>(image.bits());
    for (std::size_t at = 0; at < values_.size(); ++at) {
      pixels[at] = filled_[at] != 0 ? scale.color(values_[at]) : 0;
    }
  }

 private:
  std::int64_t width_;
  std::vector<double> values_;
  std::vector<std::uint8_t> filled_;
  Interval range_{INFINITY, -INFINITY};
};

// For a slice with the tensor's last axis as its columns, or else as its rows.
void pool_runs(const ShownValues& shown, const CellMap& map, const HeatRegion& region,
               bool along_rows, PixelPool& pool, const Progress& progress) {
  const auto turned = [along_rows](Cell c) { return along_rows ? c : Cell{c.column, c.row}; };
  const Cell start = turned(region.start);
  const Cell size = turned(region.size);
  const Cell step = turned(region.step);
  std::vector<double> run;
  std::int64_t runs = 0;
  for (std::int64_t line = 0; line < size.row; ++line) {
    for (std::int64_t done = 0; done < size.column; done += kHeatRun) {
      progress.step(line * size.column + done, size.row * size.column);
      run.resize(std::min(kHeatRun, size.column - done));
      const std::int64_t index = map.index_of(turned({start.row + line, start.column + done}));
      shown.values.read(index, run, shown.reading);
      for (std::int64_t at = 0; at < std::ssize(run);) {
        const Cell pixel = turned({line / step.row, (done + at) / step.column});
        const auto count = std::min(step.column - (done + at) % step.column, std::ssize(run) - at);
        pool.add(pixel.row, pixel.column, std::span(run).subspan(at, count));
        at += count;
      }
      if (++runs % kRunsBetweenReleases == 0) shown.release_pages();
    }
  }
}

void pool_cells(const ShownValues& shown, const CellMap& map, const HeatRegion& region,
                PixelPool& pool, const Progress& progress) {
  for (std::int64_t row = 0; row < region.size.row; ++row) {
    for (std::int64_t column = 0; column < region.size.column; ++column) {
      if (column % kHeatRun == 0) progress.step(row, region.size.row);
      const std::int64_t index =
          map.index_of({region.start.row + row, region.start.column + column});
      if (index < 0) continue;
      const double value = shown.at(index);
      pool.add(row / region.step.row, column / region.step.column, {&value, 1});
    }
    if ((row + 1) % kRunsBetweenReleases == 0) shown.release_pages();
  }
}

// Each tile is stretched to its own range, since filters differ widely in size.
void paint_colors(const ShownValues& shown, const CellMap& map, HeatImage& image,
                  const Progress& progress) {
  std::vector<Interval> ranges(map.across.tiles);
  std::vector<std::int64_t> measured(ranges.size(), -1);
  const auto range_of = [&](std::int64_t tile) {
    const std::int64_t slot = tile % map.across.tiles;
    if (std::exchange(measured[slot], tile) != tile) {
      ranges[slot] = shown.finite_range(tile * map.outer_stride, map.outer_stride, progress);
    }
    return ranges[slot];
  };
  const HeatRegion& region = image.region;
  for (int y = 0; y < image.pixels.height(); ++y) {
    progress.step(y, image.pixels.height());
    auto* pixels = reinterpret_cast<QRgb*>(image.pixels.scanLine(y));
    for (int x = 0; x < image.pixels.width(); ++x) {
      const std::int64_t index = map.index_of(
          {region.start.row + y * region.step.row, region.start.column + x * region.step.column});
      pixels[x] = 0;
      if (index < 0) continue;
      const Interval range = range_of(index / map.outer_stride);
      const auto level = [&](int channel) {
        const double share = (shown.at(index + channel) - range.low) / (range.high - range.low);
        return std::isfinite(share) ? qRound(std::clamp(share, 0.0, 1.0) * 255) : 128;
      };
      pixels[x] = qRgb(level(0), level(1), level(2));
    }
  }
}

}  // namespace

bool HeatRegion::covers(const HeatRegion& other) const {
  return step == other.step && start.row <= other.start.row && start.column <= other.start.column &&
         start.row + size.row >= other.start.row + other.size.row &&
         start.column + size.column >= other.start.column + other.size.column;
}

HeatImage render_heat_image(const ShownValues& shown, const CellMap& map, const HeatRegion& region,
                            ColorScale scale, std::optional<Interval> range,
                            const Progress& progress) {
  const QSize size(static_cast<int>(ceil_div(region.size.column, region.step.column)),
                   static_cast<int>(ceil_div(region.size.row, region.step.row)));
  HeatImage image{region, QImage(size, QImage::Format_ARGB32_Premultiplied)};
  if (image.pixels.isNull()) throw std::bad_alloc();
  if (map.is_color) {
    paint_colors(shown, map, image, progress);
    return image;
  }
  PixelPool pool(size);
  const bool along_rows = map.across.cell_stride == 1 && map.across.cells > 1;
  if (map.tile_count == 1 && (along_rows || map.down.cell_stride == 1)) {
    pool_runs(shown, map, region, along_rows, pool, progress);
  } else {
    pool_cells(shown, map, region, pool, progress);
  }
  image.range = range.value_or(pool.range());
  scale.set_range(image.range);
  pool.paint(image.pixels, scale);
  return image;
}

}  // namespace litelens::ui
