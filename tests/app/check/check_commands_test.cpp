#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "tests/support/files.h"
#include "tests/support/model_builder.h"
#include "tests/support/programs.h"

namespace litelens::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class CheckCommands : public testing::Test {
 protected:
  // A multiplication by `factor`, then an operator of the given kind.
  std::string model_with(float factor, Op last) const {
    ModelBuilder builder;
    const int product = builder.tensor("product", Type::Float32, {1, 4});
    builder.op(Op::MUL,
               {builder.input("x", Type::Float32, {1, 4}),
                builder.constant<float>("k", Type::Float32, {1}, {factor})},
               {product});
    builder.op(last, {product}, {builder.tensor("y", Type::Float32, {1, 4})});
    return folder_.write("model.tflite", builder.bytes());
  }

  static ProgramResult cli(const std::vector<std::string>& arguments) {
    return run_program("litelens-cli", arguments);
  }

  TempDir folder_;
  std::string float_ = source_path("resources/sample/shapes_f32.tflite");
  std::string int8_ = source_path("resources/sample/shapes_int8.tflite");
  std::string data_ = source_path("resources/sample/data");
};

TEST_F(CheckCommands, CheckExitsOneFromTheChosenSeverityOn) {
  const std::string refused = model_with(2, Op::CEIL);
  EXPECT_EQ(cli({"check", refused}).exit_code, 0);
  EXPECT_EQ(cli({"check", refused, "--gpu"}).exit_code, 1);
  EXPECT_EQ(cli({"check", refused, "--gpu", "--fail-on", "error"}).exit_code, 0);
  const ProgramResult broken = cli({"check", model_with(NAN, Op::RELU), "--fail-on=error"});
  EXPECT_EQ(broken.exit_code, 1);
  EXPECT_THAT(broken.out, StartsWith("error [weights-not-finite]"));
  EXPECT_EQ(cli({"check", refused, "--fail-on", "never"}).exit_code, 2);
  EXPECT_EQ(cli({"check", folder_ / "missing.tflite"}).exit_code, 2);
}

TEST_F(CheckCommands, GpuIsShortForATargetWhichCountsOnce) {
  const std::string refused = model_with(2, Op::CEIL);
  EXPECT_EQ(cli({"check", "--target", "gpu", refused, "--target", "gpu", "--gpu"}).out,
            cli({"check", refused, "--gpu"}).out);
  EXPECT_EQ(cli({"check", refused, "--target", "gpu"}).exit_code, 1);
  EXPECT_EQ(cli({"check", refused, "--target", "abacus"}).exit_code, 2);
}

TEST_F(CheckCommands, SeveralModelsExitWithTheWorstAndNoneKeepsTheOthersFromBeingChecked) {
  const std::string refused = model_with(2, Op::CEIL);
  const std::string missing = folder_ / "missing.tflite";
  EXPECT_EQ(cli({"check", float_, refused}).exit_code, 0);
  const ProgramResult one_fails = cli({"check", refused, float_, "--gpu"});
  EXPECT_EQ(one_fails.exit_code, 1);
  EXPECT_THAT(one_fails.out, testing::EndsWith("1 of 2 models passed.\n"));

  const ProgramResult one_is_missing = cli({"check", missing, refused, "--gpu", "--json"});
  EXPECT_EQ(one_is_missing.exit_code, 2);
  const auto report = nlohmann::json::parse(one_is_missing.out);
  EXPECT_EQ(report["passed"], false);
  EXPECT_TRUE(report["models"][0].contains("error"));
  EXPECT_EQ(report["models"][1],
            nlohmann::json::parse(cli({"check", refused, "--gpu", "--json"}).out));
  EXPECT_EQ(cli({"check", float_, refused, "--profile", "p.csv"}).exit_code, 2);
}

TEST_F(CheckCommands, CheckJsonHasFindingsAndPlacement) {
  const auto report =
      nlohmann::json::parse(cli({"check", model_with(2, Op::CEIL), "--gpu", "--json"}).out);
  EXPECT_EQ(report["passed"], false);
  EXPECT_EQ(report["warnings"], 1);
  EXPECT_EQ(report["findings"][0]["id"], "gpu-unsupported");
  EXPECT_EQ(report["findings"][0]["occurrences"][0]["operator"], 1);
  EXPECT_EQ(report["gpu"]["delegate_version"], "2.19");
  EXPECT_EQ(report["gpu"]["subgraphs"][0]["outcome"], "cpu-tail");
  EXPECT_EQ(report["gpu"]["subgraphs"][0]["placement"].dump(), R"(["gpu","refused"])");
}

TEST_F(CheckCommands, EachTargetHasItsOwnVerdict) {
  const std::string model = model_with(2, Op::CEIL);
  EXPECT_EQ(cli({"check", model, "--target", "mldrift"}).exit_code, 0);
  const auto report =
      nlohmann::json::parse(cli({"check", model, "--target", "mldrift", "--gpu", "--json"}).out);
  EXPECT_EQ(report["gpu"]["subgraphs"][0]["outcome"], "cpu-tail");
  EXPECT_EQ(report["mldrift"]["subgraphs"][0]["outcome"], "all-on-gpu");
  EXPECT_THAT(report["mldrift"]["caveat"].get<std::string>(), HasSubstr("read, not run"));
}

TEST_F(CheckCommands, CheckReadsAProfile) {
  const auto profile = folder_.write("profile.csv", "0,0,90000,2,2,\n1,0,1,2,2,\n3,0,1,2,2,\n");
  const ProgramResult result = cli({"check", model_with(2, Op::RELU), "--profile", profile});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.out, AllOf(HasSubstr("[float16-overflow]"), HasSubstr("tensor T0 (product)")));
}

TEST_F(CheckCommands, CheckSaysWhenAProfileIsOfAnotherModel) {
  const auto profile = folder_.write("profile.csv", "0,0,1,2,2,\n77,0,1,2,2,\n");
  const std::string model = model_with(2, Op::RELU);
  const ProgramResult result = cli({"check", model, "--profile", profile});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.out, HasSubstr("warning [profile-mismatch]"));
  EXPECT_EQ(cli({"check", model, "--profile", ""}).exit_code, 2);
  folder_.write("profile.csv", "index,min,max\n0,0,1,2,2,\n1,0,1,2,2,\n3,0,1,2,2,\n");
  EXPECT_EQ(cli({"check", model, "--profile", profile}).exit_code, 0);
}

TEST_F(CheckCommands, TheSampleIsHealthy) {
  EXPECT_EQ(cli({"check", float_, "--gpu"}).exit_code, 0);
  EXPECT_EQ(cli({"check", int8_}).exit_code, 0);
}

TEST_F(CheckCommands, CompareTakesTheFloatModelAsTheReferenceInEitherOrder) {
  const ProgramResult result = cli({"compare", int8_, float_, "--dataset", data_, "--json"});
  ASSERT_EQ(result.exit_code, 0) << result.err;
  EXPECT_THAT(result.err, HasSubstr("is the more precise model"));
  EXPECT_EQ(result.out, cli({"compare", float_, int8_, "--dataset", data_, "--json"}).out);
  const auto report = nlohmann::json::parse(result.out);
  EXPECT_EQ(report["reference"], float_);
  EXPECT_EQ(report["samples"], 96);
  EXPECT_EQ(report.at("unpaired"), nlohmann::json::array());
  const auto& rows = report["activations"];
  const auto output = std::find_if(rows.begin(), rows.end(), [](const auto& row) {
    return static_cast<bool>(row["is_output"]);
  });
  ASSERT_NE(output, rows.end());
  EXPECT_GT((*output)["top1_agreement"], 0.9);
  EXPECT_GT((*output)["accumulated"]["sqnr_db"], 15);
}

TEST_F(CheckCommands, ComparePrintsTextOrCsv) {
  EXPECT_THAT(cli({"compare", float_, int8_, "--dataset", data_}).out,
              AllOf(HasSubstr("Largest error: node"), HasSubstr("top-1 agreement"),
                    HasSubstr("quantize the reference with --keep-float "),
                    HasSubstr("Weights, the worst first")));
  EXPECT_THAT(cli({"compare", float_, int8_, "--csv"}).out,
              AllOf(StartsWith("kind,rank,subgraph,"), HasSubstr("\nweight,1,0,")));
  EXPECT_EQ(cli({"compare", float_, int8_, "--csv", "--json"}).exit_code, 2);
}

TEST_F(CheckCommands, CompareRefusesUnrelatedModels) {
  const ProgramResult result = cli({"compare", float_, model_with(2, Op::RELU)});
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.err, HasSubstr("unrelated"));
  EXPECT_EQ(result.out, "");
}

}  // namespace
}  // namespace litelens::test
