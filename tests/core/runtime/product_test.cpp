#include "core/kernels/product/dense_layer.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "tests/support/instruction_sets.h"

namespace litelens::test {
namespace {

constexpr std::size_t kPaddingFloats = kArrayPadding / sizeof(float);

// Small whole numbers, whose sums are exact in any order.
std::vector<float> whole_numbers(std::size_t count, std::mt19937& random) {
  std::vector<float> values(count + kPaddingFloats);
  for (float& value : values) value = static_cast<float>(random() % 7) - 3;
  return values;
}

void expect_plain_product(std::size_t rows, std::size_t inputs, std::size_t outputs,
                          bool inputs_first, float first_input) {
  std::mt19937 random(rows * outputs);
  auto input = whole_numbers(rows * inputs, random);
  input[0] = first_input;
  const auto weights = whole_numbers(inputs * outputs, random);
  const auto bias = whole_numbers(outputs, random);
  const Clamp clamp{-20, 30};
  std::vector<float> expected;
  for (std::size_t at = 0; at < rows * outputs; ++at) {
    const std::size_t column = at % outputs;
    float sum = bias[column];
    for (std::size_t i = 0; i < inputs; ++i) {
      sum += input[at / outputs * inputs + i] *
             weights[inputs_first ? i * outputs + column : column * inputs + i];
    }
    expected.push_back(std::clamp(sum, clamp.min, clamp.max));
  }
  constexpr float kUntouched = 99;
  expected.resize(expected.size() + kPaddingFloats, kUntouched);
  on_every_instruction_set([&] {
    std::vector<float> output(expected.size(), kUntouched);
    DenseLayer().run({weights.data(), inputs, outputs, inputs_first, bias.data()}, clamp,
                     DenseRows{input.data(), output.data(), rows});
    EXPECT_TRUE(std::ranges::equal(
        output, expected,
        [](float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); }))
        << rows << "×" << inputs << "×" << outputs;
  });
}

TEST(MatrixProduct, EveryEdgeOfATileIsRightOnEveryInstructionSet) {
  for (const std::size_t rows : {1, 2, 3, 4, 5, 6, 7, 8, 9, 25, 50}) {
    for (const std::size_t outputs : {1, 8, 12, 16, 17, 40, 64, 65, 150}) {
      expect_plain_product(rows, 9, outputs, false, 1);
      expect_plain_product(rows, 4, outputs, true, 1);
    }
  }
}

TEST(MatrixProduct, WeightsLargerThanTheCacheAreTakenInSlices) {
  expect_plain_product(103, 1501, 70, false, 1);
}

TEST(MatrixProduct, WithoutInputsGivesTheBias) { expect_plain_product(5, 0, 20, true, 1); }

TEST(MatrixProduct, NaNPassesTheClampAndInfinityStopsAtIt) {
  for (const std::size_t rows : {1, 9}) {
    expect_plain_product(rows, 5, 70, false, NAN);
    expect_plain_product(rows, 600, 70, false, INFINITY);
  }
}

}  // namespace
}  // namespace litelens::test
