#pragma once

#include <optional>
#include <span>

#include "core/predict/detections.h"

namespace litelens {

// How an output gives each pixel a class.
struct MaskLayout {
  PictureSize size;
  std::int64_t channels = 1;
  bool channels_first = false;
};

// For a shape that is a picture in the input's proportions, and at least an eighth of its size.
std::optional<MaskLayout> mask_layout(const Shape& shape, PictureSize input);

// The best of several channels. A single one holds the class itself, or the probability of class 1.
ClassMask read_mask(const MaskLayout& layout, std::span<const float> values);

// Each class's share of the pixels.
std::vector<float> class_shares(const ClassMask& mask);

}  // namespace litelens
