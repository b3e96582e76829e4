#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "core/base/error.h"
#include "core/runtime/executor.h"
#include "tests/core/kernel_oracle/cases.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

std::vector<KernelCase> quantized_cases() {
  std::vector<KernelCase> all;
  for (const std::string& pack : pack_names()) {
    if (pack.starts_with("quantized_")) std::ranges::move(read_pack(pack), std::back_inserter(all));
  }
  return all;
}

TEST(QuantizedKernels, AgreeWithTensorFlowLiteOnEveryInstructionSet) {
  const std::vector<KernelCase> cases = quantized_cases();
  ASSERT_FALSE(cases.empty());
  on_every_instruction_set([&] {
    for (const KernelCase& recorded : cases)
      EXPECT_EQ(first_difference(recorded), "") << recorded.name;
  });
}

template <typename Items>
auto& one_of(Items& items, std::mt19937& random) {
  return items[random() % items.size()];
}

// The damage test of all kernels spoils shapes, types and options; this spoils the numbers.
void spoil_quantization(Subgraph& graph, std::mt19937& random) {
  constexpr std::array<float, 10> kScales = {0, -1,   1e-44F, 1e-20F,   1e-7F,
                                             3, 1e7F, 3e38F,  INFINITY, NAN};
  constexpr std::array<std::int64_t, 7> kZeroPoints = {-128,  127,       255,      -32768,
                                                       32767, INT32_MIN, INT64_MAX};
  Quantization& quantization = one_of(graph.tensors, random).quantization.edit();
  if (quantization.scales.empty()) return;
  if (random() % 3 == 0) {
    one_of(quantization.zero_points, random) = one_of(kZeroPoints, random);
  } else {
    one_of(quantization.scales, random) = one_of(kScales, random);
  }
}

TEST(QuantizedKernels, RunOrRefuseAbsurdScalesAndZeroPoints) {
  std::mt19937 random(1);
  int ran = 0;
  int refused = 0;
  for (const KernelCase& recorded : quantized_cases()) {
    const ModelPtr sound = model_from_bytes(recorded.model);
    for (int round = 0; round < 24; ++round) {
      const auto model = std::make_shared<Model>(*sound);
      for (int i = 0; i <= round % 3; ++i) spoil_quantization(model->subgraphs[0], random);
      RecordedRun run = recorded.runs[0];
      // Random bytes are also NaN and infinity for float inputs; 0x80 makes the largest sums.
      for (char& byte : run.inputs[0].bytes)
        byte = static_cast<char>(round % 4 == 0 ? 0x80 : random());
      try {
        Executor executor(compile(model, 0));
        feed(executor, run);
        executor.run();
        EXPECT_EQ(executor.output(0).shape(), run.outputs[0].shape) << recorded.name;
        ++ran;
      } catch (const Error&) {
        ++refused;
      }
    }
  }
  EXPECT_GT(ran, 1000);
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace litelens::test
