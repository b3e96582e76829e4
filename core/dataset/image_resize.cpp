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

// Keys' cubic with a = -0.5.
double cubic_weight(double x) {
  if (x < 1) return (1.5 * x - 2.5) * x * x + 1;
  return x < 2 ? ((-0.5 * x + 2.5) * x - 4) * x + 2 : 0;
}

// `centre` and `step` are in source pixels, of which pixel i reaches from i to i + 1.
ResizeTaps taps_around(double centre, double step, int size, ResizeFilter filter) {
  if (filter == ResizeFilter::Nearest)
    return {std::clamp(static_cast<int>(centre), 0, size - 1), {1}};
  // Pillow's filters widen when shrinking, so that every pixel counts.
  const bool widens = filter == ResizeFilter::Pillow || filter == ResizeFilter::Bicubic;
  const double unit = widens ? std::max(step, 1.0) : 1;
  const double radius = filter == ResizeFilter::Area      ? (step + 1) / 2
                        : filter == ResizeFilter::Bicubic ? 2 * unit
                                                          : unit;
  ResizeTaps taps{std::max(static_cast<int>(std::lround(centre - radius)), 0)};
  const int end = std::min(static_cast<int>(std::lround(centre + radius)), size);
  float sum = 0;
  for (int source = taps.first; source < end; ++source) {
    const double distance = std::abs(source + 0.5 - centre) / unit;
    const double weight = filter == ResizeFilter::Area
                              ? std::clamp(radius - distance, 0.0, std::min(step, 1.0))
                          : filter == ResizeFilter::Bicubic ? cubic_weight(distance)
                                                            : std::max(1 - distance, 0.0);
    sum += taps.weights.emplace_back(static_cast<float>(weight));
  }
  for (float& weight : taps.weights) weight /= sum;
  return taps;
}

// Maps the middle `extent` of `size` source pixels onto `count` result pixels.
std::vector<ResizeTaps> resize_taps(int size, double extent, int count, ResizeFilter filter) {
  const double step = extent / count;
  std::vector<ResizeTaps> all;
  all.reserve(count);
  for (int index = 0; index < count; ++index) {
    all.push_back(taps_around((size - extent) / 2 + (index + 0.5) * step, step, size, filter));
  }
  return all;
}

Image blank_result(const Image& source, int width, int height, ResizeFilter filter) {
  return source.fine.empty() && filter != ResizeFilter::TensorFlow
             ? Image::blank(width, height, source.channels)
             : Image::blank_fine(width, height, source.channels, source.white);
}

// Fills the middle of the result, as far as the taps go.
template <typename From, typename To>
void resample_levels(const Image& source, const std::vector<From>& from, const Image& result,
                     std::vector<To>& to, const std::vector<ResizeTaps>& columns,
                     const std::vector<ResizeTaps>& rows) {
  const std::size_t channels = source.channels;
  const int left = (result.width - static_cast<int>(columns.size())) / 2;
  int y = (result.height - static_cast<int>(rows.size())) / 2;
  std::vector<float> blended(source.width * channels);
  for (const ResizeTaps& row_taps : rows) {
    std::ranges::fill(blended, 0.F);
    const From* row = &from[source.offset(0, row_taps.first)];
    for (const float weight : row_taps.weights) {
      for (float& value : blended) value += weight * static_cast<float>(*row++);
    }
    To* out = &to[result.offset(left, y++)];
    for (const ResizeTaps& taps : columns) {
      for (std::size_t channel = 0; channel < channels; ++channel) {
        float value = std::is_integral_v<To> ? 0.5F : 0.F;
        for (std::size_t tap = 0; tap < taps.weights.size(); ++tap) {
          value += taps.weights[tap] * blended[(taps.first + tap) * channels + channel];
        }
        *out++ = static_cast<To>(std::clamp(value, 0.F, static_cast<float>(source.white)));
      }
    }
  }
}

// Fills the middle `width` × `height` of the result from the middle of the source.
void resample_into(const Image& source, double source_width, double source_height, Image& result,
                   int width, int height, ResizeFilter filter) {
  // Pillow goes across first and clips what overshoots before it goes down.
  if (filter == ResizeFilter::Bicubic && source_width != width && source_height != height) {
    Image narrow = blank_result(source, width, source.height, filter);
    resample_into(source, source_width, source.height, narrow, width, source.height, filter);
    return resample_into(narrow, width, source_height, result, width, height, filter);
  }
  const auto columns = resize_taps(source.width, source_width, width, filter);
  const auto rows = resize_taps(source.height, source_height, height, filter);
  with_levels_of(source, [&](auto from) {
    with_levels_of(result, [&](auto to) {
      resample_levels(source, source.*from, result, result.*to, columns, rows);
    });
  });
}

}  // namespace

Image resize_image(Image image, int width, int height, ImageFit fit, ResizeFilter filter) {
  if (image.width == width && image.height == height) return image;
  Image result = blank_result(image, width, height, filter);
  const double across = static_cast<double>(width) / image.width;
  const double down = static_cast<double>(height) / image.height;
  if (fit == ImageFit::Crop) {
    const double zoom = std::max(across, down);
    resample_into(image, width / zoom, height / zoom, result, width, height, filter);
  } else if (fit == ImageFit::Pad) {
    const auto shrunk = [zoom = std::min(across, down)](int size, int most) {
      return std::clamp(static_cast<int>(std::lround(size * zoom)), 1, most);
    };
    resample_into(image, image.width, image.height, result, shrunk(image.width, width),
                  shrunk(image.height, height), filter);
  } else {
    resample_into(image, image.width, image.height, result, width, height, filter);
  }
  return result;
}

}  // namespace litelens
