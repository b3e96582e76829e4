// litelens-fuzz --target=NAME [--seeds=FOLDER] [libFuzzer's arguments]; see run.sh.
#include <cstdlib>

#include <filesystem>
#include <fstream>
#include "core/base/error.h"
#include "tests/fuzz/targets.h"

namespace {

const litelens::test::FuzzTarget* chosen_target = nullptr;

void write_seeds(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  int number = 0;
  for (const std::string& seed : chosen_target->seeds()) {
    std::ofstream(folder / fmt::format("seed-{}", number++), std::ios::binary) << seed;
  }
}

}  // namespace

// libFuzzer leaves arguments that start with two dashes to us.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  for (const std::string_view argument : std::span(*arguments, *count)) {
    for (const auto& target : litelens::test::fuzz_targets()) {
      if (argument == fmt::format("--target={}", target.name)) chosen_target = &target;
    }
    if (chosen_target != nullptr && argument.starts_with("--seeds=")) {
      write_seeds(argument.substr(argument.find('=') + 1));
      std::exit(0);
    }
  }
  if (chosen_target != nullptr) return 0;
  fmt::print(stderr, "Give --target=NAME, one of:\n");
  for (const auto& target : litelens::test::fuzz_targets())
    fmt::print(stderr, "  {}\n", target.name);
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen_target->accepts(std::as_bytes(std::span(data, size)));
  return 0;
}
