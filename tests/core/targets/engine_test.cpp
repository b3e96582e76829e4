#include <gmock/gmock.h>

#include "core/analysis/health/health.h"
#include "core/analysis/targets/conditions.h"
#include "core/analysis/targets/verdict_text.h"
#include "core/analysis/targets/whole_model.h"
#include "tests/core/targets/sketch.h"

namespace litelens::test {
namespace {

constexpr Target kToyTarget{.id = "toy",
                            .subject = "The toy",
                            .stops = "cannot run",
                            .note = "Some toys lack",
                            .consequence = "The model stops."};

Verdict toy_verdict(const Model& model, std::vector<ModelWarning> model_warnings = {}) {
  const auto always = [](const Operands&) { return std::string("is odd"); };
  static const RuleTable rules(
      {{"toy-note", "ABS CEIL", always, "Mind it.", Effect::Note},
       {"toy-rank", "*", conditions::ranks_up_to(2), "Flatten it."},
       {"toy-wrong", "CEIL custom:Odd", always, "Avoid it.", Effect::Wrong}});
  Verdict verdict(kToyTarget);
  verdict.model_warnings = std::move(model_warnings);
  judge_whole_model(model, rules, {}, verdict);
  return verdict;
}

TEST(WholeModelTarget, ANoteIsNoWarning) {
  const Verdict verdict = toy_verdict(*sketch({"ABS f[2] > f[2]"}));
  EXPECT_TRUE(verdict.runs);
  EXPECT_FALSE(verdict.has_warnings());
  EXPECT_EQ(verdict.subgraphs[0].notes.size(), 1);
  EXPECT_EQ(verdict.subgraphs[0].headline, "The toy runs this model.");
}

TEST(WholeModelTarget, OneRefusalInAnySubgraphStopsTheModel) {
  const Verdict verdict =
      toy_verdict(*sketch({"RELU f[2] > f[2]", "--", "CEIL f[1,1,2] > f[1,1,2]"}));
  EXPECT_FALSE(verdict.runs);
  EXPECT_EQ(verdict.subgraphs[0].headline, "The toy cannot run this model.");
  EXPECT_EQ(verdict.subgraphs[1].nodes[0].placement, Placement::Refused);
  EXPECT_EQ(verdict.subgraphs[1].nodes[0].warning->rule, "toy-rank");
  EXPECT_THAT(node_verdict_text(verdict, 1, 0), testing::EndsWith("rank 2. The model stops."));
}

TEST(WholeModelTarget, AWrongResultRunsAndIsAnError) {
  const ModelPtr model = sketch({"Odd f[2] > f[2]"});
  const Verdict verdict = toy_verdict(*model);
  EXPECT_TRUE(verdict.runs);
  const Findings findings = target_findings(*model, verdict);
  EXPECT_EQ(findings[0].severity, Severity::Error);
  EXPECT_EQ(findings[0].title, "The toy computes wrong results for Odd");
  EXPECT_EQ(findings[1].id, "toy-placement");
}

TEST(WholeModelTarget, AModelWideReasonStopsItAndHasItsOwnTitle) {
  const ModelPtr model = sketch({"RELU f[2] > f[2]"});
  const Verdict verdict = toy_verdict(
      *model, {{"Too large", {}, {"toy-size", Effect::Whole, "It is 9 B.", "Shrink it."}}});
  EXPECT_FALSE(verdict.runs);
  EXPECT_EQ(target_findings(*model, verdict)[0].title, "Too large");
}

}  // namespace
}  // namespace litelens::test
