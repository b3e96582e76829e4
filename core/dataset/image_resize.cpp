#include "core/dataset/image_resize.h"

#include <algorithm>
#include <cmath>

namespace litelens {
namespace {

// The source pixels that make one result pixel along an axis.
struct ResizeTaps {
  int first = 0;
  std::vector<float> weights;
};

// Maps the middle `extent` of `size` source pixels onto `count` result pixels.
std::vector<ResizeTaps> resize_taps(int size, double extent, int count) {
  const double step = extent / count;
  const double radius = std::max(step, 1.0);
  std::vector<ResizeTaps> all(count);
  for (int index = 0; index < count; ++index) {
    const double centre = (size - extent) / 2 + (index + 0.5) * step;
    ResizeTaps& taps = all[index];
    taps.first = std::max(static_cast<int>(std::lround(centre - radius)), 0);
    const int end = std::min(static_cast<int>(std::lround(centre + radius)), size);
    float sum = 0;
    for (int source = taps.first; source < end; ++source) {
      const double distance = std::abs(source + 0.5 - centre) / radius;
      sum += taps.weights.emplace_back(static_cast<float>(std::max(1 - distance, 0.0)));
    }
    for (float& weight : taps.weights) weight /= sum;
  }
  return all;
}

// Fills the middle `width` × `height` of the result from the middle of the source.
void resample_into(const Image& source, double source_width, double source_height, Image& result,
                   int width, int height) {
  const auto columns = resize_taps(source.width, source_width, width);
  const auto rows = resize_taps(source.height, source_height, height);
  const std::size_t channels = source.channels;
  std::vector<float> blended(source.width * channels);
  for (int y = 0; y < height; ++y) {
    std::ranges::fill(blended, 0.F);
    const std::uint8_t* row = &source.pixels[source.offset(0, rows[y].first)];
    for (const float weight : rows[y].weights) {
      for (float& value : blended) value += weight * static_cast<float>(*row++);
    }
    std::uint8_t* out =
        &result.pixels[result.offset((result.width - width) / 2, (result.height - height) / 2 + y)];
    for (const ResizeTaps& taps : columns) {
      for (std::size_t channel = 0; channel < channels; ++channel) {
        float value = 0.5F;
        for (std::size_t tap = 0; tap < taps.weights.size(); ++tap) {
          value += taps.weights[tap] * blended[(taps.first + tap) * channels + channel];
        }
        *out++ = static_cast<std::uint8_t>(std::min(value, 255.F));
      }
    }
  }
}

}  // namespace

Image resize_image(Image image, int width, int height, ImageFit fit) {
  if (image.width == width && image.height == height) return image;
  Image result = Image::blank(width, height, image.channels);
  const double across = static_cast<double>(width) / image.width;
  const double down = static_cast<double>(height) / image.height;
  if (fit == ImageFit::Crop) {
    const double zoom = std::max(across, down);
    resample_into(image, width / zoom, height / zoom, result, width, height);
  } else if (fit == ImageFit::Pad) {
    const auto shrunk = [zoom = std::min(across, down)](int size, int most) {
      return std::clamp(static_cast<int>(std::lround(size * zoom)), 1, most);
    };
    resample_into(image, image.width, image.height, result, shrunk(image.width, width),
                  shrunk(image.height, height));
  } else {
    resample_into(image, image.width, image.height, result, width, height);
  }
  return result;
}

}  // namespace litelens
