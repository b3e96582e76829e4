#include "core/dataset/decoders/image.h"

#include <libexif/exif-data.h>
#include <stb_image.h>

#include <algorithm>
#include <climits>
#include <memory>

#include "core/base/error.h"

namespace litelens {
namespace {

Image decode_bmp(Bytes file) {
  const auto* data = reinterpret_cast<const stbi_uc*>(file.data());
  const int size = static_cast<int>(std::min<std::size_t>(file.size(), INT_MAX));
  int width = 0;
  int height = 0;
  int channels = 0;
  require(file.size() >= 30 && stbi_info_from_memory(data, size, &width, &height, &channels) != 0,
          "the BMP image is damaged or compressed; save it as PNG");
  // stb reads zeros past the end of a file, where we want an error.
  const bool old_header = load<std::uint32_t>(file, 14) == 12;
  const std::int64_t bits = load<std::uint16_t>(file, old_header ? 24 : 28);
  const std::int64_t rows = std::abs(std::int64_t{height});
  Image image = Image::blank(width, rows, 4);
  const std::int64_t row_bytes = (width * bits + 31) / 32 * 4;
  require(load<std::uint32_t>(file, 10) + row_bytes * (rows - 1) + (width * bits + 7) / 8 <= size,
          "the BMP image is cut short");
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(data, size, &width, &height, &channels, 4), stbi_image_free);
  require(pixels && width == image.width && height == image.height,
          "the BMP image is damaged or compressed; save it as PNG");
  std::copy_n(pixels.get(), image.pixels.size(), image.pixels.data());
  return image;
}

int exif_orientation(const std::vector<std::uint8_t>& tiff) {
  if (tiff.empty()) return 1;
  std::vector<std::uint8_t> block = {'E', 'x', 'i', 'f', 0, 0};
  block.resize(6 + tiff.size());
  std::ranges::copy(tiff, block.begin() + 6);
  const std::unique_ptr<ExifData, void (*)(ExifData*)> data(
      exif_data_new_from_data(block.data(), static_cast<unsigned>(block.size())), exif_data_unref);
  const ExifEntry* entry =
      data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

Image turned_upright(Image stored, int orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const bool transposed = orientation >= 5;
  const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool from_bottom =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Image upright = Image::blank(transposed ? stored.height : stored.width,
                               transposed ? stored.width : stored.height, stored.channels);
  for (int y = 0; y < upright.height; ++y) {
    for (int x = 0; x < upright.width; ++x) {
      const int column = transposed ? y : x;
      const int row = transposed ? x : y;
      const std::size_t from = stored.offset(from_right ? stored.width - 1 - column : column,
                                             from_bottom ? stored.height - 1 - row : row);
      std::copy_n(&stored.pixels[from], stored.channels, &upright.pixels[upright.offset(x, y)]);
    }
  }
  return upright;
}

// From RGB or RGBA.
Image with_channels(Image source, int channels) {
  if (source.channels == channels) return source;
  Image result = Image::blank(source.width, source.height, channels);
  const std::uint8_t* from = source.pixels.data();
  for (std::size_t at = 0; at < result.pixels.size(); at += channels, from += source.channels) {
    std::uint8_t* to = &result.pixels[at];
    if (channels == 1) {
      *to = static_cast<std::uint8_t>((299 * from[0] + 587 * from[1] + 114 * from[2] + 500) / 1000);
    } else {
      std::copy_n(from, 3, to);
      if (channels == 4) to[3] = 255;
    }
  }
  return result;
}

}  // namespace

Image Image::blank(std::int64_t width, std::int64_t height, int channels) {
  require(width > 0 && height > 0, "an image of {}×{} pixels is empty", width, height);
  require(width <= kImagePixelLimit / height, "an image of {}×{} is past the limit of {} pixels",
          width, height, kImagePixelLimit);
  return {static_cast<int>(width), static_cast<int>(height), channels,
          std::vector<std::uint8_t>(width * height * channels)};
}

std::optional<ImageFormat> image_format(Bytes start) {
  const std::string_view text = as_text(start);
  if (text.starts_with("\xff\xd8\xff")) return ImageFormat::Jpeg;
  if (text.starts_with("\x89PNG\r\n\x1a\n")) return ImageFormat::Png;
  if (text.starts_with("BM")) return ImageFormat::Bmp;
  return std::nullopt;
}

Image decode_image(Bytes file, int channels) {
  const auto format = image_format(file);
  require(format.has_value(), "this is not a JPEG, PNG or BMP image");
  StoredImage stored = format == ImageFormat::Jpeg  ? decode_jpeg(file)
                       : format == ImageFormat::Png ? decode_png(file)
                                                    : StoredImage{decode_bmp(file)};
  return turned_upright(with_channels(std::move(stored.image), channels),
                        exif_orientation(stored.exif));
}

}  // namespace litelens
