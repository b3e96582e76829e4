#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/files.h"
#include "tests/support/graph_def_builder.h"
#include "tests/support/programs.h"

namespace litelens::test {
namespace {

TEST(GraphDefCommands, WhatTheFileDoesNotSayIsNull) {
  const TempDir folder;
  const std::string model = folder.write("loop.pb", pb::loop_graph()).string();
  const auto json_of = [&](const char* command) {
    return nlohmann::json::parse(run_program("litelens-cli", {command, model, "--json"}).out);
  };
  const nlohmann::json info = json_of("info");
  EXPECT_EQ(info["format"], "graphdef");
  EXPECT_EQ(info["inputs"][0]["buffer_size"], 8);
  EXPECT_EQ(info["outputs"][0]["shape"], nullptr);
  EXPECT_EQ(info["outputs"][0]["buffer_size"], nullptr);
  EXPECT_EQ(info["macs"], nullptr);
  const nlohmann::json last = json_of("nodes")["nodes"].back();
  EXPECT_EQ(last["label"], "y");
  EXPECT_EQ(last["control_inputs"], nlohmann::json::array({"done"}));
}

TEST(GraphDefCommands, WhatDoesNotApplyIsRefusedWithTheConverterCall) {
  const TempDir folder;
  const std::string model = folder.write("dense.pb", pb::dense_graph()).string();
  const std::string output = (folder / "out.py").string();
  const std::vector<std::vector<std::string>> calls{
      {"analyze", model},
      {"arena", model},
      {"check", model},
      {"codegen", model, "--target", "python", "--output", output},
      {"compare", model, model},
      {"edit", model, "--for-gpu", "--output", output},
      {"profile", model, "--output", output, "--use-random-data"},
      {"quantize", model, "--scheme", "float16", "--output", output},
      {"run", model, "--use-random-data"}};
  for (const std::vector<std::string>& call : calls) {
    const ProgramResult result = run_program("litelens-cli", call);
    EXPECT_EQ(result.exit_code, 2) << call[0];
    EXPECT_THAT(result.err, ::testing::HasSubstr("from_frozen_graph(\"dense.pb\"")) << call[0];
  }
  EXPECT_FALSE(std::filesystem::exists(output));
}

}  // namespace
}  // namespace litelens::test
