#include "core/analysis/targets/mldrift/mldrift.h"

#include <gmock/gmock.h>

#include <set>

#include "core/analysis/targets/gpu/gpu_rules.h"
#include "core/analysis/targets/words.h"
#include "core/model/operator_table.h"
#include "tests/core/targets/judged.h"
#include "tests/core/targets/sketch.h"

namespace litelens::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

std::string composite_named(const std::string& name) {
  return " StableHLOCompositeOptions {name: \"" + name + "\", decomposition_subgraph_index: 1}";
}

std::vector<RuleCase> mldrift_cases() {
  const std::string x = " f[1,4,4,2] ";
  const std::string to = " >" + x;
  const std::string body = "; --; ROUND f[2] > f[2]";
  const std::string attention = to + composite_named("odml.scaled_dot_product_attention") + body;
  return {
      either("unsupported", "$" + x + to, "CEIL", "FlexCosh", "(Flex)"),
      either("unsupported", "$" + x + to, "ROUND", "SQUEEZE", "no implementation"),
      either("unsupported", "$" + x + to, "RELU_0_TO_1", "SVDF", "no implementation"),
      either("unsupported", "$ #f[1,4,4,2]" + to, "UNPACK", "DENSIFY", "no implementation"),
      either("unsupported", "$" + x + to, "custom_call.RmsNorm", "Other", "does not know"),
      either("composite", "STABLEHLO_COMPOSITE" + x + to + composite_named("$") + body,
             "odml.rms_norm", "odml.rms", "\"odml.rms\""),
      either("attention", "STABLEHLO_COMPOSITE" + x + x + "$" + attention, x, "", "but has 2"),
      either("attention", "STABLEHLO_COMPOSITE" + x + x + "f[1,$,4,2]" + attention, "4", "3",
             "of one shape"),
      either("attention", "STABLEHLO_COMPOSITE" + x + x + x + "f[1,1,4,$]" + attention, "4", "3",
             "the 4 positions"),
      either("operands", "RELU $f[2] > f[2]", "", "#", "1 runtime input"),
      either("operands", "STABLEHLO_CLAMP $f[2] f[2] f[2] > f[2]", "", "#", "3 runtime inputs"),
      either("operands", "SLICE $f[4] #i[1] #i[1] > f[1]", "", "#", "as input 0"),
      either("operands", "DYNAMIC_UPDATE_SLICE f[4] f[2] $i[1] > f[4]", "", "#", "as input 2"),
      either("constant-operand", "LOGICAL_OR b[2] #b[$] > b[2]", "2", "1", "constant of bool"),
      either("constant-operand", "ADD $f[2] #f[2] > f[2]", "", "#", "only constant"),
      either("constant-matmul", "BATCH_MATMUL $ > f[1,2,2]", "f[1,2,2] #f[1,2,2]",
             "#f[1,2,2] f[1,2,2]", "first input"),
      either("axes", "REVERSE_V2" + x + "#$[1]" + to, "i", "l", "int64"),
      either("broadcast", "MUL f[3,4,4,2] f[$] > f[3,4,4,2]", "4,2", "", "runtime scalar"),
      either("dequantize", "DEQUANTIZE #q[$] > f[$]", "2,2", "4", "rank 2 to 4"),
      either("dequantize", "DEQUANTIZE u[2]$ > f[2]", "", "^", "without a scale"),
      either("embedding", "EMBEDDING_LOOKUP i[$] #f[9,2] > f[4,2]", "4", "1,4", "rank 1"),
      either("embedding", "EMBEDDING_LOOKUP i[4] #$[9,2] > f[4,2]", "q", "u", "has uint8"),
      either("gather", "GATHER #f[9,2] i[$] > f[4,2]", "4", "1,4", "rank 2"),
      either("gather", "GATHER #q[2,2]$ i[4] > q[4,2]", "", "*", "2 per-axis scales"),
      either("one-hot", "ONE_HOT i[2,2,2,$] #i[] #f[] #f[] > f[4,3] OneHotOptions {axis: -1}", "1",
             "2", "dimension 3"),
      either("select", "SELECT_V2 #b[3,2] f[$] #f[3,2] > f[3,2]", "3,2", "2", "cannot broadcast"),
      either("weights", "FULLY_CONNECTED f[1,2] #$[2,2] > f[1,2]", "n", "u", "weights of uint8"),
      either("weights", "BATCH_MATMUL f[1,2] #$[2,2] > f[1,2]", "u", "s", "weights of int16"),
      either("type", "ADD $[2] $[2] > $[2]", "i", "l", "int64 on input 0"),
      either("type", "$ i[2] > i[2]", "ABS", "EXP", "int32 on input 0"),
      either("type", "ARG_MAX f[1,2] #i[]=1 > $[1]", "i", "l", "int64 on output 0"),
      either("type", "LOGICAL_NOT $[2] > $[2]", "b", "f", "float32 on input 0"),
      either("type", "$ i[2] i[2] > b[2]", "LESS", "ADD", "bool on output 0"),
      either("type", "CAST $[2] > f[2]", "s", "l", "int64"),
      either("ignored-option",
             "BATCH_MATMUL f[2,2] $f[2,2] > f[2,2] BatchMatMulOptions {adj_y: true}", "", "#",
             "adj_y"),
      either("ignored-option", "CUMSUM" + x + "#i[]" + to + "CumsumOptions {reverse: $}", "false",
             "true", "reverse"),
      either("ignored-option", "GATHER f[4,2] i[4] > f[4] GatherOptions {batch_dims: $}", "0", "1",
             "batch_dims"),
      either("dynamic-tensor", "RESHAPE" + x + "$i[4]" + to, "#", "", "known only while running"),
  };
}

SubgraphVerdict drift_verdict(const std::vector<std::string>& lines, int subgraph = 0) {
  return mldrift_target().judge(*sketch(lines), {}, {})->subgraphs[subgraph];
}

TEST(MlDrift, EachCasePassesOnOneSideAndFailsOnTheOther) {
  for (const RuleCase& example : mldrift_cases()) expect_both_sides(mldrift_target(), example);
}

TEST(MlDrift, AsksManyOfTheClassicDelegatesQuestions) {
  constexpr std::string_view kShared =
      "window block-size cumsum cumsum-axis depthwise-shapes fully-connected lstm mirror-mode "
      "paddings prelu-alpha resize slice-mask slice-stride slice-bounds softmax-beta "
      "transpose-rank "
      "identical-inputs rank";
  for (const RuleCase& example : rule_cases()) {
    if (has_word(kShared, example.rule)) expect_both_sides(mldrift_target(), example);
  }
}

TEST(MlDrift, EveryRowOfItsOwnHasACase) {
  std::set<const Rule*> failed;
  for (const RuleCase& example : mldrift_cases()) {
    failed.insert(first_failed_row(mldrift_rules(), Judged(mldrift_target(), example.fails)));
  }
  for (const Rule& rule : mldrift_rules().rules()) {
    const bool is_classic = std::ranges::any_of(gpu_rules().rules(), [&](const Rule& classic) {
      return classic.fix == rule.fix && classic.operators == rule.operators;
    });
    EXPECT_TRUE(failed.contains(&rule) || is_classic || rule.id == "mldrift-version" ||
                rule.effect == Effect::Note)
        << rule.id << " " << rule.operators;
  }
  expect_known_operator_names(mldrift_rules());
}

TEST(MlDrift, HasVersionLimitsOfItsOwn) {
  for (const auto& [name, limit] : {std::pair("RESHAPE", 1),
                                    {"STRIDED_SLICE", 2},
                                    {"GELU", 3},
                                    {"SOFTMAX", 4},
                                    {"PAD", 5},
                                    {"ADD", 6},
                                    {"MUL", 8},
                                    {"TRANSPOSE", 9},
                                    {"FULLY_CONNECTED", 14}}) {
    for (const int version : {limit, limit + 1}) {
      const Judged judged(mldrift_target(), fmt::format("{} f[2] > f[2] @{}", name, version));
      EXPECT_EQ(judged.warning.value_or(TargetWarning()).rule == "mldrift-version", version > limit)
          << name << " " << version;
    }
  }
}

TEST(MlDrift, WhatStopsTheClassicDelegateRunsOrStaysOnTheCpu) {
  for (const RuleCase& example : rule_cases()) {
    if (example.rule == "dynamic-tensor") continue;
    EXPECT_TRUE(
        mldrift_target().judge(*Judged(mldrift_target(), example.fails).model, {}, {})->runs ||
        example.rule == "operands" || example.rule == "cumsum")
        << example.fails;
  }
  EXPECT_EQ(drift_verdict({"SUM f[2] #i[1]=0 > f[]"}).delegation->outcome, GpuOutcome::AllOnGpu);
  EXPECT_EQ(drift_verdict({"GATHER #f[9,2] i[4] > f[4,2]"}).delegation->outcome,
            GpuOutcome::AllOnGpu);
}

TEST(MlDrift, ACompositeThatItTakesReplacesItsSubgraph) {
  const auto body_outcome = [](const std::string& name) {
    return drift_verdict({"STABLEHLO_COMPOSITE f[1,2] > f[1,2]" + composite_named(name), "--",
                          "L2_NORMALIZATION f[1,2] > f[1,2]"},
                         1)
        .delegation->outcome;
  };
  EXPECT_EQ(body_outcome("odml.rms_norm"), GpuOutcome::AllOnGpu);
  EXPECT_EQ(body_outcome("other"), GpuOutcome::AllOnCpu);
}

TEST(MlDrift, WhatItsSourceLeavesOpenIsANote) {
  const auto notes = [](const std::string& line) { return drift_verdict({line}).notes.size(); };
  EXPECT_EQ(notes("RELU6 f[2] > f[2]"), 0);
  EXPECT_EQ(notes("RELU_0_TO_1 f[2] > f[2]"), 1);
  EXPECT_EQ(notes("FULLY_CONNECTED f[1,32] #f[3,32] > f[1,3]"), 0);
  EXPECT_EQ(notes("FULLY_CONNECTED f[1,4,4,2] #f[3,32] > f[1,3]"), 1);
}

TEST(MlDrift, TheVerdictSaysThatItsRulesWereOnlyRead) {
  EXPECT_THAT(drift_verdict({"CEIL f[2] > f[2]"}).headline, HasSubstr("read, not run"));
  EXPECT_THAT(drift_verdict({"UNIQUE f[2] > f[2]"}).headline, HasSubstr("read, not run"));
  EXPECT_THAT(drift_verdict({"SVDF f[2] > f[2]"}).explanation, Contains(HasSubstr("Name the CPU")));
}

}  // namespace
}  // namespace litelens::test
