#include <tiffio.h>

#include <algorithm>
#include <array>
#include <memory>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/dataset/decoders/image_decoders.h"
#include "core/dataset/decoders/memory_stream.h"

namespace litelens {
namespace {

class TiffDecoder {
 public:
  explicit TiffDecoder(Bytes file) : stream_{file} {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_message, &message_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_message, nullptr);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(),
                                        static_cast<tmsize_t>(4 * most_pixels_believed(file)));
    tiff_.reset(TIFFClientOpenExt(
        "", "rm", &stream_,
        [](thandle_t stream, void* out, tmsize_t size) -> tmsize_t {
          return static_cast<MemoryStream*>(stream)->read(out, size);
        },
        [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; },
        [](thandle_t stream, toff_t offset, int whence) -> toff_t {
          return static_cast<MemoryStream*>(stream)->seek(static_cast<std::int64_t>(offset),
                                                          whence);
        },
        [](thandle_t) { return 0; },
        [](thandle_t stream) -> toff_t { return static_cast<MemoryStream*>(stream)->bytes.size(); },
        nullptr, nullptr, options.get()));
    check(tiff_ != nullptr);
    width_ = field<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
    height_ = field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
    bits_ = field(TIFFTAG_BITSPERSAMPLE);
    samples_ = field(TIFFTAG_SAMPLESPERPIXEL);
    require(bits_ <= 16 && field(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_UINT && samples_ <= 4,
            "the TIFF image holds other numbers than pixels of up to 4 channels and 16 bits. Save "
            "them as .npy");
    const bool plain = field(TIFFTAG_COMPRESSION) == COMPRESSION_NONE;
    require_pixels_within(
        "TIFF", width_, height_,
        plain ? file.size() * 8 / std::max(bits_, 1) : most_pixels_believed(file));
    const std::uint32_t last =
        (is_tiled() ? TIFFNumberOfTiles(tiff()) : TIFFNumberOfStrips(tiff())) - 1;
    require(slice(file, TIFFGetStrileOffset(tiff(), last), TIFFGetStrileByteCount(tiff(), last))
                .has_value(),
            "the TIFF image is cut short");
  }
  TiffDecoder(const TiffDecoder&) = delete;
  TiffDecoder& operator=(const TiffDecoder&) = delete;

  ImageTraits traits() const { return {bits_ == 16, TIFFLastDirectory(tiff()) == 0}; }

  StoredImage decode() {
    const int colours = field(TIFFTAG_PHOTOMETRIC);
    const bool levels = (colours == PHOTOMETRIC_MINISBLACK && samples_ <= 2) ||
                        (colours == PHOTOMETRIC_RGB && samples_ >= 3);
    const int orientation = field(TIFFTAG_ORIENTATION);
    if (levels && bits_ == 8) {
      return {read_levels<std::uint8_t>(Image::blank(width_, height_, samples_), &Image::pixels),
              orientation};
    }
    if (levels && bits_ == 16) {
      return {read_levels<std::uint16_t>(Image::blank_fine(width_, height_, samples_, 65'535),
                                         &Image::fine),
              orientation};
    }
    require(bits_ <= 8, "the colours of this {}-bit TIFF image would lose bits; save it as PNG",
            bits_);
    // Palettes, inks and the rest. This interface would blend alpha and drop low bytes.
    Image image = Image::blank(width_, height_, 4);
    check(TIFFReadRGBAImageOriented(tiff(), width_, height_,
                                    reinterpret_cast<std::uint32_t*>(image.pixels.data()),
                                    orientation, /*stop_on_error=*/1) != 0);
    return {std::move(image), orientation};
  }

 private:
  static int keep_message(TIFF* /*tiff*/, void* message, const char* /*module*/, const char* format,
                          va_list values) {
    std::array<char, 200> text{};
    std::vsnprintf(text.data(), text.size(), format, values);
    if (message != nullptr) *static_cast<std::string*>(message) = text.data();
    return 1;
  }

  TIFF* tiff() const { return tiff_.get(); }
  bool is_tiled() const { return TIFFIsTiled(tiff()) != 0; }

  void check(bool succeeded) const {
    if (!succeeded) fail("the TIFF image is cut short or damaged: {}", printable(message_));
  }

  template <typename T = std::uint16_t>
  T field(std::uint32_t tag) const {
    T value = 0;
    TIFFGetFieldDefaulted(tiff(), tag, &value);
    return value;
  }

  // A piece is a tile or a strip, of all channels or of one.
  template <typename Stored, typename Levels>
  Image read_levels(Image image, Levels Image::* levels) {
    const std::int64_t across = is_tiled() ? field<std::uint32_t>(TIFFTAG_TILEWIDTH) : width_;
    const std::int64_t down = is_tiled()
                                  ? field<std::uint32_t>(TIFFTAG_TILELENGTH)
                                  : std::min(field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), height_);
    check(across > 0 && down > 0);
    require_pixels_within("TIFF", across, down,
                          std::max<std::uint64_t>(1 << 22, std::uint64_t{2} * width_ * height_));
    const int together = field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? 1 : samples_;
    std::vector<Stored> piece(across * down * together);
    std::uint32_t index = 0;
    for (int channel = 0; channel < samples_; channel += together) {
      for (std::int64_t top = 0; top < height_; top += down) {
        for (std::int64_t left = 0; left < width_; left += across) {
          const std::int64_t rows = std::min(down, height_ - top);
          const auto bytes = static_cast<tmsize_t>(rows * across * together * sizeof(Stored));
          check((is_tiled() ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
                    tiff(), index++, piece.data(), bytes) == bytes);
          for (std::int64_t y = 0; y < rows; ++y) {
            auto* out = &(
                image.*
                levels)[image.offset(static_cast<int>(left), static_cast<int>(top + y)) + channel];
            for (std::int64_t x = 0; x < std::min(across, width_ - left); ++x) {
              std::copy_n(&piece[(y * across + x) * together], together, out + x * samples_);
            }
          }
        }
      }
    }
    return image;
  }

  MemoryStream stream_;
  std::string message_;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
  std::uint32_t width_ = 0;
  std::uint32_t height_ = 0;
  int bits_ = 0;
  int samples_ = 0;
};

}  // namespace

StoredImage decode_tiff(Bytes file) { return TiffDecoder(file).decode(); }

ImageTraits tiff_traits(Bytes file) { return TiffDecoder(file).traits(); }

}  // namespace litelens
