// litelens-fuzz --list | --target=NAME [--seeds=FOLDER] [libFuzzer's arguments]; see run.sh.
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>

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
      if (argument == "--list") fmt::print("{}\n", target.name);
    }
    if (argument == "--list") std::exit(0);
    if (chosen_target != nullptr && argument.starts_with("--seeds=")) {
      write_seeds(argument.substr(argument.find('=') + 1));
      std::exit(0);
    }
  }
  if (chosen_target != nullptr) return 0;
  fmt::print(stderr, "Give --target=NAME. --list prints the names.\n");
  std::exit(2);
}

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

// Moving bytes breaks a flatbuffer's offsets, and the verifier then ends the run. So half of the
// mutations instead replace one aligned word: a dimension, an index, an option or a scale.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  // As floats, the last five are infinity, the largest, a tiny one, -1 and 1e10.
  static constexpr std::array<std::uint32_t, 18> kWords{
      0,          1,          2,          3,          5,          64,
      0xFFFFFFFF, 0xFFFFFFFE, 0xFFFFFF80, 0x8000,     0x10000,    0x7FFFFFFF,
      0x80000000, 0x7F800000, 0x7F7FFFFF, 0x00800000, 0xBF800000, 0x501502F9};
  std::minstd_rand random(seed);
  if (size < 4 || random() % 2 == 0) return LLVMFuzzerMutate(data, size, most);
  std::memcpy(data + random() % (size / 4) * 4, &kWords[random() % kWords.size()], 4);
  return size;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen_target->accepts(std::as_bytes(std::span(data, size)));
  return 0;
}
