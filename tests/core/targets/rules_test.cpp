#include <gmock/gmock.h>

#include <set>

#include "core/analysis/targets/gpu/gpu_rules.h"
#include "core/analysis/targets/words.h"
#include "core/model/operator_table.h"
#include "tests/core/targets/rule_cases.h"
#include "tests/core/targets/sketch.h"

namespace litelens::test {
namespace {

using testing::HasSubstr;

struct Judged {
  explicit Judged(const std::string& text) {
    std::vector<std::string> lines;
    for (std::string_view line : words_of(text, ';')) {
      line.remove_prefix(line.find_first_not_of(' '));
      if (line[0] == '!') index = lines.size();
      lines.emplace_back(line.substr(line[0] == '!' ? 1 : 0));
    }
    model = sketch(lines);
    warning = predict_gpu(*model).subgraphs[0].nodes[index].warning;
  }

  const Operator& op() const { return model->subgraphs[0].operators[index]; }
  Operands operands() const { return {{model.get(), &model->subgraphs[0], true}, op()}; }

  bool is_subject_to(const Rule& rule) const {
    std::string key = op().code == Op::CUSTOM ? "custom:" + op().name : op().name;
    if (op().is_flex()) key = "Flex";
    return rule.operators == "*" || std::ranges::count(words_of(rule.operators), key) > 0;
  }

  ModelPtr model;
  std::size_t index = 0;
  std::optional<TargetWarning> warning;
};

TEST(GpuRules, EachCasePassesOnOneSideAndFailsOnTheOther) {
  for (const RuleCase& example : rule_cases()) {
    const auto clean = Judged(example.passes).warning;
    EXPECT_FALSE(clean) << example.passes << "\n" << clean.value_or(TargetWarning()).reason;
    const TargetWarning warning = Judged(example.fails).warning.value_or(TargetWarning());
    EXPECT_EQ(warning.rule, example.rule) << example.fails << "\n" << warning.reason;
    EXPECT_THAT(warning.reason, HasSubstr(example.reason));
    EXPECT_FALSE(warning.fix.empty());
  }
}

TEST(GpuRules, EveryRowOfTheTableHasACase) {
  std::set<const Rule*> failed;
  for (const RuleCase& example : rule_cases()) {
    const Judged judged(example.fails);
    const Operands node = judged.operands();
    for (const Rule& rule : gpu_rules().rules()) {
      if (!judged.is_subject_to(rule) || rule.condition(node).empty()) continue;
      failed.insert(&rule);
      break;
    }
  }
  for (const Rule& rule : gpu_rules().rules()) {
    EXPECT_TRUE(failed.contains(&rule) || rule.id == "gpu-version" || rule.effect == Effect::Note)
        << rule.id << " " << rule.operators;
  }
}

TEST(GpuRules, EveryNameInTheTableIsAnOperator) {
  std::set<std::string_view> known{"*", "Flex"};
  for (int code = 0; code < kBuiltinOpCount; ++code)
    known.insert(builtin_name(static_cast<Op>(code)));
  for (const Rule& rule : gpu_rules().rules()) {
    for (const std::string_view name : words_of(rule.operators)) {
      EXPECT_TRUE(known.contains(name) || name.starts_with("custom:")) << name;
    }
  }
}

std::string_view rule_at_version(std::string_view name, int version) {
  const Judged judged(fmt::format("{} f[2] > f[2] @{}", name, version));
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
    return Judged("DEQUANTIZE " + weights + "[2,1,1,2] > w:f[2,1,1,2]; DEQUANTIZE " + weights +
                  "[2] > b:f[2]; !CONV_2D f[1,4,4,2] w b > f[1,4,4,2] Conv2DOptions {stride_w: 1, "
                  "stride_h: 1}")
        .warning;
  };
  EXPECT_FALSE(convolution("#h"));
  EXPECT_THAT(convolution("#q").value_or(TargetWarning()).reason, HasSubstr("but has 3"));
}

TEST(GpuRules, AShapeThatTheRuntimeComputesWhilePreparingIsNotDynamic) {
  const auto reshaped_by = [](const std::string& joiner) {
    return *Judged("SHAPE x:f[1,4]? > n:i[2]; " + joiner +
                   " n #i[2] > m:i[4]; !RESHAPE x m > f[1,4,1,1]")
                .warning;
  };
  EXPECT_EQ(reshaped_by("CONCATENATION").effect, Effect::Node);
  EXPECT_EQ(reshaped_by("PACK").effect, Effect::Whole);
  EXPECT_THAT(reshaped_by("CONCATENATION").fix, HasSubstr("every input dimension fixed"));
}

}  // namespace
}  // namespace litelens::test
