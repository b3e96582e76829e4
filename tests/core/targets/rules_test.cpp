#include <gmock/gmock.h>

#include <set>

#include "core/analysis/targets/gpu/gpu_rules.h"
#include "core/analysis/targets/words.h"
#include "core/model/operator_table.h"
#include "tests/core/targets/judged.h"
#include "tests/core/targets/sketch.h"

namespace litelens::test {
namespace {

using testing::HasSubstr;

TEST(GpuRules, EachCasePassesOnOneSideAndFailsOnTheOther) {
  for (const RuleCase& example : rule_cases()) expect_both_sides(gpu_target(), example);
}

TEST(GpuRules, EveryRowOfTheTableHasACase) {
  std::set<const Rule*> failed;
  for (const RuleCase& example : rule_cases()) {
    failed.insert(first_failed_row(gpu_rules(), Judged(gpu_target(), example.fails)));
  }
  for (const Rule& rule : gpu_rules().rules()) {
    EXPECT_TRUE(failed.contains(&rule) || rule.id == "gpu-version" || rule.effect == Effect::Note)
        << rule.id << " " << rule.operators;
  }
}

TEST(GpuRules, EveryNameInTheTableIsAnOperator) { expect_known_operator_names(gpu_rules()); }

std::string_view rule_at_version(std::string_view name, int version) {
  const Judged judged(gpu_target(), fmt::format("{} f[2] > f[2] @{}", name, version));
  const auto warning = gpu_rules().first_warning(judged.operands());
  return warning ? warning->rule : "";
}

TEST(GpuRules, EachOperatorHasItsVersionLimitAndTheRestHaveNoImplementation) {
  constexpr int kNoLimit = 99;
  const std::pair<int, std::string_view> limits[] = {
      {1, "CUMSUM DENSIFY GATHER ONE_HOT PRELU RESHAPE SELECT SELECT_V2"},
      {2,
       "ABS ADD ADD_N AVERAGE_POOL_2D CONCATENATION COS DIV ELU EQUAL EXP FLOOR FLOOR_DIV "
       "FLOOR_MOD GELU GREATER GREATER_EQUAL LEAKY_RELU LESS LESS_EQUAL LOG LOGICAL_AND LOGISTIC "
       "MAXIMUM MAX_POOL_2D MINIMUM MIRROR_PAD NEG NOT_EQUAL PAD PADV2 POW QUANTIZE RELU RELU6 "
       "RELU_N1_TO_1 RSQRT SIGN SIN SLICE SOFTMAX SPACE_TO_DEPTH SQRT SQUARE SQUARED_DIFFERENCE "
       "SUB TANH MaxPoolingWithArgmax2D"},
      {3, "DEQUANTIZE MUL RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR TRANSPOSE_CONV"},
      {4, "LSTM STRIDED_SLICE TRANSPOSE"},
      {6, "CONV_2D DEPTHWISE_CONV_2D"},
      {9, "FULLY_CONNECTED"},
      {kNoLimit,
       "BATCH_MATMUL CAST DEPTH_TO_SPACE HARD_SWISH MEAN PACK REDUCE_MAX REDUCE_MIN REDUCE_PROD "
       "SPLIT SPLIT_V SUM TILE UNPACK Convolution2DTransposeBias MaxUnpooling2D Resampler"}};
  std::set<std::string_view> implemented;
  for (const auto& [limit, names] : limits) {
    for (const std::string_view name : words_of(names)) {
      implemented.insert(name);
      EXPECT_THAT(rule_at_version(name, limit),
                  testing::Not(testing::AnyOf("gpu-version", "gpu-unsupported")))
          << name;
      if (limit == kNoLimit) continue;
      EXPECT_EQ(rule_at_version(name, limit + 1), "gpu-version") << name;
    }
  }
  for (int code = 0; code < kBuiltinOpCount; ++code) {
    const std::string_view name = builtin_name(static_cast<Op>(code));
    const Operator op{.code = static_cast<Op>(code), .name = std::string(name)};
    EXPECT_EQ(gpu_implements(op), implemented.contains(name)) << name;
  }
}

TEST(GpuRules, ACustomOperatorIsNotTakenForTheBuiltinOfItsName) {
  EXPECT_FALSE(gpu_implements({.code = Op::CUSTOM, .name = "RELU"}));
}

TEST(GpuRules, Float16WeightsCountAsConstants) {
  const auto convolution = [](const std::string& weights) {
    return Judged(
               gpu_target(),
               "DEQUANTIZE " + weights + "[2,1,1,2] > w:f[2,1,1,2]; DEQUANTIZE " + weights +
                   "[2] > b:f[2]; !CONV_2D f[1,4,4,2] w b > f[1,4,4,2] Conv2DOptions {stride_w: 1, "
                   "stride_h: 1}")
        .warning;
  };
  EXPECT_FALSE(convolution("#h"));
  EXPECT_THAT(convolution("#q").value_or(TargetWarning()).reason, HasSubstr("but has 3"));
}

TEST(GpuRules, AShapeThatTheRuntimeComputesWhilePreparingIsNotDynamic) {
  const auto reshaped_by = [](const std::string& joiner) {
    return *Judged(gpu_target(), "SHAPE x:f[1,4]? > n:i[2]; " + joiner +
                                     " n #i[2] > m:i[4]; !RESHAPE x m > f[1,4,1,1]")
                .warning;
  };
  EXPECT_EQ(reshaped_by("CONCATENATION").effect, Effect::Node);
  EXPECT_EQ(reshaped_by("PACK").effect, Effect::Whole);
  EXPECT_THAT(reshaped_by("CONCATENATION").fix, HasSubstr("every input dimension fixed"));
}

TEST(GpuRules, TransposedConvolutionDoesNotAcceptAFoldedShape) {
  const Judged judged(gpu_target(),
                      "SHAPE x:f[1,4,4,2] > n:i[4]; !TRANSPOSE_CONV n #f[2,1,1,2] x > f[1,4,4,2]");
  EXPECT_EQ(judged.warning.value_or(TargetWarning()).rule, "gpu-dynamic-tensor");
}

TEST(GpuRules, AnEmptyBufferIsAConstant) {
  const Judged judged(gpu_target(), "RESHAPE f[1] #i[0] > f[]");
  EXPECT_EQ(judged.warning.value_or(TargetWarning()).rule, "gpu-scalar");
}

TEST(GpuRules, AShapeThatIsNotRecordedIsWorkedOut) {
  const auto rule = [](const std::string& text) {
    return Judged(gpu_target(), text).warning.value_or(TargetWarning()).rule;
  };
  EXPECT_EQ(rule("RESHAPE f[1,8] #i[3]=1,4,2 > a:f[]; !SLICE a #i[3]=0 #i[3] > f[]"), "");
  EXPECT_EQ(rule("RESHAPE f[1,8] #i[2]=4,2 > a:f[]; !SLICE a #i[2]=0 #i[2] > f[]"),
            "gpu-slice-rank");
  EXPECT_EQ(rule("SUM f[4,2] #i[1] > f[]"), "");
  EXPECT_EQ(rule("SUM f[4,2] #i[2]=0,1 > a:f[]; !RELU a > f[]"), "gpu-scalar");
  EXPECT_EQ(rule("Unknown f[4,2] > a:f[]; !SLICE a #i[3]=0 #i[3] > f[]"), "");
}

TEST(GpuRules, ALoopThatGrowsATensorIsDynamic) {
  const auto rule_with_body = [](const std::string& body) {
    const std::string options = "WhileOptions {cond_subgraph_index: 1, body_subgraph_index: 2}";
    return verdict_of({"WHILE f[1,2] > f[1,2]? " + options, "--", "LESS f[1,2]? #f[1] > b[1]", "--",
                       body + " > f[1,2]?%"})
        .nodes[0]
        .warning->rule;
  };
  EXPECT_EQ(rule_with_body("ADD x:f[1,2]? x"), "gpu-unsupported");
  EXPECT_EQ(rule_with_body("CONCATENATION x:f[1,2]? x"), "gpu-dynamic-tensor");
}

TEST(GpuRules, ASharedVersionIsBlamedOnTheOperatorThatNeedsIt) {
  const auto verdict = verdict_of({"MUL f[2] f[2] > f[2] @5", "MUL l[2] l[2] > l[2] @5"});
  EXPECT_THAT(verdict.nodes[0].warning->reason, HasSubstr("with node 1, which works on int64"));
  EXPECT_EQ(verdict.nodes[0].warning->fix, verdict.nodes[1].warning->fix);
  EXPECT_THAT(verdict_of({"MUL l[2] l[2] > l[2] @5"}).nodes[0].warning->fix,
              HasSubstr("convert with float"));
}

}  // namespace
}  // namespace litelens::test
