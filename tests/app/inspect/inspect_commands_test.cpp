#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "tests/support/files.h"
#include "tests/support/model_builder.h"
#include "tests/support/programs.h"

namespace litelens::test {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class InspectCommands : public ::testing::Test {
 protected:
  InspectCommands() {
    ModelBuilder builder;
    const int x = builder.input("<b>x</b>\x1b[2J~~", Type::Float32, {1, 240, 240, 3});
    const int w =
        builder.constant<std::int8_t>("w", Type::Int8, {2, 1, 1, 3}, {1, 2, 3, 4, 5, 127},
                                      "quantization: {scale: [0.5, 0.1], zero_point: [0, 0]}");
    const int y = builder.tensor("y", Type::Float32, {1, 120, 240, 2});
    builder.constant<float>("nan", Type::Float32, {1}, {NAN});
    builder.op(Op::CONV_2D, {x, w, kNone}, {y},
               "Conv2DOptions {padding: VALID, stride_w: 1, stride_h: 2}");
    builder.custom_op("FlexCosh", {y}, {builder.tensor("z", Type::Float32, {1})});
    builder.custom_op("\x1b[2J", {y}, {});
    builder.output(y);
    std::string bytes = builder.bytes();
    model = folder.write("a model", bytes.replace(bytes.find("~~"), 2, "\xff\xfe"));
  }

  ProgramResult run(const std::string& command, std::vector<std::string> arguments = {}) const {
    arguments.insert(arguments.begin(), {command, model});
    return run_program("litelens-cli", arguments);
  }

  json run_json(const std::string& command, std::vector<std::string> arguments = {}) const {
    arguments.emplace_back("--json");
    return json::parse(run(command, arguments).out);
  }

  TempDir folder;
  std::string model;
};

TEST_F(InspectCommands, InfoJsonHasItsDocumentedFields) {
  const json info = run_json("info", {"--buffer-size", "172800"});
  const json& input = info.at("inputs").at(0);
  EXPECT_EQ(input.at("name"), "<b>x</b>\x1b[2J\uFFFD\uFFFD");
  EXPECT_EQ(input.at("buffer_size"), 691'200);
  EXPECT_EQ(input.at("placeholder"), false);
  EXPECT_THAT(input.at("buffer_check").at("reasons").at(0).get<std::string>(), HasSubstr("uint8"));
  EXPECT_EQ(info.at("macs"), 120 * 240 * 2 * 3);
  EXPECT_EQ(info.at("parameters"), 6);
  EXPECT_THAT(info.at("operators").dump(), HasSubstr(R"("macs":172800,"name":"CONV_2D")"));
  EXPECT_EQ(info.at("container"), nullptr);
  for (const char* field :
       {"file", "entry", "bytes", "description", "min_runtime_version", "subgraph", "subgraphs",
        "outputs", "weight_bytes", "peak_activation_bytes", "dynamic_shapes", "signatures",
        "metadata", "files", "faults"}) {
    EXPECT_TRUE(info.contains(field)) << field;
  }
  EXPECT_TRUE(input.at("bytes_per_value").is_number_integer());
}

TEST_F(InspectCommands, TensorsAndNodesGiveEveryParameter) {
  EXPECT_EQ(run_json("tensors").at("tensors").at(1).at("quantization"), json::parse(R"(
      {"kind": "per-axis", "scales": [0.5, 0.1], "zero_points": [0, 0], "quantized_dimension": 0})"));
  EXPECT_THAT(run("tensors", {"--csv"}).out, HasSubstr("per-axis,[0.5 0.1],[0 0],0,"));
  const json node = run_json("nodes").at("nodes").at(0);
  EXPECT_EQ(node.at("options").at("padding"), "VALID");
  EXPECT_EQ(node.at("inputs"), json::parse("[0, 1, -1]"));
}

TEST_F(InspectCommands, ValuesAreDequantizedUnlessRaw) {
  EXPECT_EQ(run("values", {"w", "--start", "2", "--count", "2"}).out, "1.5\n0.4\n");
  EXPECT_EQ(run("values", {"1", "--raw", "--start=4", "--count=9"}).out, "5\n127\n");
}

TEST_F(InspectCommands, StatisticsWithoutAFiniteValueAreNull) {
  EXPECT_EQ(run_json("stats", {"nan"}).at("mean"), nullptr);
  EXPECT_EQ(run_json("stats", {"w", "--raw"}).at("channels").at("max"), json::parse("[3, 127]"));
}

TEST_F(InspectCommands, ExportWritesOnlyItsFile) {
  const ProgramResult result =
      run("export", {"--tensor", "w", "--raw", "--output", folder / "w.csv"});
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_EQ(result.out, "");
  EXPECT_EQ(read_file(folder / "w.csv"), "1,2,3\n4,5,127\n");
}

TEST_F(InspectCommands, AnalyzeWarnsAboutTheGpuOnlyWhenAsked) {
  EXPECT_THAT(run("analyze").out, Not(HasSubstr("GPU")));
  EXPECT_THAT(run("analyze", {"--gpu"}).out, HasSubstr("[T#4]\nGPU COMPATIBILITY WARNING: "));
}

TEST_F(InspectCommands, NoEscapeCodeReachesTheTerminal) {
  for (const std::string command : {"info", "analyze", "tensors", "nodes"}) {
    const ProgramResult result = run(command);
    EXPECT_EQ(result.exit_code, 0) << command;
    EXPECT_THAT(result.out,
                AllOf(HasSubstr("[2J"), Not(HasSubstr("\x1b")), Not(HasSubstr("\xff"))));
  }
}

TEST_F(InspectCommands, AWrongCallExitsWithTwoAndSaysWhy) {
  const auto refusal = [&](const std::string& command, const std::vector<std::string>& arguments) {
    const ProgramResult result = run(command, arguments);
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_EQ(result.out, "");
    return result.err;
  };
  EXPECT_THAT(refusal("values", {"y"}), HasSubstr("no stored values"));
  EXPECT_THAT(refusal("values", {"w", "--start", "6"}), HasSubstr("has 6 values"));
  EXPECT_THAT(refusal("info", {"--subgraph", "1"}), HasSubstr("no subgraph 1"));
  EXPECT_THAT(refusal("info", {"--entry", "m"}), HasSubstr("single model"));
  EXPECT_THAT(refusal("export", {"--output", folder / "all.npy"}), HasSubstr(".npz or .h5"));
  EXPECT_THAT(refusal("export", {"--output", folder / "none/all.h5"}),
              HasSubstr("Create its folder"));
  EXPECT_THAT(refusal("files", {"labels.txt"}), HasSubstr("no file named labels.txt"));
}

}  // namespace
}  // namespace litelens::test
