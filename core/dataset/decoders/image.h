#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/bytes.h"

namespace litelens {

inline constexpr std::int64_t kImagePixelLimit = std::int64_t{1} << 28;

// Rows from the top, channels interleaved: grey, RGB or RGBA.
struct Image {
  int width = 0;
  int height = 0;
  int channels = 0;
  std::vector<std::uint8_t> pixels;

  // Black. Fails past kImagePixelLimit.
  static Image blank(std::int64_t width, std::int64_t height, int channels);

  std::size_t offset(int x, int y) const {
    return (static_cast<std::size_t>(y) * width + x) * channels;
  }
};

enum class ImageFormat { Jpeg, Png, Bmp };

// By the first bytes of a file.
std::optional<ImageFormat> image_format(Bytes start);

// Upright by its EXIF orientation, with 1, 3 or 4 channels. Alpha is dropped, not blended.
Image decode_image(Bytes file, int channels);

// An image as stored, and its EXIF block from the TIFF header on.
struct StoredImage {
  Image image;
  std::vector<std::uint8_t> exif;
};
StoredImage decode_jpeg(Bytes file);
StoredImage decode_png(Bytes file);

}  // namespace litelens
