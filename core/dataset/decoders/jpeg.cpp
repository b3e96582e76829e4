#include <csetjmp>
#include <cstdio>

// jpeglib.h needs <cstdio> before it, and jerror.h needs jpeglib.h.
#include <jpeglib.h>

#include <jerror.h>

#include "core/base/error.h"
#include "core/dataset/decoders/image.h"

namespace litelens {
namespace {

// libjpeg reports errors by a jump, so everything with a destructor lives here, outside its reach.
class JpegDecoder {
 public:
  JpegDecoder() {
    state_.err = jpeg_std_error(&errors_);
    state_.client_data = this;
    errors_.error_exit = give_up;
    errors_.emit_message = [](j_common_ptr state, int level) {
      // libjpeg would paint the rest of a truncated image grey.
      const int code = state->err->msg_code;
      if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER)) give_up(state);
    };
  }
  ~JpegDecoder() { jpeg_destroy_decompress(&state_); }
  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;

  StoredImage decode(Bytes file) {
    if (setjmp(escape_) != 0) fail("the JPEG image cannot be read: {}", message_);
    jpeg_create_decompress(&state_);
    jpeg_mem_src(&state_, reinterpret_cast<const unsigned char*>(file.data()), file.size());
    jpeg_save_markers(&state_, JPEG_APP0 + 1, 0xffff);
    jpeg_read_header(&state_, TRUE);
    keep_exif();
    const bool inks = state_.num_components == 4;
    state_.out_color_space = inks ? JCS_CMYK : JCS_RGB;
    Image& image = result_.image;
    image = Image::blank(state_.image_width, state_.image_height, inks ? 4 : 3);
    jpeg_start_decompress(&state_);
    while (state_.output_scanline < state_.output_height) {
      JSAMPROW row = &image.pixels[image.offset(0, static_cast<int>(state_.output_scanline))];
      jpeg_read_scanlines(&state_, &row, 1);
    }
    if (inks) inks_to_rgba();
    return std::move(result_);
  }

 private:
  [[noreturn]] static void give_up(j_common_ptr state) {
    auto* decoder = static_cast<JpegDecoder*>(state->client_data);
    state->err->format_message(state, decoder->message_);
    std::longjmp(decoder->escape_, 1);
  }

  void keep_exif() {
    for (auto* marker = state_.marker_list; marker != nullptr; marker = marker->next) {
      if (marker->data_length > 6 && std::memcmp(marker->data, "Exif\0", 6) == 0) {
        result_.exif.assign(marker->data + 6, marker->data + marker->data_length);
        return;
      }
    }
  }

  // JPEG files store CMYK inverted, so that 255 is no ink.
  void inks_to_rgba() {
    auto& pixels = result_.image.pixels;
    for (std::size_t at = 0; at < pixels.size(); at += 4) {
      for (std::size_t ink = at; ink < at + 3; ++ink) {
        pixels[ink] = static_cast<std::uint8_t>((pixels[ink] * pixels[at + 3] + 127) / 255);
      }
      pixels[at + 3] = 255;
    }
  }

  jpeg_decompress_struct state_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf escape_{};
  char message_[JMSG_LENGTH_MAX] = {};
  StoredImage result_;
};

}  // namespace

StoredImage decode_jpeg(Bytes file) { return JpegDecoder().decode(file); }

}  // namespace litelens
