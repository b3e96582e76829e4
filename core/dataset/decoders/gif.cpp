#include <gif_lib.h>

#include <algorithm>
#include <memory>

#include "core/base/error.h"
#include "core/dataset/decoders/image_decoders.h"

namespace litelens {
namespace {

int supply_gif_bytes(GifFileType* gif, GifByteType* out, int size) {
  Bytes& unread = *static_cast<Bytes*>(gif->UserData);
  const std::size_t given = std::min<std::size_t>(size, unread.size());
  std::copy_n(unread.data(), given, reinterpret_cast<std::byte*>(out));
  unread = unread.subspan(given);
  return static_cast<int>(given);
}

void require_gif(bool succeeded) { require(succeeded, "the GIF image is cut short or damaged"); }

// Returns the frame's transparent colour, if it has one.
int go_to_first_gif_frame(GifFileType* gif) {
  GraphicsControlBlock control{.TransparentColor = NO_TRANSPARENT_COLOR};
  for (;;) {
    GifRecordType record = UNDEFINED_RECORD_TYPE;
    require_gif(DGifGetRecordType(gif, &record) == GIF_OK && record != TERMINATE_RECORD_TYPE);
    if (record == IMAGE_DESC_RECORD_TYPE) break;
    int code = 0;
    GifByteType* block = nullptr;
    require_gif(DGifGetExtension(gif, &code, &block) == GIF_OK);
    if (code == GRAPHICS_EXT_FUNC_CODE && block != nullptr) {
      DGifExtensionToGCB(block[0], block + 1, &control);
    }
    while (block != nullptr) require_gif(DGifGetExtensionNext(gif, &block) == GIF_OK);
  }
  require_gif(DGifGetImageDesc(gif) == GIF_OK);
  return control.TransparentColor;
}

std::vector<int> gif_row_order(const GifImageDesc& frame) {
  using Passes = std::vector<std::pair<int, int>>;
  std::vector<int> rows;
  for (const auto& [first, step] :
       frame.Interlace ? Passes{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : Passes(1, {0, 1})) {
    for (int row = first; row < frame.Height; row += step) rows.push_back(row);
  }
  return rows;
}

}  // namespace

StoredImage decode_gif(Bytes file) {
  Bytes unread = file;
  const auto close = [](GifFileType* open) { DGifCloseFile(open, nullptr); };
  const std::unique_ptr<GifFileType, decltype(close)> gif(
      DGifOpen(&unread, supply_gif_bytes, nullptr));
  require_gif(gif != nullptr);
  const int transparent = go_to_first_gif_frame(gif.get());
  const GifImageDesc& frame = gif->Image;
  const ColorMapObject* palette = frame.ColorMap != nullptr ? frame.ColorMap : gif->SColorMap;
  require_gif(palette != nullptr && frame.Width > 0);
  const int width = std::max(gif->SWidth, frame.Left + frame.Width);
  const int height = std::max(gif->SHeight, frame.Top + frame.Height);
  require_pixels_within("GIF", width, height, most_pixels_believed(file));
  Image image = Image::blank(width, height, 4);
  std::vector<GifPixelType> line(frame.Width);
  for (const int row : gif_row_order(frame)) {
    require_gif(DGifGetLine(gif.get(), line.data(), frame.Width) == GIF_OK);
    std::uint8_t* out = &image.pixels[image.offset(frame.Left, frame.Top + row)];
    for (const int index : line) {
      const GifColorType colour =
          index < palette->ColorCount ? palette->Colors[index] : GifColorType{};
      *out++ = colour.Red;
      *out++ = colour.Green;
      *out++ = colour.Blue;
      *out++ = index == transparent ? 0 : 255;
    }
  }
  return {std::move(image)};
}

}  // namespace litelens
