#include <gmock/gmock.h>

#include "core/edit/rewritten.h"
#include "core/quantize/equalize.h"
#include "core/quantize/integer_plan.h"
#include "tests/core/rewrite/net.h"

namespace litelens::test {
namespace {

constexpr unsigned kRandomGraphs = 40;

// Grows a graph of pictures, each from the last and often from an earlier one too.
class RandomGraph {
 public:
  explicit RandomGraph(unsigned seed) : net_(seed) {
    made_.push_back(net_.conv(net_.input({1, 4, 4, 3}), 4 + net_.pick(3), 3, "NONE", 3));
    for (std::int64_t steps = 3 + net_.pick(6); steps > 0; --steps)
      made_.push_back(grow(made_.back()));
    middle = made_[made_.size() / 2].index;
    std::vector<Net::Ref> outputs{net_.dense(net_.conv(made_.back(), 16), 72)};
    if (net_.pick(3) == 0) outputs.push_back(made_[1]);
    model = net_.finish(outputs);
  }

  ModelPtr model;
  int middle = 0;

 private:
  Net::Ref earlier_like(const Net::Ref& last) {
    const Net::Ref other = made_[net_.pick(std::ssize(made_))];
    return other.shape == last.shape ? other : net_.conv(last, last.shape[3]);
  }

  Net::Ref grow(const Net::Ref& last) {
    constexpr std::array kActivations{Op::RELU,       Op::RELU6, Op::LOGISTIC, Op::TANH,
                                      Op::HARD_SWISH, Op::ABS,   Op::NEG,      Op::RELU_N1_TO_1};
    constexpr std::array kPairs{Op::ADD, Op::SUB, Op::MUL, Op::MAXIMUM, Op::MINIMUM};
    const std::int64_t channels = last.shape[3];
    const auto narrow = static_cast<std::int32_t>(channels);
    const auto with_channels = [](std::int64_t count) { return Shape{1, 4, 4, count}; };
    switch (net_.pick(14)) {
      case 0:
        return net_.conv(last, 3 + net_.pick(6), 1 + 2 * net_.pick(2),
                         net_.pick(2) == 0 ? "RELU" : "RELU6", 3);
      case 1:
        return net_.depthwise(last, channels > 8 ? 1 : 1 + net_.pick(2));
      case 2:
      case 3:
        return net_.unary(kActivations.at(net_.pick(kActivations.size())), last);
      case 4:
      case 5:
        return net_.op(kPairs.at(net_.pick(kPairs.size())),
                       {last, earlier_like(net_.conv(last, channels))}, last.shape);
      case 6:
        return net_.op(kPairs.at(net_.pick(kPairs.size())),
                       {last, net_.noise({net_.pick(2) == 0 ? channels : 1}, 0.3F)}, last.shape);
      case 7:
        return net_.op(Op::CONCATENATION, {last, earlier_like(last)}, with_channels(2 * channels),
                       "ConcatenationOptions {axis: 3}");
      case 8:
        return net_.op(Op::PAD, {last, net_.integers({0, 0, 0, 0, 0, 0, 1, 2}, {4, 2})},
                       with_channels(channels + 3));
      case 9:
        return net_.op(Op::SLICE,
                       {last, net_.integers({0, 0, 0, narrow / 3}), net_.integers({1, 4, 4, -1})},
                       with_channels(channels - channels / 3));
      case 10:
        return net_.unary(
            net_.pick(2) == 0 ? Op::MAX_POOL_2D : Op::AVERAGE_POOL_2D, last,
            "Pool2DOptions {stride_w: 1, stride_h: 1, filter_width: 2, filter_height: 2}");
      case 11:
        return net_.op(Op::PRELU, {last, net_.noise({1, 1, channels}, 0.5F)}, last.shape);
      case 12: {
        const Net::Ref mean = net_.op(Op::MEAN, {last, net_.integers({1, 2})}, {1, 1, 1, channels},
                                      "ReducerOptions {keep_dims: true}");
        return net_.op(Op::MUL, {net_.unary(Op::LOGISTIC, net_.conv(mean, channels)), last},
                       last.shape);
      }
      default: {
        const Net::Ref bare =
            net_.op(Op::SQUEEZE, {last}, {4, 4, channels}, "SqueezeOptions {squeeze_dims: [0]}");
        const Net::Ref turned =
            net_.op(Op::TRANSPOSE, {bare, net_.integers({1, 0, 2})}, bare.shape);
        return net_.op(Op::EXPAND_DIMS, {turned, net_.integers({0})}, last.shape);
      }
    }
  }

  Net net_;
  std::vector<Net::Ref> made_;
};

// quantize_model() and edit_model() open what they pack, and fail on an error in it.
TEST(RandomGraphs, EachQuantizedOneLoadsAndAgreesWithItsSource) {
  const std::array<std::pair<QuantizeOptions, double>, 5> ways{
      {{{}, 20},
       {{.io = Type::UInt8, .keep_float = {1}}, 20},
       {{.scheme = Scheme::Int16x8}, 30},
       {{.scheme = Scheme::Dynamic}, 30},
       {{.scheme = Scheme::Float16}, 50}}};
  for (unsigned seed = 0; seed < kRandomGraphs; ++seed) {
    const RandomGraph graph(seed);
    keep_for_oracle(fmt::format("random_{}", seed), *graph.model);
    const auto& [options, least_db] = ways.at(seed % ways.size());
    EXPECT_GT(worst_db(quantized(graph.model, options, 15)), least_db) << "seed " << seed;
  }
}

TEST(RandomGraphs, EveningOutTheChannelsLeavesTheFloatResultsAlone) {
  unsigned evened = 0;
  for (unsigned seed = 0; seed < kRandomGraphs; ++seed) {
    const RandomGraph graph(seed);
    const Dataset dataset = random_data(*graph.model, 3);
    const QuantizeOptions options;
    const QuantizeListener listener;
    const SampleSet set{dataset, {0, 1, 2}, options, listener};
    Draft draft(graph.model);
    const Calibration calibration = calibrate(graph.model, set, true);
    equalize_channels(*graph.model, draft.graphs[0], FloatCauses(draft.graphs[0].operator_count()),
                      calibration, {});
    evened += draft.graphs[0].gains.size() > 1 ? 1 : 0;
    EXPECT_EQ(measure_agreement(graph.model, draft.snapshot(), set).score_db(), 80)
        << "seed " << seed;
  }
  EXPECT_GT(evened, kRandomGraphs / 2);
}

TEST(RandomGraphs, EachEditedOneLoadsAndGivesItsSourcesResults) {
  for (unsigned seed = 0; seed < kRandomGraphs; ++seed) {
    SCOPED_TRACE(seed);
    const RandomGraph graph(seed);
    const std::string middle = std::to_string(graph.middle);
    const std::array<EditRequest, 4> requests{{{.outputs = {middle}},
                                               {.inputs = {middle}, .for_gpu = true},
                                               {.for_gpu = true},
                                               {.io = "int8", .for_gpu = true}}};
    const EditRequest& request = requests.at(seed % requests.size());
    const EditResult result = edited(
        request.io.empty() ? graph.model
                           : quantized(graph.model, {.io = Type::UInt8, .minmax = true}, 4).model,
        request);
    EXPECT_EQ(result.check.samples, 3);
    EXPECT_LT(result.check.largest_difference, 1e-5);
    EXPECT_TRUE(structure_errors(*result.model, {}).empty());
  }
}

}  // namespace
}  // namespace litelens::test
