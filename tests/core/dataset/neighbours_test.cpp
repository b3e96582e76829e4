// What lies beside the samples, and the samples that cannot be read.
#include <gmock/gmock.h>

#include "core/dataset/serialize.h"
#include "tests/core/dataset/media_builder.h"
#include "tests/core/dataset/sample_builder.h"
#include "tests/core/formats/archive_builder.h"
#include "tests/support/files.h"

namespace litelens::test {
namespace {

using namespace testing;

class Neighbours : public Test {
 protected:
  Dataset open(bool skip_bad = false) const {
    return Dataset({image_},
                   {.sources = {{.path = folder_.path(), .image = {PixelRange::ZeroTo255}}},
                    .skip_bad = skip_bad,
                    .how_to_skip = "Skip them."});
  }

  void write_many(int count, const std::string& extension, const std::string& content) const {
    for (int index = 0; index < count; ++index)
      folder_.write(fmt::format("{:02}{}", index, extension), content);
  }

  static std::string stack_of(int count) {
    return npy_of("<f4", fmt::format("({}, 2, 2, 3)", count), std::string(48 * count, '\0'));
  }

  static std::string classes(const std::vector<std::int64_t>& numbers) {
    return npy_of("<i8", fmt::format("({},)", numbers.size()), raw_of(numbers));
  }

  const InputSpec image_{"x", Type::Float32, {1, 2, 2, 3}};
  const std::string png_ = encoded(four_colours(), ImageFormat::Png);
  const std::string raw_ = std::string(48, '\0');
  TempDir folder_;
};

TEST_F(Neighbours, FilesOfAFormatThatIsNotReadAreAWarning) {
  folder_.write("a.png", png_);
  write_many(2, ".HEIC", "");
  folder_.write("b.xyz", "something");
  folder_.write(".DS_Store", "");
  EXPECT_THAT(open().warnings(), ElementsAre(HasSubstr("2 HEIC images"), HasSubstr("b.xyz")));
  EXPECT_THAT(error_of([&] { dataset_at(image_, {folder_ / "00.HEIC"}); }),
              HasSubstr("a HEIC image, which is not read"));
  std::filesystem::remove(folder_ / "a.png");
  std::filesystem::remove(folder_ / "b.xyz");
  EXPECT_THAT(error_of([&] { open(); }), AllOf(HasSubstr("no samples"), HasSubstr("HEIC")));
}

TEST_F(Neighbours, APreviewDoesNotEvictRawSamples) {
  write_many(12, ".f32", raw_);
  folder_.write("preview.png", png_);
  const Dataset dataset = dataset_at(image_, {folder_.path()});
  EXPECT_EQ(dataset.size(), 12U);
  EXPECT_THAT(dataset.warnings(), ElementsAre(HasSubstr("preview.png")));
  write_many(3, ".png", png_);
  EXPECT_EQ(open().size(), 16U);
  EXPECT_THAT(open().warnings(), ElementsAre(HasSubstr("several kinds")));
  EXPECT_EQ(open().applied(DatasetOption::Scaling), Applied::ToSome);
}

TEST_F(Neighbours, AKnownFormatIsNeverRawValues) {
  folder_.write("photo", png_);
  EXPECT_EQ(stored_values(open())[11], 204);
  std::filesystem::remove(folder_ / "photo");
  write_many(20, ".bin", raw_);
  folder_.write("z.bin", "GIF89a" + raw_.substr(6));
  EXPECT_THAT(error_of([&] { sample_of(open(), 20); }),
              HasSubstr("z.bin: this is a GIF image, not raw values"));
}

TEST_F(Neighbours, OurOwnExportsAreNotSamples) {
  write_many(2, ".npy", stack_of(3));
  folder_.write("net_profile.csv", "0,0,1,2,3,4,5,6,7,8,9,10,\n");
  folder_.write("renamed.csv", "0,0,1,2,3,4,5,6,7,8,9,10,\n");
  folder_.write("net_tensor_4.npy", stack_of(1));
  folder_.write("net_histogram_4.png", png_);
  folder_.write("net.png", png_);
  folder_.write("net.tflite", "");
  folder_.write("scan_error.png", png_);
  folder_.write("results.npz", zip_of({{"output_0.npy", stack_of(6)}}));
  folder_.write("net.npz", zip_of({{"1_conv.npy", stack_of(8)}, {"2_bias.npy", classes({1, 2})}}));
  const Dataset dataset = open();
  EXPECT_EQ(dataset.size(), 6U);
  EXPECT_THAT(dataset.warnings(), ElementsAre(HasSubstr("(scan_error.png)")));
  EXPECT_THAT(dataset.description(0), HasSubstr("8 other files skipped"));
}

TEST_F(Neighbours, LabelArraysArePairedWithTheirSamples) {
  folder_.write("x_test.npy", stack_of(2));
  folder_.write("x_train.npy", stack_of(2));
  folder_.write("y_test.npy", classes({1, 2}));
  folder_.write("y_train.npy", classes({3, 4}));
  folder_.write("digits.npy", classes({1, 2, 3, 4}));
  const Dataset dataset = open();
  EXPECT_EQ(dataset.size(), 4U);
  const auto labels = [](const char* name, std::size_t first) {
    return AllOf(testing::Field(&LabelArray::name, name),
                 testing::Field(&LabelArray::first, first));
  };
  ASSERT_THAT(dataset.label_arrays(), ElementsAre(labels("digits.npy", 0), labels("y_test.npy", 0),
                                                  labels("y_train.npy", 2)));
  EXPECT_THAT(dataset.label_arrays()[2].read().numbers, ElementsAre(3, 4));
  EXPECT_THAT(dataset.origin(3), FieldsAre(folder_ / "x_train.npy", "x_train.npy", "", 1, 2, 3));
  EXPECT_THAT(dataset_at(image_, {folder_ / "x_train.npy"}).label_arrays(),
              ElementsAre(labels("y_train.npy", 0)));
  const auto archive = folder_.write("all/a.npz", zip_of({{"x_train.npy", stack_of(2)},
                                                          {"x_test.npy", stack_of(2)},
                                                          {"y_test.npy", classes({5, 6}), true}}));
  EXPECT_THAT(dataset_at(image_, {archive}).label_arrays(), ElementsAre(labels("a.npz:y_test", 2)));
}

TEST_F(Neighbours, AnArrayThatIsNeitherSamplesNorLabelsIsAnError) {
  folder_.write("a.npy", stack_of(2));
  folder_.write("b.npy", npy_of("<f4", "(2, 5)", std::string(40, '\0')));
  EXPECT_THAT(error_of([&] { open(); }), AllOf(HasSubstr("b.npy"), HasSubstr("2×5 float32")));
}

TEST_F(Neighbours, AllBadSamplesAreNamedAtOnceOrSkipped) {
  write_many(5, ".png", png_);
  folder_.write("01.png", png_.substr(0, 50));
  folder_.write("02.png", "");
  EXPECT_THAT(error_of([&] { open(); }), AllOf(StartsWith("2 of 5 samples"), HasSubstr("01.png"),
                                               HasSubstr("02.png"), EndsWith("Skip them.")));
  const Dataset dataset = open(true);
  ASSERT_EQ(dataset.size(), 3U);
  EXPECT_EQ(dataset.sample_name(0), "00.png");
  EXPECT_EQ(dataset.sample_name(1), "03.png");
  EXPECT_THAT(dataset.warnings(), ElementsAre(AllOf(HasSubstr("01.png"), HasSubstr("02.png"))));
}

TEST_F(Neighbours, DamageThatOnlyReadingShowsCanBeSkippedToo) {
  write_many(2, ".png", png_);
  std::string damaged = png_;
  damaged[damaged.find("IDAT") + 4] ^= 1;
  folder_.write("00.png", damaged);
  EXPECT_THAT(error_of([&] { sample_of(open()); }),
              AllOf(HasSubstr("00.png"), EndsWith("Skip them.")));
  const TempDir output;
  std::vector<std::string> skipped;
  serialize_dataset(open(true), output / "raw", {}, &skipped);
  EXPECT_THAT(skipped, ElementsAre(HasSubstr("00.png")));
  EXPECT_EQ(read_file(output / "raw/0001_01.bin").size(), 48U);
}

TEST_F(Neighbours, InputsStayPairedWhenOneHasABadSample) {
  for (const float value : {0.F, 1.F, 2.F}) {
    folder_.write(fmt::format("left/{}.bin", value), value == 1 ? "x" : raw_of<float>({value}));
    folder_.write(fmt::format("1_right_0/{}.bin", value), raw_of<float>({value}));
  }
  const Dataset dataset({{"left", Type::Float32, {1}}, {"right:0", Type::Float32, {1}}},
                        {.sources = {{folder_.path()}, {folder_.path()}}, .skip_bad = true});
  ASSERT_EQ(dataset.size(), 2U);
  Sample right;
  dataset.read(1, 1, right);
  EXPECT_THAT(real_values(right, {}), ElementsAre(2));
}

}  // namespace
}  // namespace litelens::test
