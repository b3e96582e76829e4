#include <algorithm>
#include <csetjmp>
#include <cstdio>

// jpeglib.h needs <cstdio> before it, and jerror.h needs jpeglib.h.
#include <jpeglib.h>

#include <jerror.h>

#include "core/base/error.h"
#include "core/dataset/decoders/image_decoders.h"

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
      // libjpeg would paint the rest of a truncated image grey. A file may lack its end mark,
      // though.
      const int code = level < 0 ? state->err->msg_code : 0;
      JpegDecoder& decoder = *static_cast<JpegDecoder*>(state->client_data);
      decoder.ended_early_ = decoder.ended_early_ || code == JWRN_JPEG_EOF;
      if (code == JWRN_HIT_MARKER) give_up(state);
    };
  }
  ~JpegDecoder() { jpeg_destroy_decompress(&state_); }
  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;

  StoredImage decode(Bytes file) {
    if (setjmp(escape_) != 0)
      fail("the JPEG image cannot be read: {}", ended_early_ ? "it is cut short" : message_);
    jpeg_create_decompress(&state_);
    jpeg_mem_src(&state_, reinterpret_cast<const unsigned char*>(file.data()), file.size());
    jpeg_save_markers(&state_, JPEG_APP0 + 1, 0xffff);
    jpeg_read_header(&state_, TRUE);
    read_orientation();
    const bool inks = state_.num_components == 4;
    state_.out_color_space = inks ? JCS_CMYK : JCS_RGB;
    // With Huffman codes, a block of 64 pixels takes at least a bit.
    require_pixels_within(
        "JPEG", state_.image_width, state_.image_height,
        state_.arith_code != 0 ? most_pixels_believed(file) : file.size() * 8 * 64);
    Image& image = result_.image;
    image = Image::blank(state_.image_width, state_.image_height, inks ? 4 : 3);
    jpeg_start_decompress(&state_);
    while (state_.output_scanline < state_.output_height) {
      JSAMPROW row = &image.pixels[image.offset(0, static_cast<int>(state_.output_scanline))];
      jpeg_read_scanlines(&state_, &row, 1);
    }
    require(!ended_early_ || has_all_scans(), "the JPEG image cannot be read: it is cut short");
    if (inks) inks_to_rgba();
    return std::move(result_);
  }

 private:
  [[noreturn]] static void give_up(j_common_ptr state) {
    auto* decoder = static_cast<JpegDecoder*>(state->client_data);
    state->err->format_message(state, decoder->message_);
    std::longjmp(decoder->escape_, 1);
  }

  // A file that ends between two scans gives a blurred image, and no other sign.
  bool has_all_scans() {
    if (state_.arith_code != 0) return false;
    if (state_.progressive_mode == 0) return jpeg_has_multiple_scans(&state_) == 0;
    return std::all_of(
        state_.coef_bits, state_.coef_bits + state_.num_components,
        [](const auto& missing_bits) { return std::ranges::count(missing_bits, 0) == DCTSIZE2; });
  }

  void read_orientation() {
    for (auto* marker = state_.marker_list; marker != nullptr; marker = marker->next) {
      if (marker->data_length > 6 && std::memcmp(marker->data, "Exif\0", 6) == 0) {
        result_.orientation =
            exif_orientation(std::as_bytes(std::span(marker->data, marker->data_length)));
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
  bool ended_early_ = false;
  StoredImage result_;
};

}  // namespace

StoredImage decode_jpeg(Bytes file) { return JpegDecoder().decode(file); }

}  // namespace litelens
