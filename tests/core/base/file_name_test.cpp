#include "core/base/file_name.h"

#include <gtest/gtest.h>

#include "core/base/atomic_file.h"
#include "tests/support/files.h"

namespace litelens {
namespace {

TEST(WindowsName, KeepsWhatWindowsAllows) {
  for (const char* name : {"", "labels.txt", "模型/модель 1.tflite", "../a\\.b", "console", "com10",
                           "lpt.txt", "a.nul"}) {
    EXPECT_EQ(windows_name(name), name);
  }
}

TEST(WindowsName, IsNoDevice) {
  EXPECT_EQ(windows_name("NUL"), "_NUL");
  EXPECT_EQ(windows_name("aux/Con .tar.gz"), "_aux/_Con .tar.gz");
  EXPECT_EQ(windows_name("com1.txt\\LPT²"), "_com1.txt\\_LPT²");
  EXPECT_EQ(windows_name("CONOUT$"), "_CONOUT$");
}

TEST(WindowsName, IsNoDriveOrStreamAndKeepsItsEnd) {
  EXPECT_EQ(windows_name("C:\\a.txt:hidden"), "C_\\a.txt_hidden");
  EXPECT_EQ(windows_name("a./.. /b "), "a_/.._/b_");
  EXPECT_EQ(windows_name("<\t?*\"|>"), "_______");
}

TEST(WindowsName, IsUtf8) { EXPECT_EQ(windows_name("\xff\xfeé\xe6\xa8.bin"), "__é__.bin"); }

TEST(PathOfName, CanBeWrittenOnThisSystem) {
  const test::TempDir folder;
  for (const char* name : {"nul", "a:b", "c.", "c", "模型?"}) {
    write_file(folder.path() / path_of_name(name), name);
  }
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 5);
  EXPECT_EQ(test::read_file(folder.path() / path_of_name("nul")), "nul");
}

TEST(AbsolutePath, KeepsAShare) {
  if (!test::kOnWindows) GTEST_SKIP() << "only Windows has such paths";
  const std::string file = R"(\\server\share\a.tflite)";
  EXPECT_EQ(absolute_path(file).string(), file);
  EXPECT_EQ(real_path(file).string(), file);
}

}  // namespace
}  // namespace litelens
