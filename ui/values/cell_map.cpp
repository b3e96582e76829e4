#include "ui/values/cell_map.h"

#include <algorithm>
#include <cmath>

#include "core/base/checked.h"

namespace litelens::ui {

std::int64_t CellMap::index_of(Cell cell) const {
  const std::int64_t row = cell.row % (down.cells + down.gap);
  const std::int64_t column = cell.column % (across.cells + across.gap);
  const std::int64_t tile =
      cell.row / (down.cells + down.gap) * across.tiles + cell.column / (across.cells + across.gap);
  if (row >= down.cells || column >= across.cells || tile >= tile_count) return -1;
  return origin + tile / inner * outer_stride + tile % inner + row * down.cell_stride +
         column * across.cell_stride;
}

CellMap slice_map(const Slice& slice) {
  return {.down = {slice.rows(), slice.stride(slice.row_axis())},
          .across = {slice.columns(), slice.stride(slice.column_axis())},
          .origin = slice.index_of({})};
}

bool has_tiles(const Shape& shape) { return shape.size() == 4 && shape[1] * shape[2] > 1; }

CellMap tile_map(const Shape& shape, double aspect) {
  const std::int64_t height = shape[1];
  const std::int64_t width = shape[2];
  const std::int64_t channels = shape[3];
  const std::int64_t gap = std::max<std::int64_t>(1, std::min(height, width) / 12);
  CellMap map{.down = {height, width * channels, 1, gap},
              .across = {width, channels, 1, gap},
              .outer_stride = height * width * channels,
              .is_color = channels == 3};
  map.inner = map.is_color ? 1 : channels;
  map.tile_count = shape[0] * map.inner;
  if (shape[0] > 1 && map.inner > 1) {
    // A row for each filter, and a column for each of its input channels.
    map.across.tiles = channels;
  } else {
    const double ideal = std::sqrt(static_cast<double>(map.tile_count * (height + gap)) * aspect /
                                   static_cast<double>(width + gap));
    const auto lines =
        ceil_div(map.tile_count, std::clamp<std::int64_t>(std::llround(ideal), 1, map.tile_count));
    map.across.tiles = ceil_div(map.tile_count, lines);
  }
  map.down.tiles = ceil_div(map.tile_count, map.across.tiles);
  return map;
}

}  // namespace litelens::ui
