#include "core/dataset/warnings.h"

#include <fmt/format.h>

#include <algorithm>

namespace litelens {

std::string normalization_warning(const ImageOptions& image) {
  const auto is_small = [](float deviation) { return deviation < 1; };
  if (image.range != PixelRange::Custom || !std::ranges::all_of(image.custom.deviation, is_small)) {
    return "";
  }
  return "the mean and std apply to pixels of 0..255; multiply figures that are meant for 0..1 by "
         "255";
}

InputRange::InputRange(const InputSpec& input) {
  const ValueRange held = input.affine().range(input.type);
  const ValueRange tolerated = input.affine().range(input.type, 2);
  min = held.min;
  max = held.max;
  lowest_tolerated = tolerated.min;
  highest_tolerated = tolerated.max;
}

std::string clipping_warning(const InputSpec& input, double share, std::string_view values,
                             std::string_view advice) {
  if (share <= 0.05) return "";
  const InputRange range(input);
  return fmt::format("{:.0f}% of {} are clipped, since {} holds only {:.4g} to {:.4g}. {}",
                     share * 100, values, input_label(input), range.min, range.max, advice);
}

}  // namespace litelens
