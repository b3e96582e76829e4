#include "tests/core/dataset/media_builder.h"

#include <png.h>
#include <sndfile.h>
#include <stb_image_write.h>
#include <tiffio.h>
#include <webp/encode.h>

#include <algorithm>

#include "tests/support/files.h"

namespace litelens::test {
namespace {

template <typename Write>
std::string written_by(const Write& write) {
  const TempDir folder;
  write((folder / "file").string().c_str());
  return read_file(folder / "file");
}

TIFF* new_tiff(const char* path, int width, int height, int channels, int bits) {
  TIFF* tiff = TIFFOpen(path, bits == 16 ? "wb" : "wl");
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, width);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, height);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, channels);
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, bits);
  TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, channels == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
  return tiff;
}

}  // namespace

Image four_colours() { return {2, 2, 3, {255, 0, 0, 0, 255, 0, 0, 0, 255, 51, 102, 204}}; }

std::string encoded(const Image& image, ImageFormat format) {
  using namespace std::string_literals;
  const int width = image.width;
  const int height = image.height;
  const int channels = image.channels;
  std::vector<std::uint8_t> pixels = image.pixels;
  if (format == ImageFormat::Gif) {
    return "GIF87a\2\0\2\0\x81\0\0\0\xff\0\x33\x66\xcc\xff\0\0\0\0\xff,\0\0\0\0\2\0\2\0\0\x08\7\0\5\0\x18\x10\x20\x20\0;"s;
  }
  if (format == ImageFormat::Webp) {
    std::uint8_t* bytes = nullptr;
    const std::size_t size = WebPEncodeLosslessRGB(pixels.data(), width, height, 3 * width, &bytes);
    std::string file(bytes, bytes + size);
    WebPFree(bytes);
    return file;
  }
  return written_by([&](const char* path) {
    if (format == ImageFormat::Png) stbi_write_png(path, width, height, channels, pixels.data(), 0);
    if (format == ImageFormat::Bmp) stbi_write_bmp(path, width, height, channels, pixels.data());
    if (format == ImageFormat::Jpeg)
      stbi_write_jpg(path, width, height, channels, pixels.data(), 100);
    if (format != ImageFormat::Tiff) return;
    TIFF* tiff = new_tiff(path, width, height, channels, 8);
    TIFFWriteEncodedStrip(tiff, 0, pixels.data(), std::ssize(pixels));
    TIFFClose(tiff);
  });
}

std::string encoded_wide(int width, int height, const std::vector<std::uint16_t>& levels,
                         ImageFormat format) {
  return written_by([&](const char* path) {
    if (format == ImageFormat::Png) {
      png_image png{.version = PNG_IMAGE_VERSION,
                    .width = static_cast<png_uint_32>(width),
                    .height = static_cast<png_uint_32>(height),
                    .format = PNG_FORMAT_LINEAR_Y};
      png_image_write_to_file(&png, path, 0, levels.data(), 0, nullptr);
      return;
    }
    constexpr int kTile = 16;
    TIFF* tiff = new_tiff(path, width, height, 1, 16);
    TIFFSetField(tiff, TIFFTAG_TILEWIDTH, kTile);
    TIFFSetField(tiff, TIFFTAG_TILELENGTH, kTile);
    for (int top = 0; top < height; top += kTile) {
      for (int left = 0; left < width; left += kTile) {
        std::vector<std::uint16_t> tile(kTile * kTile);
        for (int y = top; y < std::min(top + kTile, height); ++y) {
          std::copy_n(&levels[y * width + left], std::min(kTile, width - left),
                      &tile[(y - top) * kTile]);
        }
        TIFFWriteTile(tiff, tile.data(), left, top, 0, 0);
      }
    }
    TIFFClose(tiff);
  });
}

std::string encoded_sound(const std::vector<float>& values, int rate, int format) {
  return written_by([&](const char* path) {
    SF_INFO info{.samplerate = rate, .channels = 1, .format = format};
    SNDFILE* sound = sf_open(path, SFM_WRITE, &info);
    sf_write_float(sound, values.data(), std::ssize(values));
    sf_close(sound);
  });
}

}  // namespace litelens::test
