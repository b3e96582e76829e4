#include <gmock/gmock.h>

#include <cmath>

#include "core/compare/comparison_csv.h"
#include "tests/core/compare/sample_twins.h"
#include "tests/core/compare/small_net.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;

// "ab" where the reference's tensor a goes with the candidate's b.
std::vector<std::string> paired_letters(const Comparison& comparison) {
  std::vector<std::string> pairs;
  pairs.reserve(comparison.main().activations.size());
  for (const TensorPair& pair : comparison.main().activations) {
    pairs.push_back({comparison.reference_graph().tensors[pair.reference].name[0],
                     comparison.candidate_graph().tensors[pair.candidate].name[0]});
  }
  return pairs;
}

std::vector<std::string> changes_of(const Comparison& comparison) {
  std::vector<std::string> lines;
  lines.reserve(comparison.changes.size());
  for (const Change& change : comparison.changes) {
    lines.push_back(
        fmt::format("{} {}>{}", change_kind_name(change.kind), change.before, change.after));
  }
  return lines;
}

TEST(Pairing, SeesThroughConversionsAndMangledNames) {
  SmallNet net(true);
  const int middle = net.op(Op::RELU, {net.through_int8(net.dense(net.input, "a", 1))}, "b");
  const Comparison comparison =
      compare_models(plain_net(), net.ending_in(net.dense(middle, "c", 2)));
  EXPECT_THAT(paired_letters(comparison), ElementsAre("xx", "aa", "aq", "ad", "bb", "cc"));
  EXPECT_THAT(changes_of(comparison), ElementsAre("added >QUANTIZE", "added >DEQUANTIZE"));
  EXPECT_THAT(comparison.main().unpaired_candidate, IsEmpty());
}

TEST(Pairing, TellsSiblingsApartByTheirWeightsWhateverTheirOrderAndNames) {
  SmallNet a;
  const int left = a.dense(a.input, "l", 1);
  const int right = a.dense(a.input, "r", 2);
  SmallNet b;
  const int second = b.dense(b.input, "l", 2);
  const int first = b.dense(b.input, "r", 1);
  const Comparison comparison = compare_models(a.ending_in(a.op(Op::ADD, {left, right}, "s")),
                                               b.ending_in(b.op(Op::ADD, {second, first}, "s")));
  EXPECT_THAT(paired_letters(comparison), ElementsAre("xx", "rl", "lr", "ss"));
}

TEST(Pairing, ListsWhatWasAddedOrRemovedAndGoesOnBehindIt) {
  SmallNet net(true);
  const int extra = net.op(Op::ABS, {net.dense(net.input, "a", 1)}, "e");
  const ModelPtr longer = net.ending_in(net.dense(net.op(Op::RELU, {extra}, "b"), "c", 2));
  const Comparison grown = compare_models(plain_net(), longer);
  EXPECT_THAT(paired_letters(grown), ElementsAre("xx", "aa", "bb", "cc"));
  EXPECT_THAT(changes_of(grown), ElementsAre("added >ABS"));
  EXPECT_THAT(grown.main().unpaired_candidate, ElementsAre(extra));
  const Comparison shrunk = compare_models(longer, plain_net());
  EXPECT_THAT(changes_of(shrunk), ElementsAre("removed ABS>"));
  EXPECT_THAT(shrunk.main().unpaired_reference, ElementsAre(extra));
}

TEST(Pairing, AnotherOperatorInTheSamePlaceIsAChange) {
  EXPECT_THAT(changes_of(compare_models(plain_net(), plain_net(Op::TANH))),
              ElementsAre("operator RELU>TANH"));
}

TEST(Pairing, AFusedActivationGoesWithTheSeparateOnesResult) {
  SmallNet net(true);
  const Comparison comparison = compare_models(
      plain_net(), net.ending_in(net.dense(net.dense(net.input, "f", 1, "RELU"), "c", 2)));
  EXPECT_THAT(paired_letters(comparison), ElementsAre("xx", "bf", "cc"));
  EXPECT_THAT(changes_of(comparison),
              ElementsAre("option fused_activation_function NONE>fused_activation_function RELU",
                          "removed RELU>"));
}

TEST(Pairing, AFusedBiasGoesWithTheSeparateOnesResult) {
  const auto layer = [](Op code, std::size_t rank, bool fused) {
    const Shape shape(rank, 1);
    ModelBuilder builder;
    std::vector<int> inputs = {builder.input("x", Type::Float32, shape),
                               builder.constant<float>("w", Type::Float32, shape, {2})};
    const int bias = builder.constant<float>("b", Type::Float32, {1}, {3});
    if (fused) inputs.push_back(bias);
    const int product = builder.tensor(fused ? "f" : "p", Type::Float32, shape);
    builder.op(code, inputs, {product});
    const int sum = fused ? product : builder.tensor("s", Type::Float32, shape);
    if (!fused) builder.op(Op::ADD, {product, bias}, {sum});
    builder.output(sum);
    return builder.build();
  };
  for (const auto& [code, rank] : {std::pair(Op::CONV_2D, 4), {Op::CONV_3D, 5}}) {
    EXPECT_THAT(paired_letters(compare_models(layer(code, rank, false), layer(code, rank, true))),
                ElementsAre("xx", "sf"));
  }
}

TEST(Pairing, TheSampleShowsItsTypesScalesAndWeightErrors) {
  const Comparison comparison = compare_models(sample_model("f32"), sample_model("int8"));
  EXPECT_THAT(changes_of(comparison), IsSupersetOf({"type float32>int8", "type float32>int32"}));
  EXPECT_THAT(changes_of(comparison), Contains(HasSubstr("quantization none>scale")));
  EXPECT_THAT(comparison.main().unpaired_reference, IsEmpty());
  ASSERT_GE(comparison.weights.size(), 8);
  // Rounding leaves at most half a step.
  for (const WeightError& weight : comparison.weights) {
    EXPECT_THAT(weight.error.rmse_in_steps(weight.step), AllOf(testing::Gt(0), testing::Le(0.5)));
  }
}

TEST(Pairing, ACustomOperatorsBlobIsComparedToItsEnd) {
  const auto ending_in = [](char last) {
    ModelBuilder builder;
    builder.custom_op("Vendor", {builder.input("x", Type::Float32, {4})},
                      {builder.tensor("y", Type::Float32, {4})},
                      bytes_of(std::string(5000, 'v') + last));
    return builder.build();
  };
  EXPECT_THAT(compare_models(ending_in('a'), ending_in('a')).changes, IsEmpty());
  EXPECT_THAT(changes_of(compare_models(ending_in('a'), ending_in('b'))),
              ElementsAre(HasSubstr("option")));
}

TEST(Pairing, UnrelatedModelsAreRefused) {
  EXPECT_THAT(
      error_of([] { compare_models(plain_net(), sample_model("f32")); }),
      AllOf(HasSubstr("unrelated"), HasSubstr("different inputs"), HasSubstr("1×4 float32")));
}

TEST(Pairing, AModelTrainedAnewGetsAWarning) {
  SmallNet net;
  const ModelPtr anew =
      net.ending_in(net.dense(net.op(Op::RELU, {net.dense(net.input, "a", 5)}, "b"), "c", 9));
  EXPECT_THAT(compare_models(plain_net(), anew).warnings, ElementsAre(HasSubstr("trained apart")));
}

TEST(Pairing, DifferentInputsAllowTheFilesToBeComparedButNoDataset) {
  SmallNet net(false, {2, 2});
  const Comparison comparison = compare_models(
      plain_net(),
      net.ending_in(net.dense(net.op(Op::RELU, {net.dense(net.input, "a", 1)}, "b"), "c", 2)));
  EXPECT_THAT(changes_of(comparison), ElementsAre("shape 1×4>2×2"));
  EXPECT_THAT(comparison.warnings, ElementsAre(HasSubstr("different inputs")));
  EXPECT_THAT(error_of([&] { require_measurable(comparison); }), HasSubstr("cannot feed both"));
}

TEST(ComparisonCsv, EveryLineFitsTheHeaderAndNamesStayText) {
  SmallNet net;
  const int extra = net.op(Op::ABS, {net.dense(net.input, "a", 1)}, "=1+1");
  const std::string csv = comparison_csv(
      compare_models(plain_net(), net.ending_in(net.dense(net.op(Op::RELU, {extra}, "b"), "c", 2))),
      nullptr);
  EXPECT_EQ(std::ranges::count(csv, '\n'), 5);
  EXPECT_EQ(std::ranges::count(csv, ','), 5 * 27);
  EXPECT_THAT(csv, HasSubstr(",'=1+1,"));
}

}  // namespace
}  // namespace litelens::test
