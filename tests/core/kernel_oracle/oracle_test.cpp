#include <gtest/gtest.h>

#include <set>

#include "core/kernels/registry.h"
#include "tests/core/kernel_oracle/cases.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

// "float32 1×8, int32 2 {axis: 1}"
std::string describe_last_operator(const KernelCase& recorded) {
  const ModelPtr model = model_from_bytes(recorded.model);
  const Subgraph& graph = model->subgraphs[0];
  std::string text;
  for (const int input : graph.operators.back().inputs) {
    if (input == kNone) continue;
    const Tensor& tensor = graph.tensors[input];
    text += fmt::format("{} {}, ", type_name(tensor.type), shape_text(tensor.shape));
  }
  return text + value_text(graph.operators.back().options);
}

class Kernels : public testing::TestWithParam<std::string> {};

TEST_P(Kernels, AgreeWithTensorFlowLite) {
  const std::vector<KernelCase> cases = read_pack(GetParam());
  EXPECT_FALSE(cases.empty());
  for (const KernelCase& recorded : cases) {
    const std::string difference = first_difference(recorded);
    if (difference.empty()) continue;
    ADD_FAILURE() << "case " << recorded.name << ": " << difference << " <- "
                  << describe_last_operator(recorded);
  }
}

INSTANTIATE_TEST_SUITE_P(Packs, Kernels, testing::ValuesIn(pack_names()),
                         [](const auto& pack) { return pack.param; });

TEST(FloatLayers, AgreeWithTensorFlowLiteOnEveryInstructionSet) {
  for (const char* pack : {"layers", "wide_layers"}) {
    const std::vector<KernelCase> cases = read_pack(pack);
    ASSERT_FALSE(cases.empty());
    on_every_instruction_set([&] {
      for (const KernelCase& recorded : cases)
        EXPECT_EQ(first_difference(recorded), "") << pack << " " << recorded.name;
    });
  }
}

TEST(KernelCases, CoverEveryRegisteredKernel) {
  const Registry& registry = Registry::instance();
  std::set<const KernelEntry*> covered;
  for (const std::string& pack : pack_names()) {
    for (const KernelCase& recorded : read_pack(pack)) {
      const ModelPtr model = model_from_bytes(recorded.model);
      for (const Subgraph& graph : model->subgraphs) {
        std::string refusal;
        for (const Operator& op : graph.operators)
          covered.insert(registry.find(graph, op, refusal));
      }
    }
  }
  for (const auto& [name, entries] : registry.entries()) {
    for (const KernelEntry& entry : entries) {
      if (covered.contains(&entry)) continue;
      ADD_FAILURE() << "no case for " << (entry.domain == Domain::Quantized ? "quantized " : "")
                    << name;
    }
  }
}

}  // namespace
}  // namespace litelens::test
