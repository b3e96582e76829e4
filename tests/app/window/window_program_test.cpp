#include <gmock/gmock.h>

#include "core/base/bytes.h"
#include "tests/support/files.h"
#include "tests/support/patterns.h"
#include "tests/support/programs.h"

namespace litelens::test {
namespace {

using testing::HasSubstr;

class WindowProgram : public testing::Test {
 protected:
  void SetUp() override {
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "QT_SCALE_FACTOR"}) {
      set_environment(name, "");
    }
    set_environment("XDG_CONFIG_HOME", folder / "config");
  }

  static ProgramResult litelens(const std::vector<std::string>& arguments) {
    return run_program("litelens", arguments);
  }

  std::pair<int, int> picture_size() const {
    const std::string png = read_file(picture);
    const auto big_endian = [&](std::size_t offset) {
      return static_cast<int>(__builtin_bswap32(load<std::uint32_t>(bytes_of(png), offset)));
    };
    return png.size() > 24 ? std::pair(big_endian(16), big_endian(20)) : std::pair(0, 0);
  }

  TempDir folder;
  std::string picture = folder / "window.png";
  std::string sample = source_path("resources/sample/shapes_f32.tflite");
};

TEST_F(WindowProgram, HelpAndVersionNeedNoDisplay) {
  EXPECT_THAT(litelens({"--help"}).out, HasSubstr("--screenshot"));
  EXPECT_THAT(litelens({"--version"}).out, IsLike("litelens [0-9]+\\.[0-9.]+\n"));
}

TEST_F(WindowProgram, SaysSoWhenItCannotOpenAWindow) {
  if (kOnWindows) GTEST_SKIP() << "Windows always has a display";
  const ProgramResult without_display = litelens({sample});
  EXPECT_EQ(without_display.exit_code, 2);
  EXPECT_THAT(without_display.err, HasSubstr("no display"));
  set_environment("QT_QPA_PLATFORM", "absent");
  EXPECT_EQ(litelens({sample}).exit_code, 2);
}

TEST_F(WindowProgram, AScreenshotHasTheSizeAskedForAndLeavesNoSettings) {
  const std::vector<std::string> arguments{sample, "--screenshot", picture, "--size", "1280x720"};
  const ProgramResult result = litelens(arguments);
  EXPECT_EQ(result.exit_code, 0) << result.err;
  EXPECT_EQ(picture_size(), std::pair(1280, 720));
  EXPECT_FALSE(exists(folder / "config"));

  set_environment("QT_SCALE_FACTOR", "2");
  EXPECT_EQ(litelens(arguments).exit_code, 0);
  EXPECT_EQ(picture_size(), std::pair(2560, 1440));
}

TEST_F(WindowProgram, ExportsTheGraph) {
  EXPECT_EQ(litelens({sample, "--export", folder / "graph.svg", "--theme", "dark"}).exit_code, 0);
  EXPECT_THAT(read_file(folder / "graph.svg"), HasSubstr("Conv2D"));
}

TEST_F(WindowProgram, WrongCallsAndBadFilesEndWithTwoAndWriteNothing) {
  const std::string copy = folder.write("copy.tflite", read_file(sample));
  const std::pair<std::vector<std::string>, const char*> cases[] = {
      {{folder.write("page.tflite", "<!DOCTYPE html>"), "--screenshot", picture}, "page.tflite"},
      {{sample, "--screenshot", picture, "--size", "1280"}, "1280x720"},
      {{sample, "--export", folder / "graph.pdf"}, ".svg"},
      {{"--export", picture}, "MODEL"},
      {{copy, "--screenshot", copy}, "copy.tflite"},
  };
  for (const auto& [arguments, words] : cases) {
    const ProgramResult result = litelens(arguments);
    EXPECT_EQ(result.exit_code, 2) << words;
    EXPECT_THAT(result.err, HasSubstr(words));
  }
  EXPECT_FALSE(std::filesystem::exists(picture));
  EXPECT_EQ(read_file(copy), read_file(sample));
}

}  // namespace
}  // namespace litelens::test
