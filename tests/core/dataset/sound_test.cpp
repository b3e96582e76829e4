#include <gmock/gmock.h>
#include <sndfile.h>

#include <cmath>
#include <numbers>

#include "tests/core/dataset/media_builder.h"
#include "tests/core/dataset/sample_builder.h"
#include "tests/support/files.h"

namespace litelens::test {
namespace {

using namespace testing;

std::vector<float> tone_of(double hertz, int rate, std::int64_t first, std::size_t count) {
  std::vector<float> values(count);
  for (float& value : values)
    value = static_cast<float>(
        0.5 * std::sin(2 * std::numbers::pi * hertz * static_cast<double>(first++) / rate));
  return values;
}

class Sounds : public Test {
 protected:
  Dataset heard(const std::string& file, const Shape& shape, int rate = 0) {
    return dataset_at({"x", Type::Float32, shape},
                      {.path = folder_.write("a.WAV", file), .sample_rate = rate});
  }

  TempDir folder_;
};

TEST_F(Sounds, OtherFormatsAreReadAndFailWhenCutShort) {
  const std::pair<int, double> formats[] = {{SF_FORMAT_FLAC | SF_FORMAT_PCM_16, 1e-4},
                                            {SF_FORMAT_OGG | SF_FORMAT_VORBIS, 0.05},
                                            {SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, 0.05},
                                            {SF_FORMAT_AIFF | SF_FORMAT_PCM_16, 1e-4}};
  for (const auto& [format, tolerance] : formats) {
    const std::string file = encoded_sound(tone_of(440, 16000, 0, 8000), 16000, format);
    const Dataset dataset = heard(file, {1000});
    EXPECT_EQ(dataset.size(), 8U);
    EXPECT_THAT(stored_values(dataset, 3),
                Pointwise(DoubleNear(tolerance), tone_of(440, 16000, 3000, 1000)));
    EXPECT_THAT(error_of([&] { heard(file.substr(0, 100), {1000}); }), HasSubstr("cut short"));
    EXPECT_THAT(error_of([&] { heard(file.substr(0, file.size() * 9 / 10), {1000}); }),
                HasSubstr("cut short"));
  }
}

TEST_F(Sounds, ALongSoundIsResampledWithoutSeams) {
  // This window holds frame 2^18, where one block of the decoder ends.
  const Dataset dataset =
      heard(wav_of(11025, 1, 32, raw_of(tone_of(440, 11025, 0, 200'000)), 3), {1000}, 16000);
  EXPECT_THAT(stored_values(dataset, 262),
              Pointwise(DoubleNear(1e-4), tone_of(440, 16000, 262'000, 1000)));
}

TEST_F(Sounds, ARecordingThatNeverLearnedItsLengthIsWhole) {
  for (const std::uint32_t size : {0U, 0x7ffff000U, 0xffffffffU}) {
    std::string wav = wav_of(8000, 1, 16, raw_of<std::int16_t>({16384, 0, -16384}));
    wav.replace(wav.find("data") + 4, 4, raw_of<std::uint32_t>({size}));
    EXPECT_THAT(stored_values(heard(wav, {1, -1})), ElementsAre(0.5, 0, -0.5)) << size;
  }
}

TEST_F(Sounds, EveryWavEncodingGivesTheSameValues) {
  for (const std::string& wav :
       {wav_of(8000, 1, 8, raw_of<std::uint8_t>({192, 0})),
        wav_of(8000, 1, 16, raw_of<std::int16_t>({16384, -32768})),
        wav_of(8000, 1, 24, raw_of<std::uint8_t>({0, 0, 0x40, 0, 0, 0x80})),
        wav_of(8000, 1, 32, raw_of<float>({0.5, -1}), 3),
        wav_of(8000, 2, 32, raw_of<float>({1, 0, -1, -1}), 3)}) {
    EXPECT_THAT(stored_values(heard(wav, {1, 3})), ElementsAre(0.5, -1, 0));
  }
}

TEST_F(Sounds, LongSoundsAreCutIntoWindows) {
  const std::string wav = wav_of(8000, 1, 32, raw_of<float>({1, 2, 3, 4, 5, 6, 7}), 3);
  ASSERT_EQ(heard(wav, {3}).size(), 2U);
  EXPECT_THAT(stored_values(heard(wav, {3}), 1), ElementsAre(4, 5, 6));
  EXPECT_EQ(sample_of(heard(wav, {1, -1})).shape, (Shape{1, 7}));
  EXPECT_THAT(error_of([&] { heard(wav, {1, 49, 10, 1}); }), HasSubstr("not a waveform"));
}

TEST_F(Sounds, ResamplingKeepsAToneAndDropsWhatIsTooHigh) {
  const auto tone = [](double hertz, double seconds) {
    return std::sin(2 * std::numbers::pi * hertz * seconds);
  };
  std::vector<float> values(4410);
  for (int at = 0; at < 4410; ++at) {
    values[at] = static_cast<float>(tone(440, at / 44100.0) + tone(15000, at / 44100.0));
  }
  const auto second =
      stored_values(heard(wav_of(44100, 1, 32, raw_of(values), 3), {400}, 16000), 1);
  for (int at = 0; at < 400; ++at) EXPECT_NEAR(second[at], tone(440, (400 + at) / 16000.0), 1e-3);
}

TEST_F(Sounds, DamagedAndMixedSoundsAreErrors) {
  const std::string wav = wav_of(8000, 1, 16, raw_of<std::int16_t>({1, 2, 3}));
  for (std::size_t size = 0; size < wav.size(); ++size) {
    EXPECT_THAT(error_of([&] { heard(wav.substr(0, size), {3}); }), HasSubstr("a.WAV")) << size;
  }
  EXPECT_THAT(error_of([&] { heard("....ftypM4A isom", {3}); }), HasSubstr("an AAC sound"));
  folder_.write("a.WAV", wav);
  folder_.write("b.wav", wav_of(16000, 1, 8, "abc"));
  EXPECT_THAT(error_of([&] { dataset_at({"x", Type::Float32, {3}}, {folder_.path()}); }),
              HasSubstr("set the sample rate"));
}

}  // namespace
}  // namespace litelens::test
