#include "tests/support/files.h"

#include <gmock/gmock.h>

#include "core/base/atomic_file.h"
#include "core/base/mapped_file.h"

namespace litelens::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(MappedFile, FileCutShortReadsAsZerosAndSaysSo) {
  const TempDir folder;
  const auto path = folder.write("model", std::string(1 << 20, 'x'));
  const MappedFile file(path);
  EXPECT_FALSE(file.was_modified());
  std::filesystem::resize_file(path, 10);
  EXPECT_EQ(file.bytes().back(), std::byte{0});
  EXPECT_TRUE(file.was_modified());
}

TEST(MappedFile, FileReplacedByRenameStaysIntact) {
  const TempDir folder;
  const MappedFile file(folder.write("model", "old"));
  write_file(folder / "model", "newer");
  EXPECT_EQ(as_text(file.bytes()), "old");
  EXPECT_FALSE(file.was_modified());
}

TEST(MappedFile, MissingFileAndFolderAreNamed) {
  const TempDir folder;
  EXPECT_THAT(error_of([&] { SharedBytes::map(folder / "gone.tflite"); }),
              AllOf(HasSubstr("gone.tflite"), HasSubstr("Check the path")));
  EXPECT_THAT(error_of([&] { SharedBytes::map(folder.path()); }), HasSubstr("is a folder"));
}

TEST(AtomicFile, AbandonedWriteLeavesTheEarlierFileAndNothingElse) {
  const TempDir folder;
  const auto path = folder.write("profile.csv", "earlier");
  AtomicFile(path).write(std::string(1 << 20, 'x'));
  EXPECT_EQ(read_file(path), "earlier");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(AtomicFile, WritesThroughALink) {
  const TempDir folder;
  std::filesystem::create_symlink(folder.write("real.csv", "earlier"), folder / "link.csv");
  write_file(folder / "link.csv", "later");
  EXPECT_EQ(read_file(folder / "real.csv"), "later");
}

TEST(AtomicFile, FullDiskAndMissingFolderAreExplained) {
  EXPECT_THAT(error_of([] { write_file("/dev/full", "x"); }), HasSubstr("Free some space"));
  const TempDir folder;
  EXPECT_THAT(error_of([&] { write_file(folder / "no/out.csv", "x"); }),
              AllOf(HasSubstr("no/out.csv"), HasSubstr("Create its folder")));
}

TEST(AtomicFile, InputUnderAnotherNameIsNotOverwritten) {
  const TempDir folder;
  const auto model = folder.write("model.tflite", "x");
  std::filesystem::create_hard_link(model, folder / "out.csv");
  EXPECT_THAT(error_of([&] { refuse_to_overwrite(folder / "out.csv", model, "the model"); }),
              HasSubstr("would overwrite the model"));
}

}  // namespace
}  // namespace litelens::test
