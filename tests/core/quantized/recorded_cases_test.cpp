#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cmath>
#include <random>

#include "core/base/error.h"
#include "core/runtime/executor.h"
#include "tests/core/kernel_oracle/cases.h"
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
  // Lower bits stand for better sets, so each round takes the best one away.
  for (auto sets = hwy::SupportedTargets(); sets != 0; sets &= sets - 1) {
    hwy::SetSupportedTargetsForTest(sets);
    for (const KernelCase& recorded : cases) {
      EXPECT_EQ(first_difference(recorded), "")
          << recorded.name << " on " << hwy::TargetName(sets & -sets);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

// Damages a model in ways that the reader lets through.
class Spoiler {
 public:
  void spoil(Subgraph& graph) {
    Tensor& tensor = graph.tensors[below(graph.tensors.size())];
    Quantization& quantization = tensor.quantization;
    Operator& op = graph.operators[0];
    const std::size_t kind = below(7);
    if (kind <= 1 && !quantization.scales.empty()) {
      quantization.scales[below(quantization.scales.size())] =
          pick<float>({0, -1, 1e-44F, 1e-20F, 1e-7F, 3, 1e7F, 3e38F, INFINITY, NAN});
    } else if (kind == 2 && !quantization.zero_points.empty()) {
      quantization.zero_points[0] =
          pick<std::int64_t>({-128, 127, 255, -32768, 32767, INT32_MIN, INT64_MAX});
    } else if (kind == 3 && !tensor.is_constant()) {
      tensor.type = pick({Type::Int8, Type::UInt8, Type::Int16, Type::Int32, Type::Float32});
    } else if (kind == 4) {
      op.inputs[below(op.inputs.size())] = op.inputs[below(op.inputs.size())];
    } else if (kind == 5 && !op.options.fields().empty()) {
      auto& fields = std::get<Value::Map>(op.options.data);
      fields[below(fields.size())].value.data = pick<std::int64_t>({-1, 0, 1, 2, 5, 1 << 29});
    } else if (!tensor.shape.empty()) {
      reshape(tensor);
    }
  }

  void fill(std::span<std::byte> bytes) {
    const bool extreme = below(4) == 0;
    for (std::byte& byte : bytes) byte = static_cast<std::byte>(extreme ? 0x80 : random_());
  }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }

  template <typename T>
  T pick(std::initializer_list<T> values) {
    return values.begin()[below(values.size())];
  }

  // A constant keeps its size, and per-channel scales their axis.
  void reshape(Tensor& tensor) {
    Shape& shape = tensor.shape;
    const auto axis = static_cast<std::ptrdiff_t>(below(shape.size()));
    if (tensor.quantization.scales.size() > 1) return;
    if (tensor.is_constant()) return std::swap(shape[axis], shape.back());
    if (below(4) == 0) {
      shape.erase(shape.begin() + axis);
    } else {
      shape[axis] = pick<std::int64_t>({0, 1, 2, shape[axis] + 1, 2 * shape[axis]});
    }
  }

  std::mt19937 random_{1};
};

TEST(QuantizedKernels, RunOrRefuseSpoiledModels) {
  Spoiler spoiler;
  int ran = 0;
  int refused = 0;
  for (const KernelCase& recorded : quantized_cases()) {
    const ModelPtr sound = model_from_bytes(recorded.model);
    for (int round = 0; round < 24; ++round) {
      const auto model = std::make_shared<Model>(*sound);
      Subgraph& graph = model->subgraphs[0];
      for (int i = 0; i <= round % 3; ++i) spoiler.spoil(graph);
      try {
        Executor executor(compile(model, 0));
        for (std::size_t i = 0; i < graph.inputs.size(); ++i) {
          spoiler.fill(executor.input(i).allocate_bytes(graph.tensors[graph.inputs[i]].shape));
        }
        executor.run();
        EXPECT_TRUE(executor.output(0).has_value()) << recorded.name;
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
