#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/dataset/dataset.h"

namespace litelens {

// A prepared sample, as the model will get it.
struct SamplePreview {
  std::string name;
  std::string summary;  // "1×224×224×3 float32, from -1 to 0.992, mean -0.21"

  // Where the shape is an image's: RGB rows, stretched from the values' own range. Channels keep
  // the model's order, so BGR shows with red and blue swapped.
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb;

  // Otherwise: the real values in order, at most 1,024; longer runs keep their lows and highs.
  std::vector<float> curve;
};

SamplePreview preview_sample(const Dataset& dataset, std::size_t sample, std::size_t input);

}  // namespace litelens
