#include <gmock/gmock.h>

#include <numeric>

#include "tests/core/dataset/media_builder.h"
#include "tests/core/dataset/sample_builder.h"
#include "tests/support/files.h"

namespace litelens::test {
namespace {

using namespace testing;

std::string with_orientation(std::string jpeg, std::uint16_t orientation) {
  const std::string exif =
      std::string("Exif\0\0II", 8) +
      raw_of<std::uint16_t>({42, 8, 0, 1, 0x112, 3, 1, 0, orientation, 0, 0, 0});
  return jpeg.insert(2, "\xff\xe1" + std::string{0, static_cast<char>(exif.size() + 2)} + exif);
}

class Images : public Test {
 protected:
  std::vector<double> prepared(const Image& image, const InputSpec& input,
                               const ImageOptions& options) {
    const auto path = folder_.write("a.PNG", encoded(image, ImageFormat::Png));
    return stored_values(dataset_at(input, {.path = path, .image = options}));
  }

  const InputSpec colour_{"x", Type::Float32, {1, 2, 2, 3}};
  TempDir folder_;
};

TEST_F(Images, EveryImageFormatDecodesAndFailsWhenCutShort) {
  for (const auto format : {ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Jpeg,
                            ImageFormat::Webp, ImageFormat::Tiff, ImageFormat::Gif}) {
    const std::string file = encoded(four_colours(), format);
    const auto pixels = decode_image(bytes_of(file), 3).pixels;
    ASSERT_EQ(pixels.size(), 12U);
    for (std::size_t at = 0; at < 12; ++at) {
      EXPECT_NEAR(pixels[at], four_colours().pixels[at], format == ImageFormat::Jpeg ? 4 : 0);
    }
    for (std::size_t size = 0; size + 40 < file.size(); size += 3) {
      EXPECT_THROW(decode_image(bytes_of(file).first(size), 3), Error) << size;
      EXPECT_THROW(check_image(bytes_of(file).first(size)), Error) << size;
    }
  }
}

TEST_F(Images, ExifOrientationTurnsThePictureUpright) {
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

TEST_F(Images, PixelScalingIsNeverGuessed) {
  EXPECT_THROW(prepared(four_colours(), colour_, {}), NormalizationNeeded);
  InputSpec described = colour_;
  described.normalization = {{51}, {51}};
  EXPECT_THAT(prepared(four_colours(), described, {}),
              ElementsAre(4, -1, -1, -1, 4, -1, -1, -1, 4, 0, 1, 3));
  EXPECT_EQ(prepared(four_colours(), described, {PixelRange::ZeroTo255})[11], 204);
}

TEST_F(Images, PixelsFollowTheChosenRangeOrderAndLayout) {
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

TEST_F(Images, GreyAndAlphaBecomeTheInputsChannels) {
  const ImageOptions plain{PixelRange::ZeroTo255};
  EXPECT_THAT(prepared(four_colours(), {"x", Type::Float32, {1, 2, 2}}, plain),
              ElementsAre(76, 150, 29, 98));
  EXPECT_THAT(prepared({1, 1, 2, {9, 0}}, colour_, plain), AllOf(SizeIs(12), Each(9)));
  EXPECT_EQ(prepared({1, 1, 4, {1, 2, 3, 40}}, {"x", Type::Float32, {1, 2, 2, 4}}, plain)[3], 40);
}

TEST_F(Images, ImagesAreStretchedCroppedOrPadded) {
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

// The figures are those of Pillow 12's Image.resize() and TensorFlow 2.19's tf.image.resize().
TEST_F(Images, EachFilterGivesWhatItsLibraryDoes) {
  const Image image{
      7, 5, 1, {0, 255, 30,  200, 10, 90,  255, 250, 0, 0,   255, 255, 17, 60, 5,   120, 240, 33,
                0, 255, 100, 77,  0,  255, 255, 140, 3, 201, 255, 9,   60, 0,  180, 222, 0}};
  const auto expect = [&](ResizeFilter filter, const std::vector<double>& wanted,
                          double tolerance) {
    EXPECT_THAT(prepared(image, {"x", Type::Float32, {1, 2, 3, 1}},
                         {.range = PixelRange::ZeroTo255, .filter = filter}),
                Pointwise(DoubleNear(tolerance), wanted));
  };
  expect(ResizeFilter::Pillow, {101, 133, 114, 96, 132, 121}, 1);
  expect(ResizeFilter::Bicubic, {101, 132, 116, 94, 134, 120}, 0);
  expect(ResizeFilter::Nearest, {0, 255, 17, 0, 255, 3}, 0);
  expect(ResizeFilter::TensorFlow, {105, 241.25, 59.75, 42, 191.25, 88.75}, 1e-3);
  expect(ResizeFilter::OpenCv, {105, 241, 60, 42, 191, 89}, 0);
  expect(ResizeFilter::Area, {105.857, 128.257, 117.914, 94.029, 132.829, 121.743}, 0.5);
}

TEST_F(Images, SixteenBitsAreKept) {
  std::vector<std::uint16_t> levels(20 * 18);
  std::iota(levels.begin(), levels.end(), 3000);
  for (const auto format : {ImageFormat::Png, ImageFormat::Tiff}) {
    const auto path = folder_.write("depth.png", encoded_wide(20, 18, levels, format));
    const auto values = [&](Type type, PixelRange range) {
      return stored_values(
          dataset_at({"x", type, {1, 18, 20, 1}}, {.path = path, .image = {range}}));
    };
    EXPECT_FLOAT_EQ(values(Type::Float32, PixelRange::ZeroToOne)[1], 3001 / 65535.0);
    EXPECT_THAT(values(Type::Float32, PixelRange::ZeroTo65535), ElementsAreArray(levels));
    EXPECT_THAT(values(Type::UInt16, PixelRange::FromModel), ElementsAreArray(levels));
    EXPECT_EQ(values(Type::UInt8, PixelRange::FromModel)[0], 12);
  }
}

TEST_F(Images, AJpegMayLackItsEndMarkOrHaveDataAfterIt) {
  const std::string jpeg = encoded(four_colours(), ImageFormat::Jpeg);
  for (const std::string& file : {jpeg.substr(0, jpeg.size() - 2), jpeg + "a phone's trailer"}) {
    const InputSource source{.path = folder_.write("a.jpg", file),
                             .image = {PixelRange::ZeroTo255}};
    EXPECT_NEAR(stored_values(dataset_at(colour_, source))[11], 204, 4);
  }
}

TEST_F(Images, AHeaderCannotAskForMoreThanItsFileHolds) {
  const auto refusal = [](ImageFormat format, std::string_view mark, std::size_t after,
                          const std::string& sizes) {
    std::string file = encoded(four_colours(), format);
    file.replace(file.find(mark) + after, sizes.size(), sizes);
    return error_of([&] { decode_image(bytes_of(file), 3); });
  };
  const auto too_small = HasSubstr("too small for its 15420×15420 pixels");
  EXPECT_THAT(refusal(ImageFormat::Bmp, "BM", 18, raw_of<std::int32_t>({15420, 15420})), too_small);
  EXPECT_THAT(refusal(ImageFormat::Jpeg, "\xff\xc0", 5, "<<<<"), too_small);
  EXPECT_THAT(refusal(ImageFormat::Gif, "GIF", 6, "<<<<"), too_small);
}

}  // namespace
}  // namespace litelens::test
