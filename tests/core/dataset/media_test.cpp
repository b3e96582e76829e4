#include <gmock/gmock.h>
#include <stb_image_write.h>

#include <cmath>
#include <numbers>

#include "core/dataset/decoders/image.h"
#include "tests/core/dataset/sample_builder.h"
#include "tests/support/files.h"

namespace litelens::test {
namespace {

using namespace testing;

std::string encoded(const Image& image, ImageFormat format) {
  std::string file;
  const auto append = [](void* text, void* data, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(data), size);
  };
  const auto& [width, height, channels, pixels] = image;
  if (format == ImageFormat::Png) {
    stbi_write_png_to_func(append, &file, width, height, channels, pixels.data(), 0);
  } else if (format == ImageFormat::Bmp) {
    stbi_write_bmp_to_func(append, &file, width, height, channels, pixels.data());
  } else {
    stbi_write_jpg_to_func(append, &file, width, height, channels, pixels.data(), 100);
  }
  return file;
}

std::string with_orientation(std::string jpeg, std::uint16_t orientation) {
  const std::string exif =
      std::string("Exif\0\0II", 8) +
      raw_of<std::uint16_t>({42, 8, 0, 1, 0x112, 3, 1, 0, orientation, 0, 0, 0});
  return jpeg.insert(2, "\xff\xe1" + std::string{0, static_cast<char>(exif.size() + 2)} + exif);
}

Image four_colours() { return {2, 2, 3, {255, 0, 0, 0, 255, 0, 0, 0, 255, 51, 102, 204}}; }

class Media : public Test {
 protected:
  std::vector<double> prepared(const Image& image, const InputSpec& input,
                               const ImageOptions& options) {
    const auto path = folder_.write("a.PNG", encoded(image, ImageFormat::Png));
    return stored_values(dataset_at(input, {.path = path, .image = options}));
  }

  Dataset heard(const std::string& wav, const Shape& shape, int rate = 0) {
    return dataset_at({"x", Type::Float32, shape},
                      {.path = folder_.write("a.WAV", wav), .sample_rate = rate});
  }

  const InputSpec colour_{"x", Type::Float32, {1, 2, 2, 3}};
  TempDir folder_;
};

TEST_F(Media, EveryImageFormatDecodesAndFailsWhenCutShort) {
  for (const auto format : {ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Jpeg}) {
    const std::string file = encoded(four_colours(), format);
    const auto pixels = decode_image(bytes_of(file), 3).pixels;
    ASSERT_EQ(pixels.size(), 12U);
    for (std::size_t at = 0; at < 12; ++at) {
      EXPECT_NEAR(pixels[at], four_colours().pixels[at], format == ImageFormat::Jpeg ? 4 : 0);
    }
    for (std::size_t size = 0; size + 24 < file.size(); size += 3) {
      EXPECT_THROW(decode_image(bytes_of(file).first(size), 3), Error) << size;
    }
  }
}

TEST_F(Media, ExifOrientationTurnsThePictureUpright) {
  const std::string jpeg = encoded({3, 2, 1, {0, 50, 100, 150, 200, 250}}, ImageFormat::Jpeg);
  const std::vector<std::string> upright = {"012345", "210543", "543210", "345012",
                                            "031425", "304152", "524130", "251403"};
  for (std::uint16_t orientation = 1; orientation <= 8; ++orientation) {
    const Image image = decode_image(bytes_of(with_orientation(jpeg, orientation)), 1);
    std::string order;
    for (const int level : image.pixels) order += static_cast<char>('0' + (level + 25) / 50);
    EXPECT_EQ(order, upright[orientation - 1]) << orientation;
    EXPECT_EQ(image.width, orientation < 5 ? 3 : 2);
  }
}

TEST_F(Media, PixelScalingIsNeverGuessed) {
  EXPECT_THROW(prepared(four_colours(), colour_, {}), NormalizationNeeded);
  InputSpec described = colour_;
  described.normalization = {{51}, {51}};
  EXPECT_THAT(prepared(four_colours(), described, {}),
              ElementsAre(4, -1, -1, -1, 4, -1, -1, -1, 4, 0, 1, 3));
  EXPECT_EQ(prepared(four_colours(), described, {PixelRange::ZeroTo255})[11], 204);
}

TEST_F(Media, PixelsFollowTheChosenRangeOrderAndLayout) {
  EXPECT_NEAR(prepared(four_colours(), colour_, {PixelRange::ZeroToOne})[9], 0.2, 1e-7);
  EXPECT_NEAR(prepared(four_colours(), colour_, {PixelRange::MinusOneToOne})[9], -0.6, 1e-7);
  EXPECT_NEAR(prepared(four_colours(), colour_, {PixelRange::ImageNet})[11], (0.8 - 0.406) / 0.225,
              1e-6);
  EXPECT_NEAR(prepared(four_colours(), colour_, {.range = PixelRange::ImageNet, .bgr = true})[9],
              (0.8 - 0.406) / 0.225, 1e-6);
  EXPECT_THAT(prepared(four_colours(), {"x", Type::Float32, {1, 3, 2, 2}},
                       {PixelRange::Custom, {{0, 1, 2}, {1}}, true}),
              ElementsAre(0, 0, 255, 204, -1, 254, -1, 101, 253, -2, -2, 49));
  const InputSpec quantized{
      .type = Type::Int8, .shape = colour_.shape, .scale = 0.01F, .zero_point = -50};
  EXPECT_EQ(prepared(four_colours(), quantized, {PixelRange::ZeroToOne})[11], 30);
  EXPECT_EQ(prepared(four_colours(), quantized, {PixelRange::Stored})[11], 76);
}

TEST_F(Media, GreyAndAlphaBecomeTheInputsChannels) {
  const ImageOptions plain{PixelRange::ZeroTo255};
  EXPECT_THAT(prepared(four_colours(), {"x", Type::Float32, {1, 2, 2}}, plain),
              ElementsAre(76, 150, 29, 98));
  EXPECT_THAT(prepared({1, 1, 2, {9, 0}}, colour_, plain), AllOf(SizeIs(12), Each(9)));
  EXPECT_EQ(prepared({1, 1, 4, {1, 2, 3, 40}}, {"x", Type::Float32, {1, 2, 2, 4}}, plain)[3], 40);
}

TEST_F(Media, ImagesAreStretchedCroppedOrPadded) {
  const Image wide{4, 2, 1, {0, 70, 140, 210, 0, 70, 140, 210}};
  const auto fitted = [&](std::int64_t side, ImageFit fit) {
    return prepared(wide, {"x", Type::UInt8, {1, side, side, 1}}, {.fit = fit});
  };
  EXPECT_THAT(fitted(2, ImageFit::Stretch), ElementsAre(50, 160, 50, 160));
  EXPECT_THAT(fitted(2, ImageFit::Crop), ElementsAre(70, 140, 70, 140));
  EXPECT_THAT(fitted(4, ImageFit::Pad),
              ElementsAre(0, 0, 0, 0, 0, 70, 140, 210, 0, 70, 140, 210, 0, 0, 0, 0));
  EXPECT_THAT(fitted(-1, ImageFit::Stretch), ElementsAreArray(wide.pixels));
}

TEST_F(Media, EveryWavEncodingGivesTheSameValues) {
  for (const std::string& wav :
       {wav_of(8000, 1, 8, raw_of<std::uint8_t>({192, 0})),
        wav_of(8000, 1, 16, raw_of<std::int16_t>({16384, -32768})),
        wav_of(8000, 1, 24, raw_of<std::uint8_t>({0, 0, 0x40, 0, 0, 0x80})),
        wav_of(8000, 1, 32, raw_of<float>({0.5, -1}), 3),
        wav_of(8000, 2, 32, raw_of<float>({1, 0, -1, -1}), 3)}) {
    EXPECT_THAT(stored_values(heard(wav, {1, 3})), ElementsAre(0.5, -1, 0));
  }
}

TEST_F(Media, LongSoundsAreCutIntoWindows) {
  const std::string wav = wav_of(8000, 1, 32, raw_of<float>({1, 2, 3, 4, 5, 6, 7}), 3);
  ASSERT_EQ(heard(wav, {3}).size(), 2U);
  EXPECT_THAT(stored_values(heard(wav, {3}), 1), ElementsAre(4, 5, 6));
  EXPECT_EQ(sample_of(heard(wav, {1, -1})).shape, (Shape{1, 7}));
  EXPECT_THAT(error_of([&] { heard(wav, {1, 49, 10, 1}); }), HasSubstr("not a waveform"));
}

TEST_F(Media, ResamplingKeepsAToneAndDropsWhatIsTooHigh) {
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

TEST_F(Media, DamagedAndMixedSoundsAreErrors) {
  const std::string wav = wav_of(8000, 1, 16, raw_of<std::int16_t>({1, 2, 3}));
  for (std::size_t size = 0; size < wav.size(); ++size) {
    EXPECT_THAT(error_of([&] { heard(wav.substr(0, size), {3}); }), HasSubstr("a.WAV")) << size;
  }
  EXPECT_THAT(error_of([&] { heard(wav_of(8000, 1, 8, "abc", 7), {3}); }), HasSubstr("compressed"));
  folder_.write("a.WAV", wav);
  folder_.write("b.wav", wav_of(16000, 1, 8, "abc"));
  EXPECT_THAT(error_of([&] { dataset_at({"x", Type::Float32, {3}}, {folder_.path()}); }),
              HasSubstr("set the sample rate"));
}

}  // namespace
}  // namespace litelens::test
