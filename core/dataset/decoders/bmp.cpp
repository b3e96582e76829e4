#include <stb_image.h>

#include <algorithm>
#include <climits>
#include <memory>

#include "core/base/error.h"
#include "core/dataset/decoders/image_decoders.h"

namespace litelens {

StoredImage decode_bmp(Bytes file) {
  constexpr std::string_view kUnreadable = "the BMP image is damaged or compressed; save it as PNG";
  const auto* data = reinterpret_cast<const stbi_uc*>(file.data());
  const int size = static_cast<int>(std::min<std::size_t>(file.size(), INT_MAX));
  int width = 0;
  int height = 0;
  int channels = 0;
  require(file.size() >= 30 && stbi_info_from_memory(data, size, &width, &height, &channels) != 0,
          kUnreadable);
  // stb reads zeros past the end of a file, where we want an error.
  const bool old_header = load<std::uint32_t>(file, 14) == 12;
  const std::int64_t bits = load<std::uint16_t>(file, old_header ? 24 : 28);
  const std::int64_t rows = std::abs(std::int64_t{height});
  require(bits >= 1 && bits <= 32 && width > 0, kUnreadable);
  require_pixels_within("BMP", width, rows, file.size() * 8 / bits);
  const std::int64_t row_bytes = (width * bits + 31) / 32 * 4;
  require(load<std::uint32_t>(file, 10) + row_bytes * (rows - 1) + (width * bits + 7) / 8 <= size,
          "the BMP image is cut short");
  Image image = Image::blank(width, rows, 4);
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(data, size, &width, &height, &channels, 4), stbi_image_free);
  require(pixels && width == image.width && height == image.height, kUnreadable);
  std::copy_n(pixels.get(), image.pixels.size(), image.pixels.data());
  return {std::move(image)};
}

}  // namespace litelens
