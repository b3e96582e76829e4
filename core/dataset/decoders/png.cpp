#include <png.h>

#include <algorithm>
#include <new>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/dataset/decoders/image_decoders.h"
#include "core/formats/zip/inflater.h"

namespace litelens {
namespace {

// libpng's simplified interface applies gamma, which no training pipeline does. Its full one
// reports errors by a jump, so everything with a destructor lives here.
class PngDecoder {
 public:
  explicit PngDecoder(Bytes file)
      : unread_(file),
        state_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, give_up,
                                      [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(state_)) {}
  ~PngDecoder() { png_destroy_read_struct(&state_, &info_, nullptr); }
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;

  StoredImage decode() {
    if (info_ == nullptr) throw std::bad_alloc();
    if (setjmp(png_jmpbuf(state_)) != 0) {
      fail("the PNG image cannot be read: {}", printable(message_));
    }
    png_set_read_fn(state_, this, supply);
    png_read_info(state_, info_);
    const std::int64_t width = png_get_image_width(state_, info_);
    const std::int64_t height = png_get_image_height(state_, info_);
    const int depth = png_get_bit_depth(state_, info_);
    require_pixels_within(
        "PNG", width, height,
        unread_.size() * kBestDeflateRatio * 8 / depth / png_get_channels(state_, info_));
    png_set_expand(state_);
    png_set_swap(state_);
    const int passes = png_set_interlace_handling(state_);
    png_read_update_info(state_, info_);
    const int channels = png_get_channels(state_, info_);
    Image& image = result_.image;
    image = depth == 16 ? Image::blank_fine(width, height, channels, 65'535)
                        : Image::blank(width, height, channels);
    wide_levels_.resize(image.fine.size());
    for (int pass = 0; pass < passes; ++pass) {
      for (int y = 0; y < image.height; ++y) {
        const std::size_t row = image.offset(0, y);
        png_read_row(
            state_,
            depth == 16 ? reinterpret_cast<png_bytep>(&wide_levels_[row]) : &image.pixels[row],
            nullptr);
      }
    }
    std::ranges::copy(wide_levels_, image.fine.begin());
    png_uint_32 exif_bytes = 0;
    png_bytep exif = nullptr;
    if (png_get_eXIf_1(state_, info_, &exif_bytes, &exif) != 0) {
      result_.orientation = exif_orientation(std::as_bytes(std::span(exif, exif_bytes)));
    }
    return std::move(result_);
  }

 private:
  static void give_up(png_structp state, png_const_charp message) {
    static_cast<PngDecoder*>(png_get_error_ptr(state))->message_ = message;
    png_longjmp(state, 1);
  }

  static void supply(png_structp state, png_bytep out, std::size_t size) {
    Bytes& unread = static_cast<PngDecoder*>(png_get_io_ptr(state))->unread_;
    if (size > unread.size()) png_error(state, "it is cut short");
    std::memcpy(out, unread.data(), size);
    unread = unread.subspan(size);
  }

  Bytes unread_;
  std::string message_;
  StoredImage result_;
  std::vector<std::uint16_t> wide_levels_;
  png_structp state_;
  png_infop info_;
};

}  // namespace

StoredImage decode_png(Bytes file) { return PngDecoder(file).decode(); }

}  // namespace litelens
