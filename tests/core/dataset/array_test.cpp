#include <gmock/gmock.h>

#include <atomic>
#include <numeric>
#include <thread>

#include "core/dataset/sources/array_bytes.h"
#include "core/formats/zip/zip_directory.h"
#include "tests/core/dataset/sample_builder.h"
#include "tests/core/formats/archive_builder.h"
#include "tests/support/files.h"

namespace litelens::test {
namespace {

using namespace testing;

class Arrays : public Test {
 protected:
  Dataset open(const std::string& content, const InputSpec& input,
               const std::string& name = "a.npy") {
    return dataset_at(input, {folder_.write(name, content)});
  }

  static std::string counting(std::size_t count) {
    std::vector<float> values(count);
    std::iota(values.begin(), values.end(), 0.F);
    return raw_of(values);
  }

  const InputSpec grid_{"x", Type::Float32, {1, 2, 3, 1}};
  TempDir folder_;
};

TEST_F(Arrays, AxesOfSizeOneMayBeLeftOut) {
  for (const char* shape : {"(1, 2, 3, 1)", "(2, 3, 1)", "(1, 2, 3)", "(2, 3)", "(6,)"}) {
    const Dataset dataset = open(npy_of("<f4", shape, counting(6)), grid_);
    EXPECT_EQ(dataset.size(), 1U) << shape;
    EXPECT_EQ(sample_of(dataset).shape, grid_.shape) << shape;
  }
  EXPECT_THAT(error_of([&] { open(npy_of("<f4", "(3, 2)", counting(6)), grid_); }),
              AllOf(HasSubstr("a.npy"), HasSubstr("expects 1×2×3×1"), HasSubstr("3×2 float32")));
}

TEST_F(Arrays, FirstAxisStacksSamples) {
  for (const char* shape : {"(4, 1, 2, 3, 1)", "(4, 2, 3, 1)", "(4, 2, 3)", "(4, 6)"}) {
    const Dataset dataset = open(npy_of("<f4", shape, counting(24)), grid_);
    ASSERT_EQ(dataset.size(), 4U) << shape;
    EXPECT_THAT(stored_values(dataset, 3), ElementsAre(18, 19, 20, 21, 22, 23)) << shape;
    EXPECT_EQ(dataset.sample_name(3), "a.npy[3]");
  }
  const std::string rows = npy_of("<f4", "(4, 6)", counting(24));
  EXPECT_EQ(open(rows, {"x", Type::Float32, {-1, 6}}).size(), 4U);
  EXPECT_EQ(open(rows, {"x", Type::Float32, {2, 6}}).size(), 2U);
  EXPECT_EQ(sample_of(open(rows, {"x", Type::Float32, {1, -1, 6}})).shape, (Shape{1, 4, 6}));
}

TEST_F(Arrays, ByteOrderFortranOrderAndOtherTypesAreConverted) {
  const InputSpec row{"x", Type::Float32, {1, 3}};
  EXPECT_THAT(stored_values(open(npy_of("<f8", "(3,)", raw_of<double>({1, 2.5, -3})), row)),
              ElementsAre(1, 2.5, -3));
  EXPECT_THAT(stored_values(open(npy_of(">i2", "(3,)", std::string("\1\0\0\2\xff\xff", 6)), row)),
              ElementsAre(256, 2, -1));
  const std::string columns = npy_of("<f4", "(2, 3)", counting(6), true);
  EXPECT_THAT(stored_values(open(columns, grid_)), ElementsAre(0, 2, 4, 1, 3, 5));
  EXPECT_THAT(stored_values(open(columns, row), 1), ElementsAre(1, 3, 5));
}

TEST_F(Arrays, IntegerInputTakesOnlyValuesThatItCanHold) {
  const InputSpec ids{"ids", Type::Int32, {2}};
  EXPECT_THAT(stored_values(open(npy_of("<i8", "(2,)", raw_of<std::int64_t>({7, -1})), ids)),
              ElementsAre(7, -1));
  EXPECT_THAT(
      error_of([&] { sample_of(open(npy_of("<f4", "(2,)", raw_of<float>({7, 0.5})), ids)); }),
      HasSubstr("holds 0.5"));
}

TEST_F(Arrays, BytesForAFloatImageArePixelsThatNeedScaling) {
  const auto path =
      folder_.write("a.npy", npy_of("|u1", "(2, 3)", raw_of<std::uint8_t>({0, 255, 0, 0, 0, 0})));
  EXPECT_THROW(dataset_at(grid_, {path}), NormalizationNeeded);
  EXPECT_THAT(
      stored_values(dataset_at(grid_, {.path = path, .image = {PixelRange::MinusOneToOne}})),
      ElementsAre(-1, 1, -1, -1, -1, -1));
}

TEST_F(Arrays, ArchiveGivesItsFittingArraysInAnyReadingOrder) {
  for (const bool deflated : {false, true}) {
    const Dataset dataset =
        open(zip_of({{"labels.npy", npy_of("<f4", "(5,)", counting(5)), deflated},
                     {"train.npy", npy_of("<f4", "(9000, 2, 3)", counting(54'000)), deflated}}),
             grid_, "a.npz");
    ASSERT_EQ(dataset.size(), 9000U);
    for (const int sample : {5, 3, 8999, 4, 4000, 0})
      EXPECT_EQ(stored_values(dataset, sample)[1], 6 * sample + 1);
    EXPECT_EQ(dataset.sample_name(7), "a.npz:train[7]");
    EXPECT_THAT(dataset.description(0), HasSubstr("leaving out 'labels'"));
  }
}

TEST_F(Arrays, SeveralInputsFindTheirArraysByName) {
  const auto path =
      folder_.write("a.npz", zip_of({{"y.npy", npy_of("<f4", "(1,)", raw_of<float>({2}))},
                                     {"x.npy", npy_of("<f4", "(1,)", raw_of<float>({1}))}}));
  const auto both = [&](const std::string& first) {
    return Dataset({{first, Type::Float32, {1}}, {"y", Type::Float32, {1}}},
                   {.sources = {{path}, {path}}});
  };
  EXPECT_THAT(stored_values(both("x")), ElementsAre(1));
  EXPECT_THAT(both("other").description(0), HasSubstr("from the array 'x'"));
  EXPECT_THAT(error_of([&] {
                Dataset({{"a", Type::Float32, {1}}, {"b", Type::Float32, {1}}},
                        {.sources = {{path}, {path}}});
              }),
              HasSubstr("name each array after its input"));
  EXPECT_THAT(dataset_at({"a", Type::Float32, {1}}, {path}).description(0),
              HasSubstr("from the array 'x', leaving out 'y'"));
  folder_.write("a.npz", zip_of({{"x.npy", npy_of("<f4", "(1,)", raw_of<float>({1}))}}));
  EXPECT_THAT(error_of([&] { both("x"); }), HasSubstr("'x' is named after another input"));
}

TEST_F(Arrays, EveryStackInAFolderGivesItsRowsUnlessAShapeIsGiven) {
  for (const char* name : {"x_test.npy", "x_train.npy"})
    folder_.write(name, npy_of("<f4", "(4, 6)", counting(24)));
  const InputSpec rows{"x", Type::Float32, {-1, 6}};
  EXPECT_EQ(dataset_at(rows, {folder_.path()}).size(), 8U);
  EXPECT_EQ(sample_of(dataset_at(rows, {folder_.path(), Shape{-1, 6}})).shape, (Shape{4, 6}));
}

TEST_F(Arrays, ChannelsAreTurnedToWhereTheInputHasThem) {
  const Dataset last =
      open(npy_of("<f4", "(2, 3, 2, 2)", counting(24)), {"x", Type::Float32, {1, 2, 2, 3}});
  EXPECT_THAT(stored_values(last, 1), ElementsAre(12, 16, 20, 13, 17, 21, 14, 18, 22, 15, 19, 23));
  EXPECT_THAT(last.description(0), HasSubstr("transposed from channels first"));
  EXPECT_THAT(stored_values(open(npy_of("<f4", "(2, 2, 3)", counting(12)),
                                 {"x", Type::Float32, {1, 3, 2, 2}})),
              ElementsAre(0, 3, 6, 9, 1, 4, 7, 10, 2, 5, 8, 11));
}

TEST_F(Arrays, AChosenScalingAppliesToPixelsOfAnyTypeAndToNothingElse) {
  const auto scaled = [&](const std::string& content, const Shape& shape) {
    return dataset_at({"x", Type::Float32, shape}, {.path = folder_.write("a.npy", content),
                                                    .image = {PixelRange::MinusOneToOne}});
  };
  for (const std::string& content :
       {npy_of("<f4", "(2, 2)", raw_of<float>({0, 255, 0, 0})),
        npy_of("<i8", "(2, 2)", raw_of<std::int64_t>({0, 255, 0, 0})),
        npy_of("|u1", "(2, 2)", raw_of<std::uint8_t>({0, 255, 0, 0}))}) {
    for (const Shape& shape : {Shape{1, 2, 2, 1}, Shape{1, 2}}) {
      const Dataset dataset = scaled(content, shape);
      EXPECT_EQ(stored_values(dataset)[0], -1);
      EXPECT_EQ(stored_values(dataset)[1], 1);
      EXPECT_EQ(dataset.applied(DatasetOption::Scaling), Applied::ToAll);
    }
  }
  const Dataset ready =
      scaled(npy_of("<f4", "(2, 2)", raw_of<float>({0, 0.5, 1, 1})), {1, 2, 2, 1});
  EXPECT_THAT(stored_values(ready), ElementsAre(0, 0.5, 1, 1));
  EXPECT_EQ(ready.applied(DatasetOption::Scaling), Applied::ToNone);
  InputSpec described = grid_;
  described.normalization = {{0}, {255}};
  EXPECT_THAT(open(npy_of("<f4", "(2, 3)", counting(6)), described).warnings(),
              ElementsAre(HasSubstr("look like pixels")));
}

TEST_F(Arrays, ManyThreadsInflateAnArrayOnce) {
  constexpr std::size_t kSamples = 256;
  constexpr std::size_t kEach = 1 << 14;
  std::string content;
  for (std::size_t sample = 0; sample < kSamples; ++sample)
    content.append(kEach, static_cast<char>(sample));
  const SharedBytes file = SharedBytes::map(folder_.write("a.npz", zip_of({{"x", content, true}})));
  const PackedFile entry = read_zip(file)->files.at(0);
  ArrayBytes array({static_cast<std::uint64_t>(entry.packed.view.data() - file.view.data()),
                    entry.packed.view.size(), entry.size, true, entry.crc});
  BlockCache cache;
  std::atomic<std::size_t> next = 0;
  std::vector<std::jthread> threads(8);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      std::vector<std::byte> out(kEach);
      for (std::size_t sample = next++; sample < kSamples; sample = next++) {
        array.read(folder_ / "a.npz", sample * kEach, out, cache);
        EXPECT_TRUE(as_text(out) == content.substr(sample * kEach, kEach));
      }
    });
  }
  threads.clear();
  EXPECT_EQ(array.inflated_blocks(), 16U);  // Of 256 KiB.
}

TEST_F(Arrays, DamageIsAnErrorAndNeverACrash) {
  const std::string whole = npy_of("<f4", "(2, 3)", counting(6));
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THAT(error_of([&] { open(whole.substr(0, size), grid_); }), HasSubstr("a.npy")) << size;
  }
  for (const char* shape : {"(-1, 3)", "(99999999999, 99999999999)", "(2 3", "2"}) {
    EXPECT_THAT(error_of([&] { open(npy_of("<f4", shape, counting(6)), grid_); }),
                HasSubstr("damaged"))
        << shape;
  }
  EXPECT_THAT(error_of([&] { open(npy_of("|O", "(2, 3)", counting(6)), grid_); }), HasSubstr("|O"));
  EXPECT_THAT(error_of([&] { open(whole, grid_, "a.npz"); }), HasSubstr("not an .npz"));
}

}  // namespace
}  // namespace litelens::test
