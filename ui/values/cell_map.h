#pragma once

#include "ui/values/slice.h"

namespace litelens::ui {

// Which value each cell of a picture shows: one slice, or many small ones as tiles with gaps.
struct CellMap {
  // One direction of the picture: `tiles` runs of `cells` cells.
  struct Direction {
    std::int64_t cells = 1;
    std::int64_t cell_stride = 0;
    std::int64_t tiles = 1;
    std::int64_t gap = 0;

    std::int64_t size() const { return tiles * (cells + gap) - gap; }
    bool operator==(const Direction&) const = default;
  };

  Direction down;
  Direction across;
  std::int64_t origin = 0;

  // Tiles are numbered in reading order. Tile t starts at (t / inner) × outer_stride + t % inner.
  std::int64_t tile_count = 1;
  std::int64_t inner = 1;
  std::int64_t outer_stride = 0;

  bool is_color = false;  // A cell shows three values in a row as red, green and blue.

  // The row-major index of a cell's value; negative in a gap.
  std::int64_t index_of(Cell cell) const;

  bool operator==(const CellMap&) const = default;
};

CellMap slice_map(const Slice& slice);

// Whether a tensor is a stack of small pictures: filters or feature maps, as N×H×W×C.
bool has_tiles(const Shape& shape);

// A tile for each N and C, or a colour tile for each N where C is 3. `aspect` is the width over
// the height of the room for them.
CellMap tile_map(const Shape& shape, double aspect);

}  // namespace litelens::ui
