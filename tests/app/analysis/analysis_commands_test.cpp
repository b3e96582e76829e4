#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/files.h"
#include "tests/support/programs.h"

namespace litelens::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class AnalysisCommands : public testing::Test {
 protected:
  std::string copy_of(const std::string& name) const {
    return folder.write(name, read_file(source_path("resources/sample/" + name))).string();
  }

  static std::string output_of(const std::vector<std::string>& arguments) {
    const ProgramResult result = run_program("litelens-cli", arguments);
    EXPECT_EQ(result.exit_code, 0) << result.err;
    return result.out;
  }

  static std::string refusal_of(const std::vector<std::string>& arguments) {
    const ProgramResult result = run_program("litelens-cli", arguments);
    EXPECT_EQ(result.exit_code, 2);
    return result.err;
  }

  TempDir folder;
  std::string model = copy_of("shapes_f32.tflite");
  std::string twin = copy_of("shapes_int8.tflite");
  std::string data = folder.write("eight.drawn", "format 1, shapes: 8").string();
  std::string saved = (folder / "shapes_f32.litelens").string();
};

TEST_F(AnalysisCommands, EachPartIsWhatItsOwnCommandPrints) {
  output_of({"save-analysis", model, "--dataset", data, "--compare", twin});
  const std::pair<std::string, std::string> parts[] = {
      {"profile", output_of({"profile", model, "--dataset", data, "-o", "-"})},
      {"statistics", output_of({"profile", model, "--dataset", data, "--stats", "-", "-o",
                                (folder / "p.csv").string()})},
      {"predictions", output_of({"run", model, "--dataset", data, "--csv"})},
      {"comparison", output_of({"compare", model, twin, "--dataset", data, "--csv"})}};
  std::filesystem::remove(data);
  for (const auto& [part, expected] : parts) {
    EXPECT_EQ(output_of({"show-analysis", saved, "--csv", part}), expected) << part;
  }
  EXPECT_THAT(output_of({"show-analysis", saved}),
              AllOf(HasSubstr("(unchanged)"), HasSubstr("100.0% (8 of 8)"),
                    HasSubstr("agree on all 8"), HasSubstr("Largest error")));
}

TEST_F(AnalysisCommands, TheListAndTheProfileNeedNoModel) {
  output_of({"save-analysis", model, "--use-random-data", "--histogram-num-bins", "4"});
  std::filesystem::rename(model, folder / "moved.tflite");
  const auto json = nlohmann::json::parse(output_of({"show-analysis", saved, "--json"}));
  EXPECT_EQ(json["model"]["state"], "missing");
  EXPECT_EQ(json["profile"]["bins"], 4);
  EXPECT_EQ(json["datasets"][0]["samples"], 100);
  EXPECT_THAT(output_of({"show-analysis", saved, "--csv", "profile"}), testing::StartsWith("0,"));
  EXPECT_THAT(refusal_of({"show-analysis", saved, "--csv", "predictions"}), HasSubstr("--model"));
  EXPECT_THAT(output_of({"show-analysis", saved, "--csv", "predictions", "--model",
                         (folder / "moved.tflite").string()}),
              HasSubstr("random sample 100"));
  EXPECT_THAT(refusal_of({"show-analysis", saved, "--csv", "comparison"}),
              HasSubstr("holds no comparison"));
}

TEST_F(AnalysisCommands, WrongCallsWriteNothing) {
  EXPECT_THAT(refusal_of({"save-analysis", model}), HasSubstr("nothing to save"));
  for (const std::string& input : {model, twin, data}) {
    EXPECT_THAT(
        refusal_of({"save-analysis", model, "--dataset", data, "--compare", twin, "-o", input}),
        HasSubstr("would overwrite"));
  }
  EXPECT_THAT(refusal_of({"save-analysis", model, "--dataset", data, "--labels",
                          folder.write("one.txt", "circle\n").string()}),
              HasSubstr("has 1 label"));
  EXPECT_FALSE(std::filesystem::exists(saved));
}

}  // namespace
}  // namespace litelens::test
