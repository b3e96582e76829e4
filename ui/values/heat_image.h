#pragma once

#include <QImage>

#include "ui/values/cell_map.h"
#include "ui/values/color_scale.h"
#include "ui/values/shown_values.h"

namespace litelens::ui {

// A block of a map's cells, with `step` of them in each direction to a pixel.
struct HeatRegion {
  Cell start;
  Cell size;
  Cell step{1, 1};

  bool covers(const HeatRegion& other) const;
};

struct HeatImage {
  HeatRegion region;
  QImage pixels;  // Clear in the gaps between tiles.
  Interval range;
};

// Reads every value of the region. A pixel of several cells shows the one farthest from zero, so
// that an outlier or a NaN is seen at any zoom. Without a `range`, the colours span the region's.
HeatImage render_heat_image(const ShownValues& shown, const CellMap& map, const HeatRegion& region,
                            ColorScale scale, std::optional<Interval> range,
                            const Progress& progress);

}  // namespace litelens::ui
