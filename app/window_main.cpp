#include <charconv>
#include <cstdio>
#include <cstdlib>

#include "app/command_line.h"
#include "core/base/error.h"
#include "core/base/os/allocator.h"
#include "core/base/os/console.h"
#include "core/base/text.h"
#include "ui/window/application.h"

namespace litelens {
namespace {

struct WindowArguments {
  std::vector<std::string> models;
  std::string entry;
  std::string screenshot;
  std::string picture;
  std::string theme;
  std::string size;
  bool no_restore = false;
};

std::pair<int, int> parse_size(const std::string& text) {
  constexpr int kSmallest = 480;
  constexpr int kLargest = ui::kLargestWindowSide;
  int width = 0;
  int height = 0;
  const char* end = text.data() + text.size();
  const char* cross = std::from_chars(text.data(), end, width).ptr;
  const bool whole = *cross == 'x' && std::from_chars(cross + 1, end, height).ptr == end;
  require(whole && std::min(width, height) >= kSmallest && std::max(width, height) <= kLargest,
          "--size takes a width and a height from {} to {}, such as 1280x720; got '{}'", kSmallest,
          kLargest, printable(text));
  return {width, height};
}

bool has_extension(const std::string& file, std::string_view extension) {
  return ascii_lower(file).ends_with(extension);
}

ui::WindowRequest request_of(const WindowArguments& given) {
  require(given.entry.empty() || given.models.size() == 1, "--entry needs exactly one MODEL");
  require(given.picture.empty() || given.models.size() == 1, "--export needs exactly one MODEL");
  require(given.picture.empty() || has_extension(given.picture, ".png") ||
              has_extension(given.picture, ".svg"),
          "{}: --export writes .png or .svg; end the name with one of them", given.picture);
  return {
      .models = {given.models.begin(), given.models.end()},
      .entry = given.entry,
      .theme = given.theme,
      .size = given.size.empty() ? std::nullopt : std::optional(parse_size(given.size)),
      .keeps_tabs = !given.no_restore,
      .screenshot = given.screenshot,
      .graph_picture = given.picture,
      .note = [](const std::string& text) { print_note("litelens: " + text); },
      .give_up =
          [](const std::string& why) {
            print_note("litelens: " + why);
            os::leave_console();
            std::_Exit(kExitUnusable);
          },
  };
}

}  // namespace
}  // namespace litelens

int main(int argc, char** argv) {
  using namespace litelens;
  os::give_back_large_blocks();
  WindowArguments given;
  const Command program{
      .name = "litelens",
      .summary = "Inspects and profiles TensorFlow Lite and LiteRT models in a window.",
      .arguments =
          {
              {"MODEL", &given.models,
               "Models, containers or saved analyses to open, each in a tab"},
              {"--entry", &given.entry, "The model to open inside a container", "NAME"},
              {"--screenshot", &given.screenshot,
               "Save the window as a PNG once the graph is drawn, and exit", "FILE"},
              {"--export", &given.picture, "Save the whole graph as .png or .svg, and exit",
               "FILE"},
              {"--theme",
               &given.theme,
               "The theme for this run",
               "THEME",
               false,
               {"system", "light", "dark"}},
              {"--size", &given.size, "The window's size, such as 1280x720", "WxH"},
              {"--no-restore", &given.no_restore,
               "Leave the tabs of earlier windows for later, and do not keep this one's"},
          },
      .run =
          [&given](const std::stop_token& stop) {
            ui::run_window(request_of(given), stop);
            return kExitSuccess;
          },
      .footer = "--screenshot and --export need no display, and use default settings.",
  };
  const int exit_code = run_command_line(program, argc, argv);
  // A job stuck in a slow read must not see static objects destroyed under it.
  std::fflush(nullptr);
  os::leave_console();
  std::_Exit(exit_code);
}
