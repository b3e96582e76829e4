#include "core/formats/export/export.h"

#include <gmock/gmock.h>
#include <hdf5.h>
#ifndef _WIN32
#include <sys/resource.h>
#endif

#include <csignal>
#include <numeric>

#include "core/formats/open_model.h"
#include "core/formats/packed_files.h"
#include "tests/core/formats/archive_builder.h"
#include "tests/support/files.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;

class Export : public ::testing::Test {
 protected:
  Export() {
    builder.constant<std::int8_t>("a/b", Type::Int8, {2, 2}, {1, 2, 3, -4},
                                  "quantization: {scale: [0.5, 2], zero_point: [0, 1]}");
  }

  std::string exported(int tensor, const std::string& name, Reading reading = Reading::Real) {
    export_tensor(*builder.build(), 0, tensor, folder / name, reading);
    return read_file(folder / name);
  }

  ModelBuilder builder;
  TempDir folder;
};

TEST_F(Export, NpyHoldsRealOrStoredValues) {
  const std::string real = exported(0, "t.npy");
  EXPECT_THAT(real, AllOf(HasSubstr("{'descr': '<f4', 'fortran_order': False, 'shape': (2, 2), }"),
                          EndsWith(little_endian(std::array{0.5F, 1.F, 4.F, -10.F}))));
  EXPECT_EQ(real.size(), 128 + 16);
  EXPECT_THAT(exported(0, "t.npy", Reading::Stored),
              AllOf(HasSubstr("'|i1'"), EndsWith("\n\1\2\3\xfc")));
}

TEST_F(Export, TypesThatNumPyLacksAreWidened) {
  const int nibbles = builder.constant<std::uint8_t>("", Type::Int4, {3}, {0xF1, 0x08});
  const int brain = builder.constant<std::uint16_t>("", Type::BFloat16, {}, {0x3FC0});
  EXPECT_THAT(exported(nibbles, "t.npy"), AllOf(HasSubstr("(3,)"), EndsWith("\n\1\xff\xf8")));
  EXPECT_THAT(exported(brain, "t.npy"),
              AllOf(HasSubstr("'shape': ()"), EndsWith(little_endian(1.5F))));
}

TEST_F(Export, CsvHasARowPerLastAxisAndKeepsTextHarmless) {
  const int text = builder.constant_bytes(
      "", Type::String, {2}, bytes_of(little_endian(std::array{2, 16, 20, 21}) + "=1+1x"));
  EXPECT_EQ(exported(0, "t.csv"), "0.5,1\n4,-10\n");
  EXPECT_EQ(exported(text, "t.csv"), "'=1+1\nx\n");
  EXPECT_THAT(exported(text, "t.npy"),
              AllOf(HasSubstr("'|S4'"), EndsWith(std::string("=1+1x\0\0\0", 8))));
}

TEST_F(Export, NamesDoNotCollideAndABadTensorIsLeftOutAloud) {
  builder.constant<float>("a/b", Type::Float32, {1}, {1});
  builder.constant<float>("", Type::Float32, {1}, {2});
  builder.constant<float>("short", Type::Float32, {9}, {3});
  const ExportSummary summary =
      export_subgraph(*builder.build(), 0, folder / "t.npz", Reading::Real);
  EXPECT_EQ(summary.constants, 3);
  EXPECT_THAT(summary.skipped, ElementsAre(HasSubstr("tensor 3 (short)")));
  std::vector<std::string> names;
  const std::vector<PackedFile> files = packed_files(open_container(folder / "t.npz"));
  names.reserve(files.size());
  for (const PackedFile& file : files) names.push_back(file.name);
  ASSERT_THAT(names, ElementsAre("0_a_b.npy", "1_a_b.npy", "2.npy"));
  EXPECT_THAT(std::string(as_text(read_packed_file(files[0]).view)),
              AllOf(HasSubstr("'shape': (2, 2)"),
                    EndsWith(little_endian(std::array{0.5F, 1.F, 4.F, -10.F}))));
}

TEST_F(Export, Hdf5HasAGroupPerTensorAndLargeWeightsArriveInOrder) {
  std::vector<std::int16_t> counting(2 * 3 * 100'003);
  std::iota(counting.begin(), counting.end(), 0);
  builder.input("x", Type::Float32, {1});
  builder.constant("big", Type::Int16, {2, 3, 100'003}, counting,
                   "quantization: {scale: [1], zero_point: [0]}");
  export_subgraph(*builder.build(), 0, folder / "t.h5", Reading::Real);

  const hid_t file = H5Fopen((folder / "t.h5").string().c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  std::array<float, 2> scales{};
  const hid_t attribute = H5Aopen_by_name(file, "0", "scales", H5P_DEFAULT, H5P_DEFAULT);
  H5Aread(attribute, H5T_NATIVE_FLOAT, scales.data());
  EXPECT_THAT(scales, ElementsAre(0.5, 2));
  EXPECT_EQ(H5Lexists(file, "1/weights", H5P_DEFAULT), 0);
  std::vector<std::int16_t> read(counting.size());
  const hid_t dataset = H5Dopen2(file, "2/weights", H5P_DEFAULT);
  H5Dread(dataset, H5T_NATIVE_INT16, H5S_ALL, H5S_ALL, H5P_DEFAULT, read.data());
  EXPECT_TRUE(read == counting);
  for (const hid_t id : {attribute, dataset, file}) H5Idec_ref(id);
}

TEST_F(Export, UnusableScalesAreNotPassedOffAsRealValues) {
  const int odd = builder.constant<std::int8_t>(
      "odd", Type::Int8, {3}, {1, 2, 3}, "quantization: {scale: [1, 2], zero_point: [0, 0]}");
  EXPECT_THAT(error_of([&] { exported(odd, "t.csv"); }), HasSubstr("--raw"));
  EXPECT_EQ(exported(odd, "t.csv", Reading::Stored), "1\n2\n3\n");
}

TEST_F(Export, CancellingLeavesTheEarlierFileAndNothingElse) {
  const ModelPtr model = builder.build();
  const Progress cancelling{.report = [](std::uint64_t, std::uint64_t) { throw Cancelled(); }};
  for (const std::string name : {"t.npy", "t.csv", "t.npz", "t.h5"}) {
    const TempDir place;
    const auto output = place.write(name, "earlier");
    EXPECT_THROW(export_tensor(*model, 0, 0, output, Reading::Real, cancelling), Cancelled);
    EXPECT_EQ(read_file(output), "earlier");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(place.path()), {}), 1);
  }
}

#ifndef _WIN32  // It has no limit on the size of files.
TEST_F(Export, AFailedWriteLeavesNothingAndTheNextExportWorks) {
  builder.constant("big", Type::Float32, {20'000}, std::vector<float>(20'000, 1));
  const ModelPtr model = builder.build();
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const std::string name : {"t.npy", "t.csv", "t.npz", "t.h5"}) {
    for (const rlim_t room : {0, 500, 30'000}) {
      const TempDir place;
      const auto write = [&] { export_tensor(*model, 0, 1, place / name, Reading::Real); };
      const rlimit tight{room, usual.rlim_max};
      setrlimit(RLIMIT_FSIZE, &tight);
      const std::string error = error_of(write);
      setrlimit(RLIMIT_FSIZE, &usual);
      EXPECT_THAT(error, HasSubstr(name + ": cannot be written"));
      EXPECT_TRUE(is_empty(place.path()));
      EXPECT_EQ(error_of(write), "no error");
    }
  }
}
#endif

TEST_F(Export, TheModelIsNeverOverwritten) {
  const auto path = folder.write("model.npz", builder.bytes());
  EXPECT_THAT(error_of([&] { export_subgraph(*open_model(path), 0, path, Reading::Real); }),
              HasSubstr("overwrite the model"));
}

}  // namespace
}  // namespace litelens::test
