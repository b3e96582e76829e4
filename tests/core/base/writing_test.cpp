#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <functional>

#include "core/base/atomic_file.h"
#include "core/base/atomic_folder.h"
#include "tests/support/files.h"

namespace litelens::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::SizeIs;
using testing::UnorderedElementsAre;

std::vector<std::string> listing(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    names.push_back(entry.path().filename().string());
  }
  return names;
}

// A child process ends, with no destructor run, while it has the object that `start` returns.
void kill_during(const TempDir& folder,
                 const std::function<std::shared_ptr<void>(TestPath)>& start) {
  // On Windows the child runs the test from its start, and so has made another folder.
  constexpr const char* kParentsFolder = "LITELENS_TEST_FOLDER";
  if (std::getenv(kParentsFolder) == nullptr) set_environment(kParentsFolder, folder.path());
  const auto die = [&] {
    const auto unfinished = start(std::filesystem::path(std::getenv(kParentsFolder)));
    std::_Exit(9);
  };
  EXPECT_EXIT(die(), testing::ExitedWithCode(9), "");
  set_environment(kParentsFolder, "");
}

TEST(AtomicFile, AbandonedWriteLeavesTheEarlierFileAndNothingElse) {
  const TempDir folder;
  const auto path = folder.write("profile.csv", "earlier");
  AtomicFile(path).write(std::string(1 << 20, 'x'));
  EXPECT_EQ(read_file(path), "earlier");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(AtomicFile, MissingFolderIsExplained) {
  const TempDir folder;
  EXPECT_THAT(error_of([&] { write_file(folder / "no/out.csv", "x"); }),
              AllOf(HasSubstr((folder / "no/out.csv").string()), HasSubstr("Create its folder")));
}

TEST(AtomicFile, InputUnderAnotherNameIsNotOverwritten) {
  const TempDir folder;
  const auto model = folder.write("model.tflite", "x");
  std::filesystem::create_hard_link(model, folder / "out.csv");
  EXPECT_THAT(error_of([&] { refuse_to_overwrite(folder / "out.csv", model, "the model"); }),
              HasSubstr("would overwrite the model"));
}

TEST(AtomicFile, NameThatCannotWorkFailsBeforeAnyWork) {
  const TempDir folder;
  EXPECT_THAT(error_of([&] { AtomicFile{folder / std::string(300, 'x')}; }),
              HasSubstr("shorter name"));
  EXPECT_THAT(error_of([&] { AtomicFile{folder.path()}; }), HasSubstr("Give a file name"));
  EXPECT_THAT(listing(folder.path()), SizeIs(0));
}

#ifdef _WIN32

TEST(AtomicFile, FileThatAnotherProgramHasOpenFailsBeforeAnyWork) {
  const TempDir folder;
  const auto path = folder.write("profile.csv", "earlier");
  const std::ifstream spreadsheet(path);
  EXPECT_THAT(error_of([&] { AtomicFile{path}; }), HasSubstr("Close the program"));
  EXPECT_THAT(listing(folder.path()), UnorderedElementsAre("profile.csv"));
}

#else

TEST(AtomicFile, FullDiskIsExplained) {
  EXPECT_THAT(error_of([] { write_file("/dev/full", "x"); }), HasSubstr("Free some space"));
}

TEST(AtomicFile, LinkToItselfFailsBeforeAnyWork) {
  const TempDir folder;
  std::filesystem::create_symlink("loop", folder / "loop");
  EXPECT_THAT(error_of([&] { AtomicFile{folder / "loop"}; }), HasSubstr("symbolic links"));
  EXPECT_THAT(listing(folder.path()), UnorderedElementsAre("loop"));
}

TEST(AtomicFile, WritesThroughALink) {
  const TempDir folder;
  std::filesystem::create_symlink(folder.write("real.csv", "earlier"), folder / "link.csv");
  write_file(folder / "link.csv", "later");
  EXPECT_EQ(read_file(folder / "real.csv"), "later");
}

TEST(AtomicFile, WritesThroughALinkToAFileThatIsNotThereYet) {
  const TempDir folder;
  std::filesystem::create_symlink("real.csv", folder / "link.csv");
  write_file(folder / "link.csv", "first");
  EXPECT_EQ(read_file(folder / "real.csv"), "first");
}

TEST(AtomicFile, KeepsTheEarlierFilesPermissions) {
  const TempDir folder;
  const auto path = folder.write("private.csv", "earlier");
  const auto owner_only = std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
  permissions(path, owner_only);
  write_file(path, "later");
  EXPECT_EQ(status(path).permissions(), owner_only);
}

TEST(AtomicFile, AppendsToAGivenDescriptorButNotToOneOfOurOwn) {
  const TempDir folder;
  const auto log = folder.write("log", "earlier ");
  const int given = open(log.c_str(), O_WRONLY | O_APPEND);
  const std::string name = fmt::format("/dev/fd/{}", given);
  write_file(name, "later");
  fcntl(given, F_SETFD, FD_CLOEXEC);
  EXPECT_THAT(error_of([&] { write_file(name, "stray"); }), HasSubstr("closed"));
  close(given);
  EXPECT_EQ(read_file(log), "earlier later");
}

#endif

TEST(AtomicFile, KilledWriterLeavesNothing) {
  const TempDir folder;
  if (!os::File::create_nameless(folder.path())) GTEST_SKIP() << "this disk has no nameless files";
  kill_during(folder, [](const TestPath& place) {
    auto file = std::make_shared<AtomicFile>(place / "profile.csv");
    file->write(std::string(1 << 20, 'x'));
    return file;
  });
  EXPECT_THAT(listing(folder.path()), SizeIs(0));
}

TEST(AtomicFile, NamedDraftOfAKilledWriterGoesWithTheNextWrite) {
  const TempDir folder;
  kill_during(folder, [](const TestPath& place) {
    auto file = std::make_shared<AtomicFile>(place / "weights.npz");
    file->temporary_path();
    return file;
  });
  ASSERT_THAT(listing(folder.path()), SizeIs(1));
  write_file(folder / "weights.npz", "whole");
  EXPECT_THAT(listing(folder.path()), UnorderedElementsAre("weights.npz"));
}

TEST(AtomicFile, DraftOfALivingWriterIsLeftAlone) {
  const TempDir folder;
  AtomicFile slow(folder / "out");
  slow.temporary_path();
  slow.write("slow");
  write_file(folder / "out", "quick");
  EXPECT_EQ(read_file(folder / "out"), "quick");
  slow.commit();
  EXPECT_EQ(read_file(folder / "out"), "slow");
  EXPECT_THAT(listing(folder.path()), SizeIs(1));
}

void fill_with_one_sample(const std::filesystem::path& path) {
  const AtomicFolder folder(path);
  folder.write("new.bin", bytes_of("new"));
  folder.commit();
}

TEST(AtomicFolder, KilledWriterDoesNotBlockTheNext) {
  const TempDir out;
  kill_during(out, [](const TestPath& place) {
    auto folder = std::make_shared<AtomicFolder>(place);
    folder->write("input/old.bin", bytes_of("old"));
    return folder;
  });
  fill_with_one_sample(out.path());
  EXPECT_THAT(listing(out.path()), UnorderedElementsAre("new.bin"));
}

TEST(AtomicFolder, HalfOfACommitIsTakenBackAndNothingElse) {
  const TempDir out;
  out.write(".litelens-moving", "0.bin/1.bin/..");
  out.write("0.bin", "moved");
  out.write(".partial/1.bin", "not yet");
  out.write("notes.txt", "the user's");
  EXPECT_THAT(error_of([&] { fill_with_one_sample(out.path()); }), HasSubstr("not empty"));
  std::filesystem::rename(out / "notes.txt", out / ".notes.txt");
  fill_with_one_sample(out.path());
  EXPECT_THAT(listing(out.path()), UnorderedElementsAre("new.bin", ".notes.txt"));
}

TEST(AtomicFolder, LivingWriterKeepsTheFolder) {
  const TempDir out;
  {
    const AtomicFolder first(out.path());
    first.write("first.bin", bytes_of("first"));
    EXPECT_THAT(error_of([&] { fill_with_one_sample(out.path()); }), HasSubstr("another run"));
    first.commit();
  }
  EXPECT_THAT(listing(out.path()), UnorderedElementsAre("first.bin"));
}

TEST(AtomicFolder, AbandonedNewFolderIsRemoved) {
  const TempDir parent;
  AtomicFolder(parent / "out").write("0.bin", bytes_of("x"));
  EXPECT_THAT(listing(parent.path()), SizeIs(0));
}

}  // namespace
}  // namespace litelens::test
