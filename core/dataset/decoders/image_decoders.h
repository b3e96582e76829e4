#pragma once

#include <string_view>

#include "core/dataset/decoders/image.h"

// One decoder for each format. Their errors leave out the file's name.
namespace litelens {

struct StoredImage {
  Image image;
  int orientation = 1;  // As EXIF and TIFF number them.
};

StoredImage decode_jpeg(Bytes file);
StoredImage decode_png(Bytes file);
StoredImage decode_bmp(Bytes file);
StoredImage decode_webp(Bytes file);
StoredImage decode_tiff(Bytes file);
StoredImage decode_gif(Bytes file);

// Reads the first directory, and no pixels.
ImageTraits tiff_traits(Bytes file);

// With or without the "Exif" in front of its TIFF header.
int exif_orientation(Bytes block);

// Call it before taking memory: a damaged header must not ask for more than its file could hold.
void require_pixels_within(std::string_view format, std::int64_t width, std::int64_t height,
                           std::uint64_t most_pixels);

// For the formats that can say a plain image of any size in a few bytes.
std::uint64_t most_pixels_believed(Bytes file);

}  // namespace litelens
