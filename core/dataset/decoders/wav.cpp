#include "core/dataset/decoders/wav.h"

#include <algorithm>

#include "core/base/error.h"

namespace litelens {
namespace {

void read_wav_format_chunk(Bytes chunk, WavFormat& format) {
  constexpr int kPcm = 1;
  constexpr int kFloat = 3;
  constexpr int kExtensible = 0xfffe;
  require(chunk.size() >= 16, "the sound's format chunk is cut short");
  int encoding = load<std::uint16_t>(chunk, 0);
  if (encoding == kExtensible && chunk.size() >= 26) encoding = load<std::uint16_t>(chunk, 24);
  require(encoding == kPcm || encoding == kFloat,
          "the sound is compressed (format {}); convert it to 16-bit PCM", encoding);
  const auto rate = load<std::uint32_t>(chunk, 4);
  const int bits = load<std::uint16_t>(chunk, 14);
  format.channels = load<std::uint16_t>(chunk, 2);
  format.value_bytes = (bits + 7) / 8;
  format.is_float = encoding == kFloat;
  const bool usual_bits = format.is_float ? bits == 32 || bits == 64 : bits >= 8 && bits <= 32;
  require(usual_bits && format.channels > 0 && rate > 0 && rate <= kHighestSampleRate &&
              load<std::uint16_t>(chunk, 12) == format.frame_bytes(),
          "the sound's format is damaged: {} channels of {} bits at {} Hz", format.channels, bits,
          rate);
  format.rate = static_cast<int>(rate);
}

double wav_value(const WavFormat& format, Bytes frames, std::size_t at) {
  if (format.is_float) {
    return format.value_bytes == 4 ? load<float>(frames, at) : load<double>(frames, at);
  }
  if (format.value_bytes == 1) return (load<std::uint8_t>(frames, at) - 128) / 128.0;
  std::uint32_t bits = 0;
  std::memcpy(&bits, frames.data() + at, format.value_bytes);
  return static_cast<std::int32_t>(bits << (32 - 8 * format.value_bytes)) * 0x1p-31;
}

}  // namespace

WavFormat parse_wav(Bytes file) {
  const std::string_view text = as_text(file);
  require(text.size() >= 12 && (text.starts_with("RIFF") || text.starts_with("RF64")) &&
              text.substr(8, 4) == "WAVE",
          "this is not a WAV file; convert it to 16-bit PCM WAV");
  WavFormat format;
  for (std::uint64_t at = 12; at + 8 <= file.size();) {
    const std::string_view name = text.substr(at, 4);
    std::uint64_t size = load<std::uint32_t>(file, at + 4);
    at += 8;
    const std::uint64_t left = file.size() - at;
    if (name == "fmt ") read_wav_format_chunk(file.subspan(at, std::min(size, left)), format);
    if (name == "data") {
      require(format.rate > 0, "the sound has no format chunk before its data");
      // A recorder that writes to a pipe cannot go back, and leaves 0 or nearly 2^31 or 2^32.
      const bool unknown_size =
          size == 0 || (size >= 0x7fff0000 && size > left) || size == 0xffffffff;
      if (unknown_size) size = left;
      require(size <= left, "the sound is cut short: {} of its {} bytes are there", left, size);
      format.data_offset = at;
      format.frames = static_cast<std::int64_t>(size / format.frame_bytes());
      require(format.frames > 0, "the sound is empty");
      return format;
    }
    at += size + size % 2;
  }
  fail("the sound has no data; it may be cut short");
}

std::vector<double> decode_wav_frames(const WavFormat& format, Bytes frames) {
  std::vector<double> values(frames.size() / format.frame_bytes() * format.channels);
  for (std::size_t index = 0; index < values.size(); ++index) {
    values[index] = wav_value(format, frames, index * format.value_bytes);
  }
  return values;
}

}  // namespace litelens
