#include "core/model/affine.h"

#include <gmock/gmock.h>

#include "core/model/requantization.h"

namespace litelens::test {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using testing::FieldsAre;

constexpr IntegerRange kInt8Steps{-128, 127};

TEST(Affine, RoundsHalvesAwayFromZeroAndSaturates) {
  const Affine affine{0.5, 10};
  EXPECT_EQ(affine.quantize(1.25, kInt8Steps), 13);
  EXPECT_EQ(affine.quantize(-1.25, kInt8Steps), 7);
  EXPECT_EQ(affine.quantize(59, kInt8Steps), 127);
  EXPECT_EQ(affine.quantize(-HUGE_VAL, kInt8Steps), -128);
  EXPECT_EQ(affine.quantize(NAN, kInt8Steps), 10);
  EXPECT_EQ(affine.dequantize(13), 1.5);
  EXPECT_THAT(affine.range(Type::Int8), FieldsAre(-69, 58.5));
  EXPECT_THAT(affine.range(Type::UInt4, 2), FieldsAre(-6, 3.5));
}

// Worked out with NumPy's float32 and float64.
TEST(Affine, TheRuntimesRoundingsDifferFromTheExactOneNextToAHalf) {
  const auto steps = [](float real, float scale) {
    const Affine affine{scale, 0};
    return std::vector{affine.quantize(real, kInt8Steps),
                       affine.quantize(real, kInt8Steps, Rounding::Quotient32),
                       affine.quantize(real, kInt8Steps, Rounding::Reciprocal32)};
  };
  EXPECT_THAT(steps(0.25F, 0.1F), ElementsAre(2, 3, 3));
  EXPECT_THAT(steps(0.65F, 0.1F), ElementsAre(6, 6, 7));
  EXPECT_THAT(steps(0.105F, 0.07F), ElementsAre(1, 2, 1));
}

TEST(Affine, ArraysRoundAndSaturateLikeSingleValues) {
  const std::vector<float> real = {1.25F, -1.25F, 59, -INFINITY, NAN, 0x1.fffffep-3F};
  std::vector<std::int8_t> stored(real.size());
  quantize_values<std::int8_t>(real, {0.5, 10}, stored);
  EXPECT_THAT(stored, ElementsAre(13, 7, 127, -128, 10, 10));
  std::vector<float> back(real.size());
  dequantize_values<std::int8_t>(stored, {0.5, 10}, back);
  EXPECT_THAT(back, ElementsAre(1.5, -1.5, 58.5, -69, 0, 0));
}

TEST(Affine, AFittedRangeHoldsZeroOnAStep) {
  EXPECT_THAT(fit_affine({2, 6}, kInt8Steps), FieldsAre(DoubleEq(6.0 / 255), -128));
  EXPECT_THAT(fit_affine({-6, -2}, kInt8Steps), FieldsAre(DoubleEq(6.0 / 255), 127));
  EXPECT_THAT(fit_affine({-1, 3}, kInt8Steps), FieldsAre(DoubleEq(4.0 / 255), -64));
  EXPECT_THAT(fit_affine({-1, 3}, kInt8Steps, Fit::WhileRunning),
              FieldsAre(DoubleEq(4.0 / 255), -64));
  EXPECT_THAT(fit_affine({-3, 1}, kInt8Steps, Fit::Symmetric), FieldsAre(DoubleEq(3.0 / 127), 0));
  EXPECT_THAT(fit_affine({1, 256}, {0, 255}, Fit::FakeQuant), FieldsAre(1, 0));
  EXPECT_THAT(fit_affine({0, 0}, kInt8Steps), FieldsAre(0, 0));
}

TEST(Affine, OnlyIntegersWithAUsableScaleHaveARange) {
  const Quantization channels{Quantization::Kind::PerAxis, {0.5F, 0, 2}, {0, 0, 1}};
  const Tensor tensor{.type = Type::Int8, .quantization = channels};
  EXPECT_THAT(representable_range(tensor, 2), testing::Optional(FieldsAre(-258, 252)));
  EXPECT_FALSE(representable_range(tensor, 1));
  EXPECT_FALSE(representable_range({.type = Type::Int8}));
  EXPECT_FALSE(representable_range({.type = Type::Float8E5M2, .quantization = channels}));
}

TEST(Multiplier, IsAFractionOf31BitsAndAShift) {
  EXPECT_THAT(to_multiplier(0.75), FieldsAre(3 << 29, 0));
  EXPECT_THAT(to_multiplier(1 - 0x1p-40), FieldsAre(1 << 30, 1));
  EXPECT_THAT(to_multiplier(0x1p-40), FieldsAre(0, 0));
}

}  // namespace
}  // namespace litelens::test
