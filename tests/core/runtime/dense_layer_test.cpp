#include "core/kernels/neural/dense_layer.h"

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace litelens::test {
namespace {

// Small whole numbers, whose sums are exact in any order.
std::vector<float> whole_numbers(std::int64_t count, std::mt19937& random) {
  std::vector<float> values(count + kArrayPadding / sizeof(float));
  for (float& value : values) value = static_cast<float>(random() % 7) - 3;
  return values;
}

void expect_plain_product(std::int64_t rows, std::int64_t inputs, std::int64_t outputs,
                          bool inputs_first, float first_input) {
  std::mt19937 random(rows * outputs);
  auto input = whole_numbers(rows * inputs, random);
  input[0] = first_input;
  const auto weights = whole_numbers(inputs * outputs, random);
  const auto bias = whole_numbers(outputs, random);
  const Clamp clamp{-20, 30};
  std::vector<float> expected;
  for (std::int64_t at = 0; at < rows * outputs; ++at) {
    const std::int64_t column = at % outputs;
    float sum = bias[column];
    for (std::int64_t i = 0; i < inputs; ++i) {
      sum += input[at / outputs * inputs + i] *
             weights[inputs_first ? i * outputs + column : column * inputs + i];
    }
    expected.push_back(std::clamp(sum, clamp.min, clamp.max));
  }
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    std::vector<float> output(expected.size());
    DenseLayer().run({weights.data(), inputs, outputs, inputs_first, bias.data(), true}, clamp,
                     rows, input.data(), output.data());
    EXPECT_TRUE(std::ranges::equal(
        output, expected,
        [](float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); }))
        << rows << "×" << inputs << "×" << outputs << ", " << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(DenseLayer, EveryEdgeOfATileIsRightOnEveryInstructionSet) {
  for (const std::int64_t rows : {1, 4, 7, 25}) {
    for (const std::int64_t outputs : {1, 16, 17, 40, 64, 65, 150}) {
      expect_plain_product(rows, 9, outputs, rows % 2 == 0, 1);
    }
  }
  expect_plain_product(75, 1500, 70, false, 1);
}

TEST(DenseLayer, ANaNPassesTheClamp) { expect_plain_product(9, 5, 70, false, NAN); }

}  // namespace
}  // namespace litelens::test
