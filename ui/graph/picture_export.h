#pragma once

#include <filesystem>

#include "ui/graph/legend.h"
#include "ui/graph/marks.h"
#include "ui/graph/scene.h"

namespace litelens::ui {

// All that a picture of the whole graph needs, so that a worker thread can write it.
struct GraphPicture {
  ScenePtr scene;
  Marks marks;
  GraphStyle style;
  Legend legend;
};

// Writes PNG or SVG, by the file's suffix. Returns the scale: a PNG has twice the screen's
// resolution, or as much as fits into the largest image that other programs still open.
double write_picture(const GraphPicture& picture, const std::filesystem::path& file,
                     const Progress& progress = {});

}  // namespace litelens::ui
