#pragma once

#include <optional>
#include <span>

#include "core/formats/metadata/metadata.h"
#include "core/predict/answer.h"

namespace litelens {

// Which of a detector's outputs hold what, by position.
struct DetectorOutputs {
  std::size_t boxes = 0;
  std::size_t classes = 0;
  std::size_t scores = 0;
  std::optional<std::size_t> count;
  PortMetadata::Box layout;

  bool has(std::size_t output) const {
    return output == boxes || output == classes || output == scores || output == count;
  }
};

// For a graph that ends in TFLite_Detection_PostProcess, or whose metadata describes its boxes.
std::optional<DetectorOutputs> find_detector(const Subgraph& graph, const SubgraphMetadata& ports);

struct PictureSize {
  std::int64_t width = 0;
  std::int64_t height = 0;
};

// The best `most`, from the real values of each output. None if their sizes do not agree.
std::vector<DetectedBox> read_boxes(const DetectorOutputs& detector,
                                    std::span<const std::vector<float>> outputs, PictureSize input,
                                    std::size_t most);

}  // namespace litelens
