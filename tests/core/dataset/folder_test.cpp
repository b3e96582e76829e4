#include <gmock/gmock.h>

#include "core/dataset/preview.h"
#include "core/dataset/serialize.h"
#include "tests/core/dataset/sample_builder.h"
#include "tests/support/files.h"

namespace litelens::test {
namespace {

using namespace testing;

InputSpec float_pair() { return {"x", Type::Float32, {1, 2}}; }

InputSpec quantized_pair() {
  return {.name = "q", .type = Type::Int8, .shape = {1, 2}, .scale = 0.5F, .zero_point = 10};
}

TEST(Dataset, ByteSizedSampleForFloatInputIsExplained) {
  const TempDir folder;
  folder.write("good.bin", std::string(691'200, '\0'));
  folder.write("small.bin", std::string(172'800, '\0'));
  EXPECT_THAT(
      error_of([&] { dataset_at({"image", Type::Float32, {1, 240, 240, 3}}, {folder.path()}); }),
      AllOf(HasSubstr("small.bin"),
            HasSubstr("expects 1×240×240×3 float32 = 172,800 values × 4 bytes = 691,200 "
                      "bytes; this file has 172,800 bytes, which fits uint8")));
}

TEST(Dataset, WalksClassFoldersInOrderAndCountsWhatItSkips) {
  const TempDir folder;
  folder.write("dog, großer/1.bin", raw_of<float>({5, 6}));
  folder.write("cat/2.RAW", raw_of<float>({3, 4}));
  folder.write("cat/10", raw_of<float>({1, 2}));
  for (const char* stray : {".DS_Store", "cat/._2.RAW", "cat/Thumbs.db", "README", "labels.txt"}) {
    folder.write(stray, "stray");
  }
  if (kHasLinks) std::filesystem::create_directory_symlink(folder.path(), folder / "cat/loop");
  const Dataset dataset = dataset_at(float_pair(), {folder.path()});
  ASSERT_EQ(dataset.size(), 3U);
  EXPECT_THAT(stored_values(dataset, 0), ElementsAre(1, 2));
  EXPECT_THAT(stored_values(dataset, 2), ElementsAre(5, 6));
  EXPECT_EQ(dataset.sample_name(1), "cat/2.RAW");
  EXPECT_THAT(dataset.description(0), HasSubstr("3 raw files; 5 other files skipped"));
}

TEST(Dataset, EmptyMissingAndUnequalFoldersAreErrors) {
  const TempDir folder;
  folder.write("empty/README.md", "");
  for (const char* name : {"a/1.bin", "a/2.bin", "b/1.bin"})
    folder.write(name, raw_of<float>({1, 2}));
  EXPECT_THAT(error_of([&] { dataset_at(float_pair(), {folder / "empty"}); }),
              HasSubstr("holds no samples"));
  EXPECT_THAT(error_of([&] { dataset_at(float_pair(), {folder / "none"}); }),
              HasSubstr("does not exist"));
  EXPECT_THAT(error_of([&] {
                Dataset({float_pair(), float_pair()},
                        {.sources = {{folder / "a"}, {folder / "b"}}});
              }),
              AllOf(HasSubstr("2 samples"), HasSubstr("1 sample ")));
}

TEST(Dataset, OneUnknownDimensionComesFromEachFilesSize) {
  const TempDir folder;
  folder.write("a.bin", std::string(24, '\0'));
  folder.write("b.bin", std::string(40, '\0'));
  const Dataset dataset = dataset_at({"x", Type::Float32, {-1, -1, 2}}, {folder.path()});
  EXPECT_EQ(sample_of(dataset, 0).shape, (Shape{1, 3, 2}));
  EXPECT_EQ(sample_of(dataset, 1).shape, (Shape{1, 5, 2}));

  const InputSpec picture{"x", Type::Float32, {1, -1, -1, 1}};
  EXPECT_THAT(error_of([&] { dataset_at(picture, {folder.path()}); }),
              HasSubstr("set the input shape"));
  EXPECT_EQ(sample_of(dataset_at(picture, {folder.path(), Shape{1, 2, -1, 1}}), 1).shape,
            (Shape{1, 2, 5, 1}));
}

TEST(Dataset, QuantizedInputTakesItsOwnTypeOrFloat32) {
  const TempDir folder;
  folder.write("a.bin", raw_of<std::int8_t>({-3, 4}));
  folder.write("b.bin", raw_of<float>({-1.25F, 1000}));
  const Dataset dataset = dataset_at(quantized_pair(), {folder.path()});
  EXPECT_THAT(stored_values(dataset, 0), ElementsAre(-3, 4));
  EXPECT_THAT(stored_values(dataset, 1), ElementsAre(7, 127));
  EXPECT_THAT(
      real_values(convert_sample(sample_of(dataset), quantized_pair(), float_pair()), float_pair()),
      ElementsAre(-6.5, -3));
}

TEST(Dataset, SampleThatVanishesOrChangesIsNamed) {
  const TempDir folder;
  const auto first = folder.write("a.bin", raw_of<float>({1, 2}));
  const auto second = folder.write("b.bin", raw_of<float>({1, 2}));
  const Dataset dataset = dataset_at(float_pair(), {folder.path()});
  EXPECT_THAT(error_of([&] { dataset.refuse_to_overwrite(first); }),
              HasSubstr("overwrite a sample"));
  std::filesystem::remove(first);
  std::filesystem::last_write_time(
      second, std::filesystem::last_write_time(second) + std::chrono::seconds(1));
  EXPECT_THAT(error_of([&] { sample_of(dataset, 0); }),
              AllOf(HasSubstr("a.bin"), HasSubstr("was there")));
  EXPECT_THAT(error_of([&] { sample_of(dataset, 1); }),
              AllOf(HasSubstr("b.bin"), HasSubstr("changed")));
}

TEST(Dataset, StringInputTakesTextFiles) {
  const TempDir folder;
  folder.write("a.txt", "one\r\ntwo\n");
  EXPECT_THAT(sample_of(dataset_at({"s", Type::String, {1}}, {folder.path()})).strings,
              ElementsAre("one\r\ntwo"));
  EXPECT_THAT(sample_of(dataset_at({"s", Type::String, {2}}, {folder.path()})).strings,
              ElementsAre("one", "two"));
}

TEST(Dataset, RandomDataKeepsItsRangeAndRepeats) {
  const DatasetRequest request{.random = RandomData{3, -2, 5}};
  const Dataset floats({{"x", Type::Float32, {-1, 500}}}, request);
  EXPECT_EQ(floats.size(), 3U);
  EXPECT_THAT(stored_values(floats), AllOf(SizeIs(500), Each(AllOf(Ge(-2), Le(5))),
                                           Contains(Lt(-1.8)), Contains(Gt(4.8))));
  // The first output of std::mt19937_64 with the seed 0, as the standard defines it.
  EXPECT_FLOAT_EQ(stored_values(floats)[0], -2 + 7 * (2947667278772165694.0 / 0x1p64));
  EXPECT_NE(stored_values(floats, 1), stored_values(floats, 2));
  EXPECT_THAT(stored_values(Dataset({{"ids", Type::Int32, {500}}}, request)),
              AllOf(Each(AllOf(Ge(-2), Le(5))), Contains(-2), Contains(5)));
  EXPECT_THAT(error_of([] { Dataset({float_pair()}, {.random = RandomData{3, 2, 1}}); }),
              HasSubstr("minimum"));
}

TEST(Binding, InputsGoByNameIndexSignatureOrOrder) {
  const TempDir folder;
  const std::string a = folder.write("a, b/1.bin", "").parent_path().string();
  const std::string c = folder.write("c/1.bin", "").parent_path().string();
  const std::vector<InputSpec> inputs = {
      {.name = "serving:0", .tensor = 4, .signature_name = "left"}, {.name = "x,y", .tensor = 0}};
  const std::vector<std::vector<std::string>> calls = {{a + "," + c},
                                                       {a, c},
                                                       {"x,y," + c + ",serving:0," + a},
                                                       {"0," + c, "left," + a},
                                                       {"4," + a + ",0," + c}};
  for (const auto& arguments : calls) {
    EXPECT_THAT(bind_paths(inputs, arguments), ElementsAre(a, c)) << arguments[0];
  }
  const auto refusal = [&](const std::string& argument) {
    return error_of([&] { bind_paths(inputs, {argument}); });
  };
  EXPECT_THAT(refusal(c), HasSubstr("the graph has 2 inputs"));
  EXPECT_THAT(refusal("left," + c), HasSubstr("no folder is given for input 'x,y'"));
  EXPECT_THAT(refusal("left," + c + ",4," + c), HasSubstr("two folders"));
  EXPECT_THAT(refusal("nope," + c + ",4," + c), AllOf(HasSubstr("'nope'"), HasSubstr("serving:0")));
}

TEST(Binding, ShapesAreReadAsPeopleWriteThem) {
  for (const char* text : {"1,-1,80", "1x?x80", "1×?×80", "(1, None, 80)"}) {
    EXPECT_EQ(parse_shape(text), (Shape{1, -1, 80})) << text;
  }
  for (const char* text : {"", "1,0", "1,a", "1.5"}) {
    EXPECT_THAT(error_of([&] { parse_shape(text); }), HasSubstr("is not a shape")) << text;
  }
  EXPECT_THAT(error_of([] { parse_shape("9999999,9999999,9999999"); }), HasSubstr("too large"));
}

TEST(Serialize, WritesPreparedSamplesInOrder) {
  const TempDir folder;
  const auto stack = folder.write("in.npy", npy_of("<f4", "(2, 2)", raw_of<float>({1, 2, 3, 4})));
  const Dataset dataset = dataset_at(quantized_pair(), {stack});
  EXPECT_THAT(serialize_dataset(dataset, folder / "out"), ElementsAre(folder / "out"));
  EXPECT_EQ(read_file(folder / "out/0000_in.bin"), raw_of<std::int8_t>({12, 14}));
  EXPECT_EQ(read_file(folder / "out/0001_in.bin"), raw_of<std::int8_t>({16, 18}));
  EXPECT_THAT(error_of([&] { serialize_dataset(dataset, folder / "out"); }),
              HasSubstr("not empty"));
}

TEST(Serialize, FailureLeavesNothing) {
  const TempDir folder;
  folder.write("in/a.bin", raw_of<float>({1, 2}));
  const auto last = folder.write("in/b.bin", raw_of<float>({1, 2}));
  const Dataset dataset = dataset_at(float_pair(), {folder / "in"});
  std::filesystem::remove(last);
  EXPECT_THAT(error_of([&] { serialize_dataset(dataset, folder / "out"); }), HasSubstr("b.bin"));
  EXPECT_FALSE(std::filesystem::exists(folder / "out"));
}

TEST(Preview, ShowsAnImageOrACurve) {
  const TempDir folder;
  folder.write("a.bin", raw_of<float>({-1, 0, 1, 1, 1, 1, 1, 1, 1}));
  const SamplePreview image =
      preview_sample(dataset_at({"x", Type::Float32, {1, 3, 3, 1}}, {folder.path()}), 0, 0);
  EXPECT_THAT(image.summary, HasSubstr("from -1 to 1"));
  ASSERT_EQ(image.rgb.size(), 27U);
  EXPECT_THAT(std::vector(image.rgb.begin() + 2, image.rgb.begin() + 7),
              ElementsAre(0, 128, 128, 128, 255));
  EXPECT_THAT(preview_sample(dataset_at({"x", Type::Float32, {1, 9}}, {folder.path()}), 0, 0).curve,
              ElementsAre(-1, 0, 1, 1, 1, 1, 1, 1, 1));
}

TEST(Dataset, RawFileThatIsReadAsABatchGetsAWarning) {
  const TempDir folder;
  const InputSpec image{"x", Type::Float32, {-1, 2, 2, 3}};
  const auto of_size = [&](std::size_t bytes) {
    return folder.write("a.bin", std::string(bytes, '\0'));
  };
  EXPECT_THAT(
      told_of(dataset_at(image, {of_size(192)})),
      AllOf(HasSubstr("batch of 4"), HasSubstr("4×4 pixels"), HasSubstr("--input-shape 4,2,2,3")));
  EXPECT_THAT(told_of(dataset_at(image, {of_size(96)})), HasSubstr("float64"));
  EXPECT_THAT(told_of(dataset_at(image, {of_size(48)})), Not(HasSubstr("warning")));
  EXPECT_THAT(told_of(dataset_at(image, {of_size(96), Shape{2, 2, 2, 3}})),
              Not(HasSubstr("warning")));
}

TEST(Dataset, ValuesThatAQuantizedInputClipsGetAWarning) {
  const TempDir folder;
  const InputSpec image{.name = "q", .type = Type::Int8, .shape = {1, 2, 2, 1}, .scale = 1.F / 128};
  const auto told = [&](const std::string& name, const std::string& content,
                        PixelRange range = PixelRange::FromModel) {
    return told_of(dataset_at(image, {.path = folder.write(name, content), .image = {range}}));
  };
  const auto clipped = HasSubstr("warning: 25% of the values");
  const auto silent = Not(HasSubstr("warning"));
  const std::string pixels = npy_of("|u1", "(2, 2)", raw_of<std::uint8_t>({0, 0, 0, 255}));
  EXPECT_THAT(told("a.bin", raw_of<float>({-1, 0, 1, 9})), clipped);
  EXPECT_THAT(told("a.npy", npy_of("<f8", "(2, 2)", raw_of<double>({-9, 0, 1, 1}))), clipped);
  EXPECT_THAT(told("a.npy", pixels, PixelRange::ZeroTo255), clipped);
  EXPECT_THAT(told("a.npy", pixels, PixelRange::MinusOneToOne), silent);
  EXPECT_THAT(told("a.npy", pixels, PixelRange::Stored), silent);
  EXPECT_THAT(told("a.bin", raw_of<std::int8_t>({-128, -128, 127, 127})), silent);
  EXPECT_THAT(told_of(Dataset({image}, {.random = RandomData{1, 0, 4}})),
              HasSubstr("75% of the random"));
  EXPECT_THAT(told_of(Dataset({image}, {.random = RandomData{}})), silent);
}

TEST(Dataset, SamplesComeInTheByteOrderOfTheirWholePaths) {
  const TempDir folder;
  for (const char* name : {"a/1.bin", "a-b/1.bin", "a.bin"})
    folder.write(name, raw_of<float>({1, 2}));
  const Dataset dataset = dataset_at(float_pair(), {folder.path()});
  EXPECT_EQ(dataset.sample_name(0), "a-b/1.bin");
  EXPECT_EQ(dataset.sample_name(2), "a/1.bin");
}

TEST(Serialize, RefusesAFolderInsideTheDataset) {
  const TempDir folder;
  folder.write("in/a.bin", raw_of<float>({1, 2}));
  if (kHasLinks) std::filesystem::create_directory_symlink(folder / "in", folder / "link");
  const Dataset dataset = dataset_at(float_pair(), {folder / "in"});
  for (const char* output : {"in/new/raw", kHasLinks ? "link/new" : "IN/new"}) {
    EXPECT_THAT(error_of([&] { serialize_dataset(dataset, folder / output); }),
                HasSubstr("inside the dataset"));
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "in/new"));
  EXPECT_THAT(serialize_dataset(dataset, folder / "in_raw"), SizeIs(1));
}

}  // namespace
}  // namespace litelens::test
