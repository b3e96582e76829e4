#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/files.h"
#include "tests/support/programs.h"

namespace litelens::test {
namespace {

using testing::HasSubstr;

std::string micro_sample() { return source_path("resources/sample/shapes_int8.tflite"); }

ProgramResult on_micro_sample(const std::string& command, std::vector<std::string> flags) {
  flags.insert(flags.begin(), {command, micro_sample()});
  return run_program("litelens-cli", flags);
}

nlohmann::json micro_sample_json() {
  return nlohmann::json::parse(
      on_micro_sample("check", {"--target", "micro", "--json"}).out)["micro"];
}

TEST(MicroCommands, ABudgetFailsFromOneByteOver) {
  const nlohmann::json micro = micro_sample_json();
  EXPECT_EQ(micro["flash_bytes"], std::filesystem::file_size(micro_sample()));
  for (const auto& [flag, field] :
       {std::pair("--ram", "arena_bytes"), {"--flash", "flash_bytes"}}) {
    const auto within = [flag = flag](int budget) {
      return on_micro_sample("check", {"--target", "micro", flag, std::to_string(budget)});
    };
    const int bytes = micro[field];
    EXPECT_EQ(within(bytes).exit_code, 0);
    const ProgramResult over = within(bytes - 1);
    EXPECT_EQ(over.exit_code, 1);
    EXPECT_THAT(over.out, HasSubstr("which is 1 over the budget"));
  }
}

TEST(MicroCommands, BudgetsHaveUnitsAndNeedTheirTarget) {
  EXPECT_THAT(on_micro_sample("check", {"--target", "micro", "--ram", "1.5KB"}).out,
              HasSubstr("the budget of 1,536."));
  for (const char* size : {"", "K", "1.2.3", "12 pages", "1e400"}) {
    EXPECT_EQ(on_micro_sample("check", {"--target", "micro", "--ram", size}).exit_code, 2) << size;
  }
  EXPECT_THAT(on_micro_sample("check", {"--ram", "1M"}).err, HasSubstr("add --target micro"));
}

TEST(MicroCommands, ArenaListsTheBuffersThatMakeThePeak) {
  const auto arena = nlohmann::json::parse(on_micro_sample("arena", {"--json"}).out);
  EXPECT_EQ(arena["peak"], micro_sample_json()["peak"]);
  int in_use = 0;
  for (const auto& buffer : arena["buffers"]) {
    const auto& step = arena["peak"]["step"];
    if (buffer["first_step"] <= step && step <= buffer["last_step"])
      in_use += buffer["bytes"].get<int>();
  }
  EXPECT_EQ(arena["peak"]["bytes"], in_use);
  EXPECT_THAT(on_micro_sample("arena", {}).out, HasSubstr("The peak is at node "));
}

TEST(MicroCommands, CodegenDeclaresTheArenaThatCheckGives) {
  const ProgramResult code = on_micro_sample("codegen", {"--target", "micro"});
  EXPECT_THAT(code.out,
              HasSubstr("kArenaBytes = " + micro_sample_json()["arena_bytes"].dump() + ";"));
  const TempDir folder;
  EXPECT_EQ(on_micro_sample("codegen", {"--target", "micro", "-o", folder / "m.cc"}).exit_code, 0);
  EXPECT_EQ(read_file(folder / "m.cc"), code.out);
  EXPECT_EQ(on_micro_sample("codegen", {"--target", "ios"}).exit_code, 2);
}

}  // namespace
}  // namespace litelens::test
