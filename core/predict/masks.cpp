#include "core/predict/masks.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace litelens {
namespace {

constexpr std::int64_t kMostMaskClasses = 256;

bool covers_input(PictureSize size, PictureSize input) {
  if (size.width < 8 || size.height < 8 || input.width == 0 || input.height == 0) return false;
  const double across = static_cast<double>(size.width) / static_cast<double>(input.width);
  const double down = static_cast<double>(size.height) / static_cast<double>(input.height);
  return across >= 0.125 && across <= 2 && std::abs(across / down - 1) < 0.05;
}

}  // namespace

std::optional<MaskLayout> mask_layout(const Shape& shape, PictureSize input) {
  if (shape.size() < 3 || shape.size() > 4 || shape[0] != 1) return std::nullopt;
  const bool flat = shape.size() == 3;
  MaskLayout layout{{shape[2], shape[1]}, flat ? 1 : shape[3]};
  if (!flat && shape[1] < shape[3] && covers_input({shape[3], shape[2]}, input)) {
    layout = {{shape[3], shape[2]}, shape[1], true};
  }
  const bool fits = layout.channels >= 1 && layout.channels <= kMostMaskClasses;
  return fits && covers_input(layout.size, input) ? std::optional(layout) : std::nullopt;
}

ClassMask read_mask(const MaskLayout& layout, std::span<const float> values) {
  ClassMask mask{static_cast<int>(layout.size.width), static_cast<int>(layout.size.height)};
  const std::int64_t pixels = layout.size.width * layout.size.height;
  const std::int64_t step = layout.channels_first ? pixels : 1;
  mask.classes.resize(pixels);
  for (std::int64_t pixel = 0; pixel < pixels; ++pixel) {
    const float* scores = &values[layout.channels_first ? pixel : pixel * layout.channels];
    std::int64_t best = 0;
    if (layout.channels == 1 && *scores > 0) {
      best = std::lround(std::min(*scores, static_cast<float>(kMostMaskClasses - 1)));
    }
    for (std::int64_t channel = 1; channel < layout.channels; ++channel) {
      if (scores[channel * step] > scores[best * step]) best = channel;
    }
    mask.classes[pixel] = static_cast<std::uint8_t>(best);
  }
  return mask;
}

std::vector<float> class_shares(const ClassMask& mask) {
  std::array<std::size_t, kMostMaskClasses> pixels{};
  for (const std::uint8_t found : mask.classes) ++pixels[found];
  std::vector<float> shares(pixels.size());
  std::ranges::transform(pixels, shares.begin(), [&](std::size_t count) {
    return static_cast<float>(static_cast<double>(count) /
                              static_cast<double>(mask.classes.size()));
  });
  return shares;
}

}  // namespace litelens
