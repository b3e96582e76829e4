#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/files.h"
#include "tests/support/programs.h"

namespace litelens::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class RewriteCommands : public testing::Test {
 protected:
  ProgramResult write(std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(), {"--output", output_});
    return run_program("litelens-cli", arguments);
  }

  TempDir folder_;
  std::string output_ = folder_ / "out.tflite";
  std::string float_ = source_path("resources/sample/shapes_f32.tflite");
  std::string int8_ = source_path("resources/sample/shapes_int8.tflite");
};

TEST_F(RewriteCommands, QuantizeScoresTheSampleOnWhatItHeldBack) {
  const ProgramResult done =
      write({"quantize", float_, "--dataset", source_path("resources/sample/data"), "--method",
             "minmax", "--io", "uint8", "--keep-float", "SOFTMAX", "--json"});
  ASSERT_EQ(done.exit_code, 0) << done.err;
  const auto report = nlohmann::json::parse(done.out);
  EXPECT_EQ(report["calibration_samples"], 77);
  EXPECT_EQ(report["scored_samples"], 19);
  EXPECT_EQ(report["bytes"], read_file(output_).size());
  EXPECT_EQ(report["outputs"][0]["top1_agreement"], 1);
  EXPECT_EQ(report["float_nodes"][0]["cause"], "asked");
  EXPECT_EQ(run_program("litelens-cli", {"check", output_, "--fail-on", "error"}).exit_code, 0);
}

TEST_F(RewriteCommands, TheWeightSchemesNeedNoDataset) {
  const ProgramResult done = write({"quantize", float_, "--scheme", "float16"});
  EXPECT_EQ(done.exit_code, 0) << done.err;
  EXPECT_THAT(done.out, AllOf(HasSubstr("in float16"), HasSubstr("not measured")));
  EXPECT_LT(read_file(output_).size(), read_file(float_).size() * 2 / 3);
}

TEST_F(RewriteCommands, ARefusalExitsTwoAndWritesNothing) {
  const ProgramResult done = write({"quantize", int8_, "--use-random-data"});
  EXPECT_EQ(done.exit_code, 2);
  EXPECT_THAT(done.err, AllOf(HasSubstr("shapes_int8.tflite"), HasSubstr("already quantized")));
  EXPECT_EQ(write({"edit", float_, "--split-outputs"}).exit_code, 2);
  EXPECT_FALSE(std::filesystem::exists(output_));
}

TEST_F(RewriteCommands, EditReportsTheDifferenceAndBothVerdicts) {
  const ProgramResult done = write({"edit", int8_, "--io", "uint8"});
  EXPECT_EQ(done.exit_code, 0) << done.err;
  EXPECT_THAT(done.out,
              AllOf(HasSubstr("uint8"), HasSubstr("largest difference in an output is 0."),
                    HasSubstr("GPU before: "), HasSubstr("GPU after: ")));
  EXPECT_EQ(nlohmann::json::parse(write({"edit", float_, "--json"}).out)["verified"], true);
}

}  // namespace
}  // namespace litelens::test
