#include <gmock/gmock.h>

#include "core/compare/comparison_csv.h"
#include "core/compare/comparison_tables.h"
#include "tests/core/compare/sample_twins.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

using testing::IsEmpty;

void multiply_scales(Tensor& tensor, float factor) {
  for (float& scale : tensor.quantization.edit().scales) scale *= factor;
}

class Culprit : public testing::Test {
 protected:
  // The operator that ranks first once `spoil` has edited the int8 sample.
  int first_after(const std::function<void(Subgraph&)>& spoil) const {
    const auto spoiled = std::make_shared<Model>(*healthy_);
    spoil(spoiled->subgraphs[0]);
    const Measurement measurement = files_.measure(compare_models(reference_, spoiled));
    return measurement.rows[measurement.ranking[0]].candidate.op;
  }

  // The sample's convolutions and its dense layer.
  static constexpr int kLayers[] = {0, 1, 2, 3, 4, 6, 7, 8, 9, 11, 13};

  const Subgraph& graph() const { return healthy_->subgraphs[0]; }

  ModelPtr reference_ = sample_model("f32");
  ModelPtr healthy_ = sample_model("int8");
  SampleFiles files_{6};
};

TEST_F(Culprit, ASpoiledWeightScaleRanksFirstWhereverItSits) {
  for (const int op : kLayers) {
    for (const float factor : {0.5F, 3.0F}) {
      const auto& inputs = graph().operators[op].inputs;
      EXPECT_EQ(first_after([&](Subgraph& spoiled) {
                  multiply_scales(spoiled.tensors[inputs[1]], factor);
                  multiply_scales(spoiled.tensors[inputs[2]], factor);
                }),
                op)
          << factor;
    }
  }
}

// The readers' biases then count wrongly too, which harms them more than the layer itself.
TEST_F(Culprit, ASpoiledOutputScaleRanksFirstWhereverItSits) {
  for (const int op : kLayers) {
    for (const float factor : {0.1F, 30.0F}) {
      const int output = graph().operators[op].outputs[0];
      EXPECT_EQ(
          first_after([&](Subgraph& spoiled) { multiply_scales(spoiled.tensors[output], factor); }),
          op)
          << factor;
    }
  }
}

// Four reshapes in a row, which all need one scale. That of tensor `spoiled` is another.
ModelPtr chain_of_copies(int spoiled, double scale) {
  ModelBuilder builder;
  const auto scaled = [&](int tensor) {
    return fmt::format("quantization: {{scale: [{}], zero_point: [0]}}",
                       tensor == spoiled ? scale : 0.125);
  };
  builder.input("x", Type::Int8, {16}, scaled(0));
  for (int tensor = 1; tensor <= 4; ++tensor)
    builder.tensor(std::to_string(tensor), Type::Int8, {16}, scaled(tensor));
  const int shape = builder.constant<int>("shape", Type::Int32, {1}, {16});
  for (int tensor = 1; tensor <= 4; ++tensor)
    builder.op(Op::RESHAPE, {tensor - 1, shape}, {tensor});
  builder.output(4);
  return builder.build();
}

TEST(CulpritAmongCopies, TheScaleThatFitsNoNeighbourRanksFirst) {
  const ModelPtr healthy = chain_of_copies(kNone, 0);
  const Dataset dataset(input_specs(*healthy, 0), {.random = RandomData{.samples = 4}});
  for (int tensor = 0; tensor <= 4; ++tensor) {
    for (const double scale : {1.0 / 64, 0.5}) {
      const Measurement measurement =
          measure_error(compare_models(healthy, chain_of_copies(tensor, scale)), dataset);
      EXPECT_EQ(measurement.rows[measurement.ranking[0]].candidate.tensor, tensor) << scale;
    }
  }
}

TEST_F(Culprit, AModelComparedWithItselfShowsNoError) {
  for (const ModelPtr& model : {reference_, healthy_}) {
    const Comparison comparison = compare_models(model, model);
    EXPECT_THAT(comparison.changes, IsEmpty());
    EXPECT_EQ(unpaired_table(comparison).rows, 0);
    EXPECT_EQ(comparison.weights.size(), 2 * std::size(kLayers));
    for (const WeightError& weight : comparison.weights) EXPECT_TRUE(weight.error.is_exact());
    const Measurement measurement = files_.measure(comparison);
    ASSERT_EQ(measurement.rows.size(), model->subgraphs[0].operators.size() + 1);
    for (const ActivationError& row : measurement.rows) {
      EXPECT_TRUE(row.sums.own.is_exact() && row.sums.accumulated.is_exact());
    }
    EXPECT_EQ(measurement.rows.back().top1_agreement(), 1);
    EXPECT_EQ(culprit_text(comparison, measurement), "No layer has any error.");
  }
}

TEST_F(Culprit, TheResultDoesNotDependOnThreads) {
  const Comparison comparison = compare_models(reference_, healthy_);
  const Measurement one = files_.measure(comparison, {.threads = 1});
  const Measurement three = files_.measure(comparison, {.threads = 3});
  EXPECT_EQ(comparison_csv(comparison, &one), comparison_csv(comparison, &three));
}

TEST_F(Culprit, AStopEndsTheRun) {
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(files_.measure(compare_models(reference_, healthy_), {.stop = stop.get_token()}),
               Cancelled);
}

TEST_F(Culprit, TheFloatModelIsTheBetterReference) {
  EXPECT_TRUE(is_coarser(*healthy_, *reference_));
  EXPECT_FALSE(is_coarser(*reference_, *healthy_));
  EXPECT_FALSE(is_coarser(*healthy_, *healthy_));
}

}  // namespace
}  // namespace litelens::test
