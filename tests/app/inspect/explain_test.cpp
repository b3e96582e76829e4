#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/files.h"
#include "tests/support/programs.h"

namespace litelens::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

ProgramResult run_explain(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "explain");
  return run_program("litelens-cli", arguments);
}

TEST(Explain, GivesTheHelpAsTextAndAsJson) {
  EXPECT_THAT(run_explain({"softmax"}).out, AllOf(HasSubstr("probabilities"), HasSubstr("beta"),
                                                  HasSubstr("1/256"), HasSubstr("TFLite Micro")));
  const auto help = nlohmann::json::parse(run_explain({"Conv2D", "--json"}).out);
  EXPECT_EQ(help.at("name"), "CONV_2D");
  EXPECT_EQ(help.at("inputs").at(1).at("name"), "filter");
  EXPECT_EQ(help.at("targets").at(1).at("id"), "gpu");
  const auto of_graph =
      nlohmann::json::parse(run_explain({"Conv2D", "--tensorflow", "--json"}).out);
  EXPECT_TRUE(of_graph.at("quantization").is_null());
}

TEST(Explain, TakesANodeOfAModelAndSaysWhatItCannotFind) {
  const std::string model = source_path("resources/sample/shapes_f32.tflite").string();
  EXPECT_THAT(run_explain({model, "--node", "0"}).out, HasSubstr("CONV_2D, a builtin"));
  const ProgramResult past = run_explain({model, "--node", "999"});
  EXPECT_EQ(past.exit_code, 2);
  EXPECT_THAT(past.err, HasSubstr("has no node 999"));
  const ProgramResult unknown = run_explain({"Convolve"});
  EXPECT_EQ(unknown.exit_code, 2);
  EXPECT_THAT(unknown.err, HasSubstr("no operator named Convolve"));
}

}  // namespace
}  // namespace litelens::test
