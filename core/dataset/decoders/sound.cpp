#include "core/dataset/decoders/sound.h"

#include <sndfile.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <numeric>

#include "core/base/checked.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/dataset/decoders/memory_stream.h"
#include "core/dataset/decoders/resampler.h"
#include "core/formats/file_format.h"

namespace litelens {
namespace {

// libsndfile keeps the error of a failed opening in a global.
std::mutex sound_opening_mutex;

// FLAC, which packs silence tightest, needs more than a byte for this many frames.
constexpr std::int64_t kMostFramesInAByte = 8192;

// Four bytes, of which `bits` count in each.
std::size_t big_endian_at(std::string_view text, std::size_t at, int bits = 8) {
  std::size_t number = 0;
  for (const unsigned char byte : text.substr(std::min(at, text.size()), 4))
    number = number << bits | byte;
  return number;
}

void require_sound_bytes(std::size_t there, std::size_t declared) {
  require(declared <= there, "the sound is cut short: {} of its {} bytes are there", there,
          declared);
}

class SoundFile {
 public:
  explicit SoundFile(Bytes file) : stream_{file} {
    // A recorder that writes to a pipe cannot go back, and may leave the size of the data at 0.
    const std::size_t empty =
        as_text(file).substr(0, 256).find(std::string_view("data\0\0\0\0", 8));
    if (as_text(file).starts_with("RIFF") && empty != std::string_view::npos) {
      unknown_size_at_ = static_cast<std::int64_t>(empty) + 4;
    }
    SF_VIRTUAL_IO callbacks{
        .get_filelen = [](void* self) -> sf_count_t { return std::ssize(stream_of(self).bytes); },
        .seek = [](sf_count_t offset, int whence, void* self) -> sf_count_t {
          return stream_of(self).seek(offset, whence);
        },
        .read = supply,
        .tell = [](void* self) -> sf_count_t { return stream_of(self).position; }};
    const std::scoped_lock lock(sound_opening_mutex);
    file_.reset(sf_open_virtual(&callbacks, SFM_READ, &info_, this));
    if (file_) return;
    const FileFormat* format = format_by_signature(file);
    if (format != nullptr &&
        (format->content != FileFormat::Content::Sound || format->name == "AAC")) {
      fail(
          "this is {}, whatever its name says, and is not read as a sound. Convert it to WAV or "
          "FLAC",
          format->phrase);
    }
    fail("the sound is cut short, damaged, or not WAV, FLAC, Ogg, MP3 or AIFF: {}",
         printable(sf_strerror(nullptr)));
  }
  SoundFile(const SoundFile&) = delete;
  SoundFile& operator=(const SoundFile&) = delete;

  SoundFormat format() const { return {info_.samplerate, info_.channels, info_.frames}; }
  bool is_mp3() const { return (info_.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG; }

  // libsndfile shortens a sound to what is there, without a word.
  void require_declared_data() const {
    const std::string_view text = as_text(stream_.bytes);
    if (text.starts_with("OggS")) {
      const std::string_view last_page = text.substr(text.rfind("OggS"));
      require(last_page.size() > 5 && (last_page[5] & 4) != 0,
              "the sound is cut short: its last Ogg page is missing");
    }
    if (text.starts_with("FORM")) require_sound_bytes(text.size(), big_endian_at(text, 4));
    SF_CHUNK_INFO chunk{.id = "data", .id_size = 4};
    SF_CHUNK_ITERATOR* found = sf_get_chunk_iterator(file_.get(), &chunk);
    if (found == nullptr || sf_get_chunk_size(found, &chunk) != 0) return;
    const std::size_t data = std::min(text.find("data"), text.size() - 8) + 8;
    const bool unknown = chunk.datalen >= 0x7fff0000;
    if (!unknown) require_sound_bytes(text.size() - data, chunk.datalen);
  }

  bool seek(std::int64_t frame) {
    return frame == 0 || sf_seek(file_.get(), frame, SEEK_SET) == frame;
  }

  // Hands over up to `count` frames in pieces, and returns how many there were.
  template <typename Take>
  std::int64_t read(std::int64_t count, const Take& take) {
    const std::int64_t each = std::clamp<std::int64_t>(count, 1, 65'536 / info_.channels);
    std::vector<float> piece(each * info_.channels);
    std::int64_t done = 0;
    while (done < count) {
      const sf_count_t frames =
          sf_readf_float(file_.get(), piece.data(), std::min(each, count - done));
      if (frames <= 0) break;
      take(std::span<const float>(piece).first(frames * info_.channels));
      done += frames;
    }
    return done;
  }

 private:
  static MemoryStream& stream_of(void* self) { return static_cast<SoundFile*>(self)->stream_; }

  static sf_count_t supply(void* out, sf_count_t size, void* self) {
    const std::int64_t start = stream_of(self).position;
    const std::int64_t given = stream_of(self).read(out, size);
    const std::int64_t field = static_cast<SoundFile*>(self)->unknown_size_at_;
    for (std::int64_t at = std::max(start, field); at < std::min(start + given, field + 4); ++at) {
      static_cast<unsigned char*>(out)[at - start] = 0xff;
    }
    return given;
  }

  MemoryStream stream_;
  std::int64_t unknown_size_at_ = -4;
  SF_INFO info_{};
  std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file_{nullptr, sf_close};
};

// Encoders put the numbers of frames and bytes into the first frame. Seeking to the end instead
// would make the decoder print complaints about a file that is whole.
bool mp3_vouches_for_length(Bytes file) {
  const std::string_view text = as_text(file);
  const std::size_t start =
      std::min(text.starts_with("ID3") ? 10 + big_endian_at(text, 6, 7) : 0, text.size());
  const std::string_view frame = text.substr(start, 64);
  const std::size_t tag = std::min(frame.find("Xing"), frame.find("Info"));
  if (tag == std::string_view::npos || (big_endian_at(text, start + tag + 4) & 3) != 3)
    return false;
  require_sound_bytes(text.size(), big_endian_at(text, start + tag + 12));
  return true;
}

void append_mixed(std::span<const float> frames, int from, int to, std::vector<float>& out) {
  if (from == to) {
    out.insert(out.end(), frames.begin(), frames.end());
    return;
  }
  for (const float* frame = frames.data(); frame < frames.data() + frames.size(); frame += from) {
    const auto mean = static_cast<float>(std::accumulate(frame, frame + from, 0.0) / from);
    for (int channel = 0; channel < to; ++channel) out.push_back(mean);
  }
}

}  // namespace

SoundFormat check_sound(Bytes file) {
  require(!file.empty(), "the file is empty");
  SoundFile sound(file);
  SoundFormat format = sound.format();
  require(format.rate >= 100 && format.rate <= kHighestSampleRate,
          "the sound is damaged: its sample rate is {} Hz", format.rate);
  sound.require_declared_data();
  const std::int64_t most = std::ssize(file) * kMostFramesInAByte;
  const auto ignore = [](std::span<const float>) {};
  const auto has_last_frame = [&] {
    return sound.is_mp3() ? mp3_vouches_for_length(file)
                          : sound.seek(format.frames - 1) && sound.read(1, ignore) == 1;
  };
  if (format.frames > 0 && format.frames <= most && has_last_frame()) {
    return format;
  }
  // A stream may not know its length, that of an MP3 file may be an estimate, and some encodings
  // cannot seek.
  const std::int64_t declared = format.frames;
  format.frames = SoundFile(file).read(most, ignore);
  require(format.frames > 0, "the sound is empty or cut short");
  require(format.frames >= declared || declared == SF_COUNT_MAX || sound.is_mp3(),
          "the sound is cut short: {} of its {} frames are there", format.frames, declared);
  return format;
}

std::vector<float> decode_sound(Bytes file, const SoundFormat& stored, const SoundFormat& wanted,
                                std::int64_t first, std::int64_t count) {
  SoundFile sound(file);
  require(sound.format().channels == stored.channels, "the sound has changed");
  // Reading starts where frames of both rates coincide, and early enough for the filter, or an MP3
  // decoder, to have settled by `first`.
  const int common = std::gcd(stored.rate, wanted.rate);
  const std::int64_t stored_period = stored.rate / common;
  const std::int64_t wanted_period = wanted.rate / common;
  std::int64_t margin = stored.rate == wanted.rate
                            ? 0
                            : ceil_div<std::int64_t>(512, std::min(stored_period, wanted_period));
  if (sound.is_mp3()) margin += ceil_div<std::int64_t>(16'384, stored_period);
  const std::int64_t periods = std::max<std::int64_t>(first / wanted_period - margin, 0);
  const std::int64_t start = periods * stored_period;
  const std::int64_t end =
      std::min((ceil_div(first + count, wanted_period) + margin) * stored_period, stored.frames);
  if (!sound.seek(start)) sound.read(start, [](std::span<const float>) {});

  Resampler resampler(stored.rate, wanted, first - periods * wanted_period, count);
  std::vector<float> mixed;
  const std::int64_t frames = sound.read(end - start, [&](std::span<const float> piece) {
    mixed.clear();
    append_mixed(piece, stored.channels, wanted.channels, mixed);
    resampler.add(mixed);
  });
  require(frames == end - start, "the sound is damaged after {} frames", start + frames);
  return resampler.finish();
}

}  // namespace litelens
