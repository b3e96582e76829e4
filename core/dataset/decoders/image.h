#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/bytes.h"

namespace litelens {

inline constexpr std::int64_t kImagePixelLimit = std::int64_t{1} << 28;

// Rows from the top, channels interleaved: grey, grey and alpha, RGB or RGBA.
struct Image {
  int width = 0;
  int height = 0;
  int channels = 0;
  std::vector<std::uint8_t> pixels;

  // In place of `pixels` where a byte would lose something: 16 bits, or a filter's fractions.
  std::vector<float> fine;
  int white = 255;  // 65,535 for 16 bits.

  // Black. They fail past kImagePixelLimit.
  static Image blank(std::int64_t width, std::int64_t height, int channels);
  static Image blank_fine(std::int64_t width, std::int64_t height, int channels, int white);

  std::size_t offset(int x, int y) const {
    return (static_cast<std::size_t>(y) * width + x) * channels;
  }
};

// Calls `action` with the member, `pixels` or `fine`, that holds the image's levels.
template <typename Action>
auto with_levels_of(const Image& image, const Action& action) {
  return image.fine.empty() ? action(&Image::pixels) : action(&Image::fine);
}

enum class ImageFormat { Jpeg, Png, Bmp, Webp, Tiff, Gif };

// By the first 12 bytes of a file.
std::optional<ImageFormat> image_format(Bytes start);

struct ImageTraits {
  bool sixteen_bits = false;
  bool several_frames = false;
};

// The quick check. It looks at the header and the end, and decodes only a file that seems cut
// short.
ImageTraits check_image(Bytes file);

// The first frame, upright by its EXIF orientation, with 1, 3 or 4 channels. Alpha is dropped, not
// blended.
Image decode_image(Bytes file, int channels);

}  // namespace litelens
