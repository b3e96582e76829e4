#include <cmath>

#include "core/analysis/health/findings_text.h"
#include "tests/core/health/health_fixture.h"
#include "tests/support/files.h"

namespace litelens::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

template <typename T>
std::vector<std::string> findings_of_constant(Op reader, Type type, const std::vector<T>& values) {
  ModelBuilder builder;
  const Shape shape{1, std::ssize(values)};
  builder.op(reader, {builder.input("x", type, shape), builder.constant("w", type, shape, values)},
             {builder.tensor("y", type, shape)});
  return told(check_weights(*builder.build()));
}

TEST(Health, NanAndInfinityInWeightsAreFoundAnywhere) {
  std::vector<float> weights(70'000, 3e38F);
  EXPECT_THAT(findings_of_constant(Op::FULLY_CONNECTED, Type::Float32, weights), IsEmpty());
  weights.back() = -INFINITY;
  EXPECT_THAT(findings_of_constant(Op::FULLY_CONNECTED, Type::Float32, weights),
              only("error weights-not-finite",
                   "0 NaN and 1 infinite among 70,000 values, the first at position 69999"));
  EXPECT_THAT(findings_of_constant<std::uint16_t>(Op::ADD, Type::Float16, {0x3C00, 0x7E00}),
              only("error weights-not-finite", "1 NaN"));
}

TEST(Health, InfinityInAMaskIsOnlyANote) {
  EXPECT_THAT(findings_of_constant<float>(Op::ADD, Type::Float32, {0, -INFINITY}),
              only("note weights-not-finite", "1 infinite"));
}

ModelPtr model_of_custom_operators(const std::vector<std::string>& names) {
  ModelBuilder builder;
  const int input = builder.input("x", Type::Float32, {1});
  for (const std::string& name : names)
    builder.custom_op(name, {input}, {builder.tensor("", Type::Float32, {1})});
  return builder.build();
}

TEST(Health, OperatorsThatNeedASpecialRuntimeAreNamed) {
  const auto findings = [](const std::string& name) {
    return told(check_structure(*model_of_custom_operators({name})));
  };
  EXPECT_THAT(findings("FlexErf"), only("warning flex-operator", "Erf"));
  EXPECT_THAT(findings("edgetpu-custom-op"), only("warning custom-operator", "Edge TPU"));
  // The plain runtime has this one, so it is held to its kernel instead.
  EXPECT_THAT(findings("TFLite_Detection_PostProcess"), only("error kernel-types", "scores"));
}

TEST(Health, RepeatsAreOneFindingAndItsTextStaysShortAndPrintable) {
  const ModelPtr model = model_of_custom_operators(std::vector<std::string>(300, "Flex\x1b[2J"));
  const Findings findings = check_structure(*model);
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings_summary(findings), "1 warning");
  const std::string text = finding_text(*model, findings[0], 5);
  EXPECT_THAT(text, HasSubstr("... and 295 more"));
  EXPECT_EQ(text.find('\x1b'), std::string::npos);
}

TEST(Health, TheNewestOperatorsSetTheMinimumRuntime) {
  ModelBuilder builder;
  const int x = builder.input("x", Type::Float32, {1});
  const auto add = [&](Op code, int version) {
    builder.op(code, {x}, {builder.tensor("", Type::Float32, {1})}, "", version);
  };
  add(Op::RELU, 1);
  EXPECT_THAT(check_structure(*builder.build()), IsEmpty());
  add(Op::GELU, 1);
  add(Op::EXP, 2);
  add(Op::EXP, 2);
  const Findings findings = check_structure(*builder.build());
  ASSERT_EQ(findings.size(), 1);
  ASSERT_EQ(findings[0].occurrences.size(), 1);
  EXPECT_EQ(findings[0].occurrences[0].detail, "EXP version 2 needs runtime 2.12.0 (2 operators).");
  EXPECT_EQ(findings[0].occurrences[0].place.op, 2);
}

TEST(Health, DamageIsAnError) {
  ModelBuilder builder;
  builder.op(Op::ABS, {builder.constant<float>("short", Type::Float32, {4}, {1})},
             {builder.tensor("y", Type::Float32, {4})});
  const ModelPtr model = builder.build();
  EXPECT_THAT(told(check_structure(*model)), only("error damaged", "buffer"));
  EXPECT_THAT(check_weights(*model), IsEmpty());
}

// Tensors 0 → 1 → 2, and 3, which joins 0 and 2.
class ProfileHealth : public testing::Test {
 protected:
  ProfileHealth() {
    ModelBuilder builder;
    builder.input("x", Type::Float32, {8});
    for (const char* name : {"a", "b", "both"}) builder.tensor(name, Type::Float32, {8});
    builder.op(Op::RELU, {0}, {1});
    builder.op(Op::ABS, {1}, {2});
    builder.op(Op::CONCATENATION, {0, 2}, {3});
    model_ = builder.build();
  }

  struct Row {
    int tensor;
    double min;
    double max;
    std::vector<std::uint64_t> counts;
  };

  std::vector<std::string> findings(const std::vector<Row>& rows) const {
    Profile profile;
    for (const Row& row : rows) {
      profile.tensors.push_back({row.tensor, row.min, row.max, 0, Counts(row.counts)});
    }
    return told(check_profile(*model_, profile));
  }

  ModelPtr model_;
  std::vector<std::uint64_t> even_ = std::vector<std::uint64_t>(256, 100);
};

TEST_F(ProfileHealth, ADeadTensorIsToldWhereItBegins) {
  EXPECT_THAT(findings({{0, -1, 1, even_}, {1, 0, 1e-9, even_}}), IsEmpty());
  EXPECT_THAT(findings({{0, -1, 1, even_}, {1, 0, 0, even_}, {2, 0, 0, even_}}),
              only("warning dead-tensor", "Every value was 0."));
}

TEST_F(ProfileHealth, ValuesPastFloat16AreTold) {
  EXPECT_THAT(findings({{1, -65504, 65504, even_}}), IsEmpty());
  EXPECT_THAT(findings({{1, -70000, 1, even_}, {2, 0, 70000, even_}}),
              only("warning float16-overflow", "-70000..1"));
}

TEST_F(ProfileHealth, OnlyRareOutliersStretchARange) {
  std::vector<std::uint64_t> counts(256);
  std::fill_n(counts.begin(), 10, 1000);
  counts.back() = 5;
  EXPECT_THAT(findings({{1, 0, 256, counts}}), only("warning outlier-range", "within 0..10."));
  counts.back() = 50;
  EXPECT_THAT(findings({{1, 0, 256, counts}}), IsEmpty());
}

TEST_F(ProfileHealth, MeasuredRangesShowAMixedConcatenationInAFloatModel) {
  EXPECT_THAT(findings({{0, 0, 640, even_}, {2, 0, 1, even_}, {3, 0, 640, even_}}),
              only("warning concat-ranges", "Input 1 spans 0..1"));
  EXPECT_THAT(findings({{0, 0, 640, even_}, {2, 0, 100, even_}, {3, 0, 640, even_}}), IsEmpty());
}

TEST_F(ProfileHealth, AnotherModelsProfileIsRefused) {
  EXPECT_THAT(error_of([&] { findings({{4, 0, 1, even_}}); }),
              HasSubstr("Use a profile of this model"));
}

TEST_F(ProfileHealth, RowsThatDoNotFitAreAFindingButOtherWarningsAreNone) {
  const Profile profile{.warnings = {"saved by a spreadsheet", "no row"}, .misfits = {"no row"}};
  EXPECT_THAT(told(check_profile(*model_, profile)), only("warning profile-mismatch", "no row"));
}

TEST(Health, FindingsAreListedAlikeWhicheverCheckEndsFirst) {
  Findings all = {{FindingKind::Target, "target"}, {FindingKind::Weights, "weights"}};
  merge_findings(all, {{FindingKind::Structure, "note", Severity::Note},
                       {FindingKind::Profile, "profile"},
                       {FindingKind::Target, "error", Severity::Error}});
  std::string ids;
  for (const Finding& finding : all) ids += finding.id + " ";
  EXPECT_EQ(ids, "error profile weights target note ");
}

TEST(Health, ReadingATensorBeforeItIsWrittenIsDamage) {
  const auto findings = [](bool written_later, const std::string& extra = "") {
    ModelBuilder builder;
    const int input = builder.input("x", Type::Float32, {1});
    const int middle = builder.tensor("middle", Type::Float32, {1}, extra);
    builder.op(Op::RELU, {middle}, {builder.tensor("y", Type::Float32, {1})});
    if (written_later) builder.op(Op::RELU, {input}, {middle});
    return told(check_structure(*builder.build()));
  };
  EXPECT_THAT(findings(true), only("error damaged", "before node 1 writes it"));
  EXPECT_THAT(findings(false), only("error damaged", "nothing writes it"));
  EXPECT_THAT(findings(false, "is_variable: true"), IsEmpty());
}

}  // namespace
}  // namespace litelens::test
