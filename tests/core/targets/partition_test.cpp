#include <gmock/gmock.h>

#include "core/analysis/health/health.h"
#include "core/analysis/targets/gpu/gpu_report.h"
#include "core/analysis/targets/verdict_text.h"
#include "core/analysis/targets/words.h"
#include "tests/core/targets/sketch.h"

namespace litelens::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// Each operator reads the one before. DENSE is a layer of 16 MACs, and BIG one of 1,600.
std::vector<std::string> chain(std::string_view names) {
  std::vector<std::string> lines;
  for (const std::string_view name : words_of(names)) {
    const std::string input = lines.empty() ? "f[1,4]" : fmt::format("t{}", lines.size() - 1);
    const bool is_layer = name == "DENSE" || name == "BIG";
    lines.push_back(fmt::format("{} {} {} > t{}:f[{},4]", is_layer ? "FULLY_CONNECTED" : name,
                                input, is_layer ? "#f[4,4]" : "", lines.size(),
                                name == "BIG" ? 100 : 1));
  }
  return lines;
}

// A letter for each operator: G on the GPU, R refused, S stranded, W weights.
std::string placements(const SubgraphVerdict& verdict) {
  std::string letters;
  for (const NodeVerdict& node : verdict.nodes) letters += "GRSW"[static_cast<int>(node.placement)];
  return letters;
}

TEST(GpuPartitions, ARefusalInMidChainSendsTheShorterSideToTheCpu) {
  const SubgraphVerdict verdict = verdict_of(chain("DENSE DENSE CEIL DENSE RELU RELU"));
  EXPECT_EQ(placements(verdict), "SSRGGG");
  EXPECT_EQ(verdict.delegation->outcome, GpuOutcome::Cut);
  EXPECT_EQ(verdict.headline, "3 of 6 operators and 33.3% of the MACs run on the GPU.");
}

TEST(GpuPartitions, SmallEndsAreToldApartFromACut) {
  EXPECT_EQ(verdict_of(chain("DENSE RELU")).delegation->outcome, GpuOutcome::AllOnGpu);
  EXPECT_EQ(verdict_of(chain("DENSE RELU DENSE RELU CEIL RELU")).delegation->outcome,
            GpuOutcome::CpuTail);
  EXPECT_EQ(verdict_of(chain("DENSE RELU DENSE RELU CEIL DENSE")).delegation->outcome,
            GpuOutcome::Cut);
  EXPECT_EQ(verdict_of(chain("CEIL DENSE RELU")).delegation->outcome, GpuOutcome::CpuHead);
  EXPECT_EQ(verdict_of(chain("CEIL DENSE ROUND")).delegation->outcome, GpuOutcome::CpuEnds);
  EXPECT_EQ(verdict_of(chain("CEIL ROUND RELU")).delegation->outcome, GpuOutcome::Cut);
  EXPECT_EQ(verdict_of(chain("ethos-u DENSE RELU")).delegation->outcome, GpuOutcome::Cut);
  EXPECT_EQ(verdict_of(chain("CEIL ROUND")).delegation->outcome, GpuOutcome::AllOnCpu);
}

TEST(GpuPartitions, APartitionFollowsTheDataAndNotTheIndices) {
  EXPECT_EQ(placements(verdict_of({"RELU f[2] > a:f[2]", "CEIL a > b:f[2]", "ABS a > c:f[2]",
                                   "EXP c > d:f[2]", "ADD b d > f[2]"})),
            "GRGGS");
}

TEST(GpuPartitions, OperatorsWithSideEffectsKeepTheirOrder) {
  const auto with_handle = [](const std::string& type) {
    return placements(verdict_of({"ABS f[2] > a:f[2]", "CEIL a > b:f[2]", "ABS b > c:f[2]",
                                  "ASSIGN_VARIABLE v:" + type + "[1] c >",
                                  "READ_VARIABLE v > d:f[2]", "ABS d > e:f[2]", "ABS e > f[2]"}));
  };
  EXPECT_EQ(with_handle("r"), "SRSRRGG");
  EXPECT_EQ(with_handle("f"), "SRGRRGG");
}

TEST(GpuPartitions, Float16WeightsAreDelegatedOnlyWithEverythingElse) {
  std::vector<std::string> lines = {"DEQUANTIZE #h[4,4] > w:f[4,4]",
                                    "FULLY_CONNECTED f[1,4] w > y:f[1,4]"};
  EXPECT_EQ(placements(verdict_of(lines)), "GG");
  lines.emplace_back("CEIL y > f[1,4]");
  EXPECT_EQ(placements(verdict_of(lines)), "WGR");
  EXPECT_EQ(verdict_of(lines).delegation->outcome, GpuOutcome::CpuTail);
}

TEST(GpuPartitions, TheBestFixGoesByWorkAndMendsAllOfItsKind) {
  const auto by_work =
      verdict_of(chain("RELU RELU CEIL RELU RELU RELU ROUND BIG")).delegation->best_fix;
  ASSERT_TRUE(by_work);
  EXPECT_THAT(by_work->operators, ElementsAre(6));
  EXPECT_EQ(by_work->gpu_operators, 5);
  EXPECT_EQ(by_work->gpu_macs, 1'600);
  EXPECT_THAT(verdict_of(chain("DENSE CEIL DENSE CEIL DENSE")).delegation->best_fix->operators,
              ElementsAre(1, 3));
  EXPECT_FALSE(verdict_of(chain("DENSE RELU")).delegation->best_fix);
}

TEST(GpuPartitions, KindsOfRefusalAreMendedTogetherWhereNoneHelpsAlone) {
  const SubgraphVerdict verdict = verdict_of(chain("RELU RELU RELU CEIL ROUND BIG ATAN2 RELU"));
  const auto& fix = verdict.delegation->best_fix;
  ASSERT_TRUE(fix);
  EXPECT_THAT(fix->operators, ElementsAre(3, 4));
  EXPECT_EQ(fix->changes, 2);
  EXPECT_EQ(fix->gpu_macs, 1'600);
  EXPECT_THAT(verdict.explanation, Contains(HasSubstr("2 changes that help only together")));

  const auto stopped =
      verdict_of({"SUB x:f[2] x > a:f[2]", "GATHER #f[9] i[2] > b:f[2]", "ADD a b > f[2]"});
  EXPECT_THAT(stopped.delegation->best_fix->operators, ElementsAre(0, 1));
  EXPECT_EQ(stopped.delegation->best_fix->gpu_operators, 1) << "The lookup is moved to the CPU";
}

TEST(GpuPartitions, AdviceNeverLeadsAnEmbeddingOntoTheGpu) {
  for (const char* lookup : {"GATHER #f[9,4] i[1,1]", "GATHER #f[9,4] l[1]",
                             "GATHER_ND #f[9,4] i[1,1]", "EMBEDDING_LOOKUP i[1] #f[9,4]"}) {
    const SubgraphVerdict verdict =
        verdict_of({std::string(lookup) + " > e:f[1,4]", "FULLY_CONNECTED e #f[4,4] > f[1,4]"});
    EXPECT_THAT(verdict.nodes[0].warning->fix, HasSubstr("Leave this lookup on the CPU")) << lookup;
    EXPECT_FALSE(verdict.delegation->best_fix) << lookup;
  }
  EXPECT_THAT(verdict_of({"GATHER f[9,4] i[1,1] > f[1,4]"}).nodes[0].warning->fix,
              HasSubstr("Flatten"));
}

TEST(GpuPartitions, AnIgnoredOptionIsAnErrorOnlyOnTheGpu) {
  std::vector<std::string> lines = chain("RELU CEIL RELU RELU RELU");
  const std::string product = " #f[4,4] > f[1,4] BatchMatMulOptions {adj_y: true}";
  lines.push_back("BATCH_MATMUL t4" + product);
  const SubgraphVerdict taken = verdict_of(lines);
  EXPECT_EQ(placements(taken), "SRGGGG");
  EXPECT_EQ(severity_of(taken.nodes[5].warning->effect), Severity::Error);
  EXPECT_THAT(taken.headline, HasSubstr("but with wrong results"));
  lines.back() = "BATCH_MATMUL t0" + product;
  EXPECT_EQ(severity_of(verdict_of(lines).nodes[5].warning->effect), Severity::Warning);
}

TEST(GpuPartitions, AnOperatorStopsTheDelegateOnlyFromInsideThePartitionTaken) {
  std::vector<std::string> lines = chain("RELU CEIL RELU RELU RELU");
  lines.emplace_back("SUB t0 t0 > f[1,4]");
  EXPECT_EQ(placements(verdict_of(lines)), "SRGGGS");
  EXPECT_THAT(node_verdict_text(predict_gpu(*sketch(lines)), 0, 5),
              HasSubstr("would stop the delegate"));
  lines.back() = "SUB t4 t4 > f[1,4]";
  const SubgraphVerdict stopped = verdict_of(lines);
  EXPECT_EQ(placements(stopped), "SRSSSR");
  EXPECT_EQ(stopped.delegation->outcome, GpuOutcome::DelegateFails);
  EXPECT_EQ(stopped.delegation->gpu_operators, 0);
  EXPECT_THAT(stopped.delegation->best_fix->operators, ElementsAre(5));
}

TEST(GpuPartitions, AFailureInOneSubgraphStopsAll) {
  EXPECT_EQ(placements(verdict_of({"RELU f[2] > f[2]", "--", "CEIL f[2] > f[2]"})), "G");
  EXPECT_EQ(placements(verdict_of({"RELU f[2] > f[2]", "--", "UNIQUE f[2] > f[2]"})), "S");
}

TEST(GpuPartitions, WhatNeedsOpenClIsANoteAndMovesNothing) {
  EXPECT_THAT(verdict_of({"RESHAPE f[1,4] #i[2] > f[1,2,2]"}).notes, IsEmpty());
  const SubgraphVerdict verdict =
      verdict_of({"RESHAPE f[1,4] #i[2] > a:f[2,2]", "SPLIT #i[] a > f[2,1] f[2,1]"});
  EXPECT_EQ(placements(verdict), "GG");
  ASSERT_EQ(verdict.notes.size(), 2);
  EXPECT_EQ(verdict.notes[0].second.rule, "gpu-opengl-batch");
  EXPECT_EQ(verdict.notes[1].second.rule, "gpu-opengl-split");
  EXPECT_EQ(verdict_of({"SIGN f[2] > f[2]"}).notes.at(0).second.rule, "gpu-opengl-operator");
  EXPECT_THAT(verdict_of({"FLOOR f[2] > f[2]"}).explanation, Not(Contains(HasSubstr("neither"))));
  EXPECT_THAT(verdict_of({"FLOOR f[2] > a:f[2]", "SIGN a > f[2]"}).explanation,
              Contains(HasSubstr("neither OpenCL nor OpenGL")));
}

TEST(GpuText, SaysWhatDependsOnTheDelegatesQuantizedOption) {
  const auto explained = [](const std::string& line) { return verdict_of({line}).explanation; };
  EXPECT_THAT(explained("QUANTIZE f[2] > q[2]"),
              Contains(HasSubstr("quantized models switched off")));
  EXPECT_THAT(explained("RELU f[2] > f[2]"), IsEmpty());
}

TEST(GpuText, TheReportHasTheAnalyzersLinesThenThePartitions) {
  const ModelPtr cut = sketch(chain("FlexCosh CEIL RELU RELU ROUND RELU"));
  EXPECT_THAT(analyzer_report(*cut, gpu_report_notes(*cut)),
              AllOf(HasSubstr("-> [T#1]\nGPU COMPATIBILITY WARNING: FlexCosh is"),
                    HasSubstr("\n\nGPU COMPATIBILITY WARNING: Subgraph#0 has GPU delegate "
                              "compatibility issues at nodes 0, 1, 4 on"),
                    HasSubstr("1 supported operator on the CPU: node 5."),
                    HasSubstr("Best single fix: ROUND at node 4"), HasSubstr("cannot vouch"),
                    Not(HasSubstr("looks compatible"))));
  const ModelPtr clean = sketch(chain("DENSE RELU"));
  EXPECT_THAT(analyzer_report(*clean, gpu_report_notes(*clean)),
              AllOf(HasSubstr("Your model looks compatible with GPU delegate"),
                    HasSubstr("LiteRT 2.19"), Not(HasSubstr("WARNING"))));
}

TEST(GpuText, FindingsGroupRepeatsAndPutFailuresFirst) {
  const ModelPtr model = sketch(chain("CEIL ROUND CEIL UNIQUE"));
  const Findings findings = target_findings(*model, predict_gpu(*model));
  ASSERT_EQ(findings.size(), 3);
  EXPECT_EQ(findings[0].severity, Severity::Error);
  EXPECT_EQ(findings[1].title, "The GPU delegate refuses CEIL, ROUND");
  EXPECT_EQ(findings[1].occurrences.size(), 3);
  EXPECT_EQ(findings[2].id, "gpu-placement");
}

TEST(GpuText, LongListsOfNodesAreShortened) {
  EXPECT_EQ(node_list_text({1, 2, 4, 5, 6}), "nodes 1, 2, 4-6");
  EXPECT_EQ(node_list_text({0, 2, 4, 6, 8, 10, 12, 14, 16, 18}),
            "nodes 0, 2, 4, 6, 8, 10, 12, 14 and 2 more");
}

}  // namespace
}  // namespace litelens::test
