#include <png.h>

#include <new>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/dataset/decoders/image.h"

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
    png_set_expand(state_);
    png_set_scale_16(state_);
    png_set_gray_to_rgb(state_);
    png_set_add_alpha(state_, 0xff, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(state_);
    png_read_update_info(state_, info_);
    Image& image = result_.image;
    image =
        Image::blank(png_get_image_width(state_, info_), png_get_image_height(state_, info_), 4);
    for (int pass = 0; pass < passes; ++pass) {
      for (int y = 0; y < image.height; ++y) {
        png_read_row(state_, &image.pixels[image.offset(0, y)], nullptr);
      }
    }
    png_uint_32 exif_bytes = 0;
    png_bytep exif = nullptr;
    if (png_get_eXIf_1(state_, info_, &exif_bytes, &exif) != 0) {
      result_.exif.assign(exif, exif + exif_bytes);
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
  png_structp state_;
  png_infop info_;
};

}  // namespace

StoredImage decode_png(Bytes file) { return PngDecoder(file).decode(); }

}  // namespace litelens
