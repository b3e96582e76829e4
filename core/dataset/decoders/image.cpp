#include "core/dataset/decoders/image.h"

#include <libexif/exif-data.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/dataset/decoders/image_decoders.h"
#include "core/formats/file_format.h"

namespace litelens {
namespace {

Image unfilled_image(std::int64_t width, std::int64_t height, int channels) {
  constexpr std::int64_t kLimit = kImagePixelLimit / limits::kWorkDivisor;
  require(width > 0 && height > 0, "an image of {}×{} pixels is empty", width, height);
  require(width <= kLimit / height, "an image of {}×{} is past the limit of {} pixels", width,
          height, kLimit);
  return {static_cast<int>(width), static_cast<int>(height), channels};
}

Image blank_like(const Image& image, int width, int height, int channels) {
  return image.fine.empty() ? Image::blank(width, height, channels)
                            : Image::blank_fine(width, height, channels, image.white);
}

Image turned_upright(Image stored, int orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const bool transposed = orientation >= 5;
  const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool from_bottom =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Image upright = blank_like(stored, transposed ? stored.height : stored.width,
                             transposed ? stored.width : stored.height, stored.channels);
  with_levels_of(stored, [&](auto levels) {
    for (int y = 0; y < upright.height; ++y) {
      for (int x = 0; x < upright.width; ++x) {
        const int column = transposed ? y : x;
        const int row = transposed ? x : y;
        const std::size_t from = stored.offset(from_right ? stored.width - 1 - column : column,
                                               from_bottom ? stored.height - 1 - row : row);
        std::copy_n(&(stored.*levels)[from], stored.channels,
                    &(upright.*levels)[upright.offset(x, y)]);
      }
    }
  });
  return upright;
}

Image with_channels(Image source, int channels) {
  if (source.channels == channels) return source;
  Image result = blank_like(source, source.width, source.height, channels);
  const int stride = source.channels;
  const int green = stride >= 3 ? 1 : 0;
  const int blue = 2 * green;
  with_levels_of(source, [&]<typename Level>(std::vector<Level> Image::* levels) {
    const Level* from = (source.*levels).data();
    Level* const end = (result.*levels).data() + (result.*levels).size();
    for (Level* to = (result.*levels).data(); to < end; to += channels, from += stride) {
      if (channels == 1) {
        const int grey = (299 * static_cast<int>(from[0]) + 587 * static_cast<int>(from[green]) +
                          114 * static_cast<int>(from[blue]) + 500) /
                         1000;
        *to = static_cast<Level>(grey);
        continue;
      }
      to[0] = from[0];
      to[1] = from[green];
      to[2] = from[blue];
      if (channels == 4) to[3] = stride == 2 ? from[1] : static_cast<Level>(source.white);
    }
  });
  return result;
}

ImageFormat readable_format(Bytes file) {
  if (const auto format = image_format(file)) return *format;
  require(!file.empty(), "the file is empty");
  if (const FileFormat* other = format_by_signature(file)) {
    fail(
        "this is {}, whatever its name says, and is not read as an image. Convert it to JPEG or "
        "PNG",
        other->phrase);
  }
  fail(
      "this is not a JPEG, PNG, BMP, WebP, TIFF or GIF image, whatever its name says. Convert or "
      "remove it");
}

StoredImage decode_as_stored(Bytes file) {
  // In the order of ImageFormat.
  constexpr std::array kDecoders{decode_jpeg, decode_png,  decode_bmp,
                                 decode_webp, decode_tiff, decode_gif};
  return kDecoders.at(static_cast<std::size_t>(readable_format(file)))(file);
}

// Phones append other data to a photo, and its thumbnail has an end of its own.
bool has_jpeg_end(std::string_view file) {
  constexpr std::string_view kEnd = "\xff\xd9";
  const std::size_t scan =
      file.ends_with(kEnd) ? file.size() - kEnd.size() : file.rfind("\xff\xda");
  return file.find(kEnd, scan) != std::string_view::npos;
}

}  // namespace

Image Image::blank(std::int64_t width, std::int64_t height, int channels) {
  Image image = unfilled_image(width, height, channels);
  image.pixels.resize(width * height * channels);
  return image;
}

Image Image::blank_fine(std::int64_t width, std::int64_t height, int channels, int white) {
  Image image = unfilled_image(width, height, channels);
  image.fine.resize(width * height * channels);
  image.white = white;
  return image;
}

void require_pixels_within(std::string_view format, std::int64_t width, std::int64_t height,
                           std::uint64_t most_pixels) {
  require(height <= 0 || static_cast<std::uint64_t>(width) <= most_pixels / height,
          "the {} image is cut short or damaged: it is too small for its {}×{} pixels", format,
          width, height);
}

std::uint64_t most_pixels_believed(Bytes file) {
  return std::max<std::uint64_t>(1 << 24, file.size() * 4096);
}

int exif_orientation(Bytes block) {
  constexpr std::string_view kMark("Exif\0\0", 6);
  std::string marked(as_text(block).starts_with(kMark) ? "" : kMark);
  marked += as_text(block);
  const std::unique_ptr<ExifData, void (*)(ExifData*)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(marked.data()),
                              static_cast<unsigned>(marked.size())),
      exif_data_unref);
  const ExifEntry* entry =
      data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

std::optional<ImageFormat> image_format(Bytes start) {
  const std::string_view text = as_text(start);
  // A file that is named as an image needs less of a signature than one that could be anything.
  if (text.starts_with("\xff\xd8\xff")) return ImageFormat::Jpeg;
  if (text.starts_with("BM")) return ImageFormat::Bmp;
  const FileFormat* format = format_by_signature(start);
  const std::string_view name = format == nullptr ? "" : format->name;
  if (name == "PNG") return ImageFormat::Png;
  if (name == "WebP") return ImageFormat::Webp;
  if (name == "TIFF") return ImageFormat::Tiff;
  if (name == "GIF") return ImageFormat::Gif;
  return std::nullopt;
}

ImageTraits check_image(Bytes file) {
  const ImageFormat format = readable_format(file);
  if (format == ImageFormat::Tiff) return tiff_traits(file);
  const std::string_view text = as_text(file);
  ImageTraits traits;
  bool whole = text.size() > 32;
  if (whole && format == ImageFormat::Jpeg) {
    whole = has_jpeg_end(text);
  } else if (whole && format == ImageFormat::Png) {
    whole = text.substr(text.size() - 8).starts_with("IEND");
    traits.sixteen_bits = text[24] == 16;
    traits.several_frames = text.substr(0, 128).find("acTL") != std::string_view::npos;
  } else if (whole && format == ImageFormat::Bmp) {
    const double bits =
        std::abs(1.0 * load<std::int32_t>(file, 18) * load<std::int32_t>(file, 22)) *
        load<std::uint16_t>(file, 28);
    whole =
        load<std::uint32_t>(file, 2) <= file.size() && bits / 8 <= static_cast<double>(file.size());
  } else if (whole && format == ImageFormat::Webp) {
    whole = load<std::uint32_t>(file, 4) <= file.size() - 8;
    traits.several_frames = text.substr(12, 4) == "VP8X" && (text[20] & 2) != 0;
  } else if (whole) {
    whole = text.ends_with(';');
    traits.several_frames = text.substr(0, 1024).find("NETSCAPE2.0") != std::string_view::npos;
  }
  if (!whole) decode_as_stored(file);
  return traits;
}

Image decode_image(Bytes file, int channels) {
  StoredImage stored = decode_as_stored(file);
  return turned_upright(with_channels(std::move(stored.image), channels), stored.orientation);
}

}  // namespace litelens
