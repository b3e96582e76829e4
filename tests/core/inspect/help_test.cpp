#include <gmock/gmock.h>

#include <algorithm>

#include "core/analysis/help/help_index.h"
#include "core/analysis/help/operator_help.h"
#include "core/formats/tflite/option_schema.h"
#include "core/kernels/registry.h"
#include "core/model/operator_table.h"
#include "core/model/operators/rows.h"

namespace litelens::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

OperatorHelp help_on(std::string_view name) { return operator_help(operator_named(name).value()); }

OperatorHelp help_on_custom(std::string_view name) {
  return operator_help({.code = Op::CUSTOM, .name = std::string(name)});
}

template <typename Part>
std::vector<std::string> names_in(const std::vector<Part>& parts) {
  std::vector<std::string> names(parts.size());
  std::ranges::transform(parts, names.begin(), &Part::name);
  return names;
}

TargetHelp on_target(std::string_view name, std::string_view target) {
  const std::vector<TargetHelp> targets = help_on(name).targets;
  return targets.at(std::ranges::find(targets, target, &TargetHelp::id) - targets.begin());
}

void expect_words_for_all_of(const OperatorHelp& help) {
  EXPECT_TRUE(help.is_known) << help.name << " has no summary in core/analysis/help/texts";
  for (const auto* ports : {&help.inputs, &help.outputs}) {
    for (const PortHelp& port : *ports)
      EXPECT_NE(port.meaning, "") << help.name << " " << port.name;
  }
  for (const OptionHelp& option : help.options) {
    EXPECT_NE(option.meaning, "") << help.name << " " << option.name;
  }
}

TEST(OperatorHelp, EveryBuiltinHasWordsForItselfItsPortsAndItsOptions) {
  for (int number = 0; number < kBuiltinOpCount; ++number) {
    expect_words_for_all_of(help_on(builtin_name(static_cast<Op>(number))));
  }
  const Value basic{Value::Map{{"kernel_type", {std::int64_t{1}}}}};
  const OperatorHelp cell = operator_help({.code = Op::LSTM, .name = "LSTM", .options = basic});
  expect_words_for_all_of(cell);
  EXPECT_EQ(cell.inputs.size(), 5);
}

TEST(OperatorHelp, SoHasEveryCustomOperatorThatRunsOrHasARow) {
  for (const auto& [key, entries] : Registry::instance().entries()) {
    if (!key.starts_with(Registry::kCustomPrefix)) continue;
    expect_words_for_all_of(help_on_custom(key.substr(Registry::kCustomPrefix.size())));
  }
  for (const OperatorFacts& row : operator_rows::custom()) {
    if (row.name != "*") expect_words_for_all_of(help_on_custom(row.name));
  }
}

TEST(OperatorHelp, PortsAndOptionsComeFromTheTableAndTheSchema) {
  const OperatorHelp dense = help_on("FullyConnected");
  ASSERT_THAT(names_in(dense.inputs), ElementsAre("input", "weights", "bias"));
  EXPECT_TRUE(dense.inputs[2].is_optional);
  EXPECT_EQ(dense.inputs[2].types, "float32, int32 or int64");
  EXPECT_THAT(names_in(help_on("READ_VARIABLE").inputs), ElementsAre("variable"));
  EXPECT_THAT(names_in(help_on("IF").inputs), ElementsAre("condition", "inputs"));
  EXPECT_THAT(names_in(help_on("SPLIT").outputs), ElementsAre("outputs"));
  EXPECT_THAT(help_on("CALL_ONCE").outputs, IsEmpty());

  const OperatorHelp pool = help_on("max_pool_2d");
  ASSERT_THAT(names_in(pool.options), ElementsAre("padding", "stride_w", "stride_h", "filter_width",
                                                  "filter_height", "fused_activation_function"));
  EXPECT_THAT(pool.options[0].choices, ElementsAre("SAME", "VALID"));
  EXPECT_THAT(names_in(help_on("RESIZE_BILINEAR").options), Not(Contains("new_height")));
  EXPECT_THAT(names_in(help_on("Mfcc").options), Contains("dct_coefficient_count"));
  EXPECT_EQ(options_table_name(Op::STABLEHLO_COMPOSITE), "StableHLOCompositeOptions");
}

TEST(OperatorHelp, SaysTheQuantizationRule) {
  EXPECT_THAT(help_on("SOFTMAX").quantization, HasSubstr("1/256 and the zero point -128"));
  EXPECT_THAT(help_on("MAX_POOL_2D").quantization, HasSubstr("share one scale"));
  EXPECT_THAT(help_on("CONV_2D").quantization, HasSubstr("first axis"));
  EXPECT_THAT(help_on("DEPTHWISE_CONV_2D").quantization, HasSubstr("last axis"));
  EXPECT_THAT(help_on("SQRT").quantization, HasSubstr("no 8-bit kernel"));
  EXPECT_THAT(help_on("ARG_MAX").quantization, HasSubstr("result has no scale"));
}

TEST(OperatorHelp, SaysWhichTargetsTakeIt) {
  EXPECT_THAT(on_target("GELU", "cpu").text, HasSubstr("2.9.0"));
  EXPECT_THAT(on_target("GELU", "gpu").text, HasSubstr("up to version 2"));
  EXPECT_FALSE(on_target("GELU", "micro").takes_it);
  EXPECT_THAT(on_target("GELU", "micro").text, HasSubstr("tanh form"));
  EXPECT_FALSE(on_target("ARG_MAX", "gpu").takes_it);
  EXPECT_EQ(on_target("ARG_MAX", "mldrift").text, "Yes.");
  EXPECT_THAT(on_target("SOFTMAX", "gpu").rules, Contains("gpu-softmax-beta"));
  EXPECT_FALSE(on_target("MaxUnpooling2D", "cpu").takes_it);
  EXPECT_TRUE(on_target("MaxUnpooling2D", "gpu").takes_it);
  EXPECT_TRUE(on_target("FlexErf", "litelens").takes_it);
  EXPECT_FALSE(on_target("STABLEHLO_SORT", "litelens").takes_it);
}

TEST(OperatorHelp, AnUnknownOperatorIsToldBySort) {
  const OperatorHelp custom = help_on_custom("Mine\x1b[2J");
  EXPECT_FALSE(custom.is_known);
  EXPECT_EQ(custom.name, "Mine\\x1b[2J");
  EXPECT_THAT(custom.targets.at(0).text, HasSubstr("a kernel that the app registers"));
  const OperatorHelp flex = help_on("FlexRaggedRange");
  EXPECT_THAT(flex.summary, HasSubstr("tf.raw_ops"));
  EXPECT_THAT(flex.targets.at(0).text, HasSubstr("Flex delegate"));
  EXPECT_THAT(operator_help({.code = static_cast<Op>(999), .name = "BUILTIN_999"}).summary,
              HasSubstr("newer"));
  EXPECT_FALSE(operator_named("NoSuchThing"));
}

TEST(OperatorHelp, AGraphDefsOperatorsHaveNoRulesOrTargets) {
  const auto of_graph = [](const char* name, Value options = {}) {
    return operator_help(
        {.code = Op::CUSTOM, .is_tensorflow = true, .name = name, .options = std::move(options)});
  };
  EXPECT_EQ(of_graph("Sigmoid").same_as, "LOGISTIC");
  EXPECT_EQ(of_graph("DepthToSpace").summary, help_on("DEPTH_TO_SPACE").summary);
  const OperatorHelp conv = of_graph("Conv2D", {Value::Map{{"data_format", {}}, {"odd", {}}}});
  EXPECT_THAT(conv.summary,
              AllOf(HasSubstr("height × width × input"), Not(HasSubstr("plus a bias"))));
  EXPECT_THAT(names_in(conv.options), ElementsAre("data_format"));
  for (const char* name : {"Conv2D", "BiasAdd", "Switch", "Relu"}) {
    const OperatorHelp help = of_graph(name);
    EXPECT_TRUE(help.is_known) << name;
    EXPECT_EQ(help.quantization, "");
    EXPECT_THAT(help.targets, IsEmpty());
  }
}

}  // namespace
}  // namespace litelens::test
