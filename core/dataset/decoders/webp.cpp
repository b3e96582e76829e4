#include <webp/decode.h>
#include <webp/demux.h>

#include <memory>

#include "core/base/error.h"
#include "core/dataset/decoders/image_decoders.h"

namespace litelens {

StoredImage decode_webp(Bytes file) {
  constexpr std::string_view kUnreadable = "the WebP image is cut short or damaged";
  const WebPData data{reinterpret_cast<const std::uint8_t*>(file.data()), file.size()};
  const std::unique_ptr<WebPDemuxer, void (*)(WebPDemuxer*)> parts(WebPDemux(&data),
                                                                   WebPDemuxDelete);
  WebPIterator frame{};
  require(parts && WebPDemuxGetFrame(parts.get(), 1, &frame) != 0, kUnreadable);
  const std::int64_t width = WebPDemuxGetI(parts.get(), WEBP_FF_CANVAS_WIDTH);
  const std::int64_t height = WebPDemuxGetI(parts.get(), WEBP_FF_CANVAS_HEIGHT);
  require_pixels_within("WebP", width, height, most_pixels_believed(file));
  StoredImage stored{Image::blank(width, height, 4)};

  // An animation's first frame may cover only a part. The demuxer has checked that it lies inside.
  const auto place =
      std::span(stored.image.pixels).subspan(stored.image.offset(frame.x_offset, frame.y_offset));
  require(WebPDecodeRGBAInto(frame.fragment.bytes, frame.fragment.size, place.data(), place.size(),
                             4 * stored.image.width) != nullptr,
          kUnreadable);
  if (WebPChunkIterator exif{}; WebPDemuxGetChunk(parts.get(), "EXIF", 1, &exif) != 0) {
    stored.orientation =
        exif_orientation(std::as_bytes(std::span(exif.chunk.bytes, exif.chunk.size)));
  }
  return stored;
}

}  // namespace litelens
