#include "core/dataset/preview.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/text.h"
#include "core/dataset/pixels.h"

namespace litelens {
namespace {

void draw_preview_image(const std::vector<double>& values, const Shape& shape,
                        const ImageAxes& axes, double low, double high, SamplePreview& preview) {
  preview.height = static_cast<int>(shape[axes.height]);
  preview.width = static_cast<int>(shape[axes.height + 1]);
  const std::size_t area = static_cast<std::size_t>(preview.width) * preview.height;
  for (std::size_t pixel = 0; pixel < area; ++pixel) {
    for (int channel = 0; channel < 3; ++channel) {
      const double value = values[axes.offset(pixel, channel % axes.channels, area)];
      const double level = (value - low) / (high - low) * 255;
      preview.rgb.push_back(std::isfinite(level) ? static_cast<std::uint8_t>(std::lround(level))
                                                 : 0);
    }
  }
}

// A long strip is a signal, such as a sensor's three axes over time.
bool is_picture(std::int64_t height, std::int64_t width) {
  const auto [shorter, longer] = std::minmax(height, width);
  return shorter > 2 && (shorter > 16 || longer <= 16 * shorter);
}

std::vector<float> preview_curve(const std::vector<double>& values) {
  constexpr std::size_t kPoints = 1024;
  if (values.size() <= kPoints) return {values.begin(), values.end()};
  std::vector<float> curve;
  for (std::size_t point = 0; point < kPoints; point += 2) {
    const auto [low, high] =
        std::minmax_element(values.data() + values.size() * point / kPoints,
                            values.data() + values.size() * (point + 2) / kPoints);
    curve.push_back(static_cast<float>(*std::min(low, high)));
    curve.push_back(static_cast<float>(*std::max(low, high)));
  }
  return curve;
}

}  // namespace

SamplePreview preview_sample(const Dataset& dataset, std::size_t sample, std::size_t input) {
  Sample prepared;
  dataset.read(sample, input, prepared);
  SamplePreview preview{
      .name = dataset.sample_name(sample, input),
      .summary = fmt::format("{} {}", shape_text(prepared.shape), type_name(prepared.type))};
  if (prepared.type == Type::String) {
    preview.summary += ": " + printable(prepared.strings.at(0).substr(0, 200));
    return preview;
  }
  const std::vector<double> values = real_values(prepared, dataset.inputs()[input]);
  std::vector<double> finite = values;
  const std::size_t others =
      std::erase_if(finite, [](double value) { return !std::isfinite(value); });
  if (others > 0) preview.summary += fmt::format(", {} NaN or infinite", with_commas(others));
  if (finite.empty()) return preview;
  const auto [low, high] = std::ranges::minmax(finite);
  const double mean =
      std::reduce(finite.begin(), finite.end()) / static_cast<double>(finite.size());
  preview.summary += fmt::format(", from {:.4g} to {:.4g}, mean {:.4g}", low, high, mean);
  const auto axes = image_axes(prepared.shape, ChannelLayout::FromShape);
  if (axes && is_picture(prepared.shape[axes->height], prepared.shape[axes->height + 1])) {
    draw_preview_image(values, prepared.shape, *axes, low, high, preview);
  } else {
    preview.curve = preview_curve(others > 0 ? finite : values);
  }
  return preview;
}

}  // namespace litelens
