#include "core/analysis/inspect/statistics.h"
#include "core/formats/export/array_stream.h"
#include "tests/core/graphdef/graph_fixture.h"

namespace litelens::test {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;

std::vector<double> constant_of(int type, const Shape& shape, const std::string& values) {
  return values_of(open_graph(pb::constant("c", type, shape, values)), "c");
}

std::string fault_of_constant(int type, const Shape& shape, const std::string& values) {
  return error_of([&] { constant_of(type, shape, values); });
}

TEST(GraphConstants, ContentWinsOverTheListsAndStaysInTheFile) {
  const ModelPtr model = open_graph(
      pb::constant("c", pb::kFloat, {2}, pb::real(5, 9) + pb::bytes(4, pb::raw<float>({1, 2}))));
  EXPECT_THAT(values_of(model, "c"), ElementsAre(1, 2));
  EXPECT_THAT(model->decoded_values, IsEmpty());
}

TEST(GraphConstants, AShortListRepeatsItsLastValue) {
  EXPECT_THAT(
      constant_of(pb::kFloat, {2, 3}, pb::bytes(5, pb::raw<float>({1, 2})) + pb::real(5, 3)),
      ElementsAre(1, 2, 3, 3, 3, 3));
  EXPECT_THAT(constant_of(pb::kInt32, {4}, pb::number(7, 5) + pb::packed(7, {-7})),
              ElementsAre(5, -7, -7, -7));
  EXPECT_THAT(constant_of(29, {5}, pb::packed(7, {1, 2, -3})), ElementsAre(1, 2, -3, -3, -3));
  EXPECT_THAT(constant_of(8, {2}, pb::bytes(9, pb::raw<float>({3, 4}))), ElementsAre(5, 5));
}

TEST(GraphConstants, WithoutValuesOfItsOwnTypeItIsZero) {
  EXPECT_THAT(constant_of(pb::kFloat, {2}, pb::number(7, 5)), ElementsAre(0, 0));
  EXPECT_THAT(constant_of(pb::kInt32, {1}, pb::packed(7, {1, 2, 3})), ElementsAre(1));
  EXPECT_THAT(constant_of(pb::kFloat, {3, 0}, ""), IsEmpty());
}

TEST(GraphConstants, HalvesAreListedAsPatternsAndNibblesTakeAByte) {
  EXPECT_THAT(constant_of(19, {2}, pb::packed(13, {0x3C00, 0xC000})), ElementsAre(1, -2));
  EXPECT_THAT(constant_of(29, {3}, pb::bytes(4, "\x01\x0f\x07")), ElementsAre(1, -1, 7));
}

TEST(GraphConstants, StringsAreReadInEachForm) {
  const auto strings = [](const std::string& fields) {
    const ModelPtr model = open_graph(pb::constant("c", pb::kString, {3}, fields));
    const TensorValues values(model->subgraphs[0], 0);
    return fmt::format("{}|{}|{}", values.string_at(0), values.string_at(1), values.string_at(2));
  };
  EXPECT_EQ(strings(pb::bytes(4, pb::raw<char>({2, 0, 3}) + "abcde")), "ab||cde");
  EXPECT_EQ(strings(pb::bytes(8, "a") + pb::bytes(8, "bc")), "a|bc|bc");
  EXPECT_EQ(strings(""), "||");
}

TEST(GraphConstants, ABadOneGetsAFault) {
  EXPECT_THAT(fault_of_constant(pb::kFloat, {3}, pb::bytes(4, "12345678")),
              HasSubstr("8 bytes, but 3 values of float32 need 12"));
  EXPECT_THAT(fault_of_constant(pb::kFloat, {-1}, ""), HasSubstr("left open"));
  EXPECT_THAT(fault_of_constant(pb::kFloat, Shape(33, 1), ""), HasSubstr("limit of 32"));
  EXPECT_THAT(fault_of_constant(pb::kFloat, {1 << 30, 1 << 30}, ""), HasSubstr("more than"));
  EXPECT_THAT(fault_of_constant(pb::kString, {2}, pb::bytes(4, "\x01\x09z")),
              HasSubstr("2 strings"));
  EXPECT_THAT(fault_of_constant(77, {}, ""), HasSubstr("number 77"));
  EXPECT_THAT(fault_of_constant(21, {}, ""), HasSubstr("variant, which has no values"));
}

TEST(GraphConstants, StatisticsOfAShortListEqualThoseOfItsExpansion) {
  const auto statistics = [](const std::vector<std::int64_t>& listed) {
    const ModelPtr model = open_graph(pb::constant("c", 4, {3, 4}, pb::packed(7, listed)));
    return value_statistics({model->subgraphs[0], 0}, {.bins = 8, .channel_axis = 0});
  };
  const ValueStatistics brief = statistics({0, 9, 4, 1, 7, 255});
  const ValueStatistics whole = statistics({0, 9, 4, 1, 7, 255, 255, 255, 255, 255, 255, 255});
  EXPECT_DOUBLE_EQ(brief.mean, whole.mean);
  EXPECT_DOUBLE_EQ(brief.deviation, whole.deviation);
  EXPECT_EQ(brief.at_limits, 8);
  EXPECT_EQ(brief.histogram, whole.histogram);
  for (int channel = 0; channel < 3; ++channel) {
    EXPECT_EQ(brief.channels[channel].min, whole.channels[channel].min);
    EXPECT_EQ(brief.channels[channel].max, whole.channels[channel].max);
  }
}

TEST(GraphConstants, ATrillionValuesAreNeverExpanded) {
  const ModelPtr model = open_graph(
      pb::constant("c", pb::kFloat, {1'000'000, 1'000'000}, pb::real(5, 1) + pb::real(5, 0)));
  const TensorValues values(model->subgraphs[0], 0);
  EXPECT_EQ(values.at(values.size() - 1, Reading::Real), 0);
  EXPECT_EQ(value_statistics(values, {.channel_axis = 1}).zeros, 999'999'999'999);
  EXPECT_THAT(error_of([&] { return ArrayStream(values, Reading::Real); }), HasSubstr("16.0 GiB"));
}

std::string eight_bit_weights(int type, const std::vector<std::int64_t>& stored) {
  return pb::constant("w", type, {3}, pb::packed(7, stored)) + pb::scalar("low", -0.7F) +
         pb::scalar("high", 1.9F);
}

// What tf.raw_ops.Dequantize gives in TensorFlow 2.19.
TEST(GraphConstants, EightBitWeightsHaveTheRealValuesOfDequantize) {
  const auto expect = [](int type, const std::string& mode, const std::vector<double>& real) {
    const std::string weights = type == pb::kQUInt8 ? eight_bit_weights(type, {0, 100, 255})
                                                    : eight_bit_weights(type, {-128, 5, 127});
    pb::Attributes attributes;
    if (!mode.empty()) attributes["mode"] = pb::text(mode);
    const ModelPtr model =
        open_graph(weights + pb::node("d", "Dequantize", {"w", "low", "high"}, attributes));
    EXPECT_THAT(values_of(model, "w"), Pointwise(DoubleNear(3e-7), real)) << mode;
  };
  expect(pb::kQUInt8, "MIN_FIRST", {-0.70352936, 0.31607839, 1.89647043});
  expect(pb::kQUInt8, "MIN_COMBINED", {-0.69999999, 0.31960776, 1.89999986});
  expect(pb::kQUInt8, "", {-0.69999999, 0.31960776, 1.89999986});
  expect(pb::kQUInt8, "SCALED", {0, 0.74509799, 1.89999998});
  expect(pb::kQInt8, "MIN_FIRST", {-0.70352936, 0.65254897, 1.89647043});
  expect(pb::kQInt8, "MIN_COMBINED", {-0.69999999, 0.65607834, 1.89999986});
  expect(pb::kQInt8, "SCALED", {-1.91496062, 0.07480315, 1.89999998});
}

TEST(GraphConstants, AQuantizedLayerGivesItsWeightsTheirRange) {
  const std::string layer = eight_bit_weights(pb::kQUInt8, {0, 100, 255}) +
                            pb::placeholder("x", {}) +
                            pb::node("m", "QuantizedMatMul", {"x", "w", "x", "x", "low", "high"});
  EXPECT_NEAR(values_of(open_graph(layer), "w")[1], 0.31607839, 3e-7);
  EXPECT_THAT(values_of(open_graph(layer), "w", Reading::Stored), ElementsAre(0, 100, 255));

  const ModelPtr disputed = open_graph(layer + pb::node("d", "Dequantize", {"w", "low", "high"}));
  EXPECT_EQ(tensor_named(disputed->subgraphs[0], "w").quantization->kind,
            Quantization::Kind::Unusable);
}

}  // namespace
}  // namespace litelens::test
