#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/files.h"
#include "tests/support/programs.h"

namespace litelens::test {
namespace {

TEST(CompareNodes, TextAndJsonListTheSameDifferences) {
  std::vector<std::string> call{
      "compare", source_path("resources/sample/shapes_f32.tflite").string(),
      source_path("resources/sample/shapes_int8.tflite").string(), "--nodes"};
  const std::string text = run_program("litelens-cli", call).out;
  EXPECT_THAT(text, ::testing::HasSubstr("filter: float32 → int8"));
  call.emplace_back("--json");
  const auto nodes = nlohmann::json::parse(run_program("litelens-cli", call).out).at("nodes");
  ASSERT_FALSE(nodes.empty());
  for (const auto& node : nodes) {
    EXPECT_THAT(text, ::testing::HasSubstr(node.at("differences").at(0).get<std::string>()));
  }
}

}  // namespace
}  // namespace litelens::test
