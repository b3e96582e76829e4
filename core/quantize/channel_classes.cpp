#include "core/quantize/channel_classes.h"

#include <algorithm>
#include <array>

#include "core/model/tensor_values.h"
#include "core/quantize/disjoint_sets.h"
#include "core/quantize/layer.h"
#include "core/runtime/single_operator.h"

namespace litelens {
namespace {

// A positive factor on a channel of the first input comes out on the same channel. For the bounded
// two, that holds while the channel stays within the tensor's range, which the gains see to.
constexpr std::array kChannelWiseCodes{Op::RELU,
                                       Op::RELU6,
                                       Op::RELU_N1_TO_1,
                                       Op::LEAKY_RELU,
                                       Op::PRELU,
                                       Op::ABS,
                                       Op::MAX_POOL_2D,
                                       Op::AVERAGE_POOL_2D,
                                       Op::RESIZE_BILINEAR,
                                       Op::RESIZE_NEAREST_NEIGHBOR,
                                       Op::SPACE_TO_BATCH_ND,
                                       Op::BATCH_TO_SPACE_ND};

// Likewise for a factor on both inputs.
constexpr std::array kPairWiseCodes{Op::ADD, Op::SUB, Op::MAXIMUM, Op::MINIMUM};

constexpr std::array kReducingCodes{Op::MEAN, Op::SUM, Op::REDUCE_MAX, Op::REDUCE_MIN};

class ChannelLinker {
 public:
  ChannelLinker(const Model& source, const Subgraph& graph, const Calibration& calibration)
      : source_(source), graph_(graph), first_(graph.tensors.size() + 1, 1) {
    for (std::size_t tensor = 0; tensor < graph.tensors.size(); ++tensor) {
      const Shape& shape = graph.tensors[tensor].display_shape();
      const auto channels = std::ssize(calibration.extremes[tensor].channel_min);
      const bool is_fixed = !shape.empty() && shape.back() == channels;
      first_[tensor + 1] = first_[tensor] + (is_fixed ? channels : 0);
    }
    sets_ = DisjointSets(first_.back());
  }

  ChannelClasses link(const FloatCauses& causes, const Progress& progress) {
    for (const auto* ends : {&graph_.inputs, &graph_.outputs}) {
      for (const int tensor : *ends) pin(tensor);
    }
    const std::vector<bool> shares = layers_sharing_weights(graph_);
    for (int index = 0; index < std::ssize(graph_.operators); ++index) {
      progress.check();
      const Operator& op = graph_.operators[index];
      if (has_trait(op, Trait::ReadsShape)) continue;
      if (!causes[index] && !shares[index] && link_operator(index, progress)) continue;
      for (const auto* tensors : {&op.inputs, &op.outputs}) {
        for (const int tensor : *tensors) pin(tensor);
      }
    }
    ChannelClasses classes{.is_free = std::vector<bool>(first_.back(), true)};
    classes.is_free[kPinned] = false;
    for (int tensor = 0; tensor < std::ssize(graph_.tensors); ++tensor) {
      for (std::size_t channel = 0; channel < channels(tensor); ++channel) {
        classes.class_of[tensor].push_back(sets_.find(first_[tensor] + channel));
      }
    }
    return classes;
  }

 private:
  static constexpr std::size_t kPinned = 0;

  std::size_t channels(int tensor) const {
    return tensor == kNone ? 0 : first_[tensor + 1] - first_[tensor];
  }

  void pin(int tensor) {
    for (std::size_t channel = 0; channel < channels(tensor); ++channel) {
      sets_.join(kPinned, first_[tensor] + channel);
    }
  }

  bool join(int from, int to) {
    if (channels(from) != channels(to)) return false;
    for (std::size_t channel = 0; channel < channels(to); ++channel) {
      sets_.join(first_[from] + channel, first_[to] + channel);
    }
    return true;
  }

  bool link_operator(int index, const Progress& progress) {
    const Operator& op = graph_.operators[index];
    const int result = op.outputs[0];
    const auto is_among = [&](const auto& codes) { return std::ranges::count(codes, op.code) > 0; };
    if (const auto layer = float_layer(graph_, op)) {
      const int input = op.inputs[layer->ports.input];
      const bool is_dense = has_trait(op, Trait::MatrixProduct);
      if (is_dense && channels(input) > 0 && layer->group_inputs % channels(input) != 0) pin(input);
      return true;
    }
    if (is_among(kChannelWiseCodes)) {
      pin(op.input(1));
      return join(op.inputs[0], result);
    }
    if (is_among(kReducingCodes)) return keeps_last_axis(op) && join(op.inputs[0], result);
    if (is_among(kPairWiseCodes)) {
      return std::ranges::all_of(op.inputs, [&](int input) {
        const Tensor& operand = graph_.tensors[input];
        if (operand.is_activation) return join(input, result);
        return !shares_one_scale(op) && !operand.shape.empty() &&
               std::cmp_equal(operand.shape.back(), channels(result));
      });
    }
    if (op.code == Op::MUL) return link_product(op);
    const bool moves = has_trait(op, Trait::MovesValues) || op.code == Op::PAD;
    return moves && trace_moves(index, progress);
  }

  bool keeps_last_axis(const Operator& op) const {
    if (op.input(1) == kNone || graph_.tensors[op.inputs[1]].data.empty()) return false;
    const TensorValues axes(graph_, op.inputs[1]);
    const auto last = static_cast<double>(graph_.tensors[op.inputs[0]].shape.size()) - 1;
    for (std::int64_t i = 0; i < axes.size(); ++i) {
      const double axis = axes.at(i, Reading::Stored);
      if (axis == last || axis == -1) return false;
    }
    return true;
  }

  // The factor goes through the larger operand. The other is a gate or a constant.
  bool link_product(const Operator& op) {
    const auto weight = [&](int input) {
      const Tensor& operand = graph_.tensors[input];
      const bool is_gate =
          operand.producer != kNone && result_bounds(graph_.operators[operand.producer]);
      return std::tuple(operand.is_activation, operand.bytes(), !is_gate);
    };
    if (op.input(1) == kNone) return false;
    const std::size_t main = weight(op.inputs[1]) > weight(op.inputs[0]) ? 1 : 0;
    pin(op.inputs[1 - main]);
    return join(op.inputs[main], op.outputs[0]);
  }

  // Runs the operator on values that name their channel, and sees where each ends up.
  bool trace_moves(int index, const Progress& progress) {
    const Operator& op = graph_.operators[index];
    const std::vector<std::size_t> ports = activation_ports(op);
    constexpr std::size_t kExactInFloat = 1 << 24;
    for (std::size_t position = 0; position < op.inputs.size(); ++position) {
      const int input = op.inputs[position];
      const bool is_data = std::ranges::count(ports, position) > 0;
      if (input == kNone || (is_data ? channels(input) == 0 : graph_.tensors[input].data.empty())) {
        return false;
      }
    }
    const auto has_channels = [&](int output) { return channels(output) > 0; };
    if (first_.back() >= kExactInFloat || !can_run_alone(graph_, op) ||
        !std::ranges::all_of(op.outputs, has_channels)) {
      return false;
    }
    // With an unknown size, only what is sure to leave the last axis alone.
    const bool is_dynamic = graph_.tensors[op.inputs[ports[0]]].is_dynamic();
    if (is_dynamic && !has_trait(op, Trait::Reshapes) && op.code != Op::PAD &&
        op.code != Op::CONCATENATION) {
      return false;
    }
    std::vector<Array> results;
    try {
      results =
          SingleOperator(source_, graph_, index, progress.stop).run([&](std::size_t position) {
            return std::ranges::count(ports, position) > 0 ? channel_names(op.inputs[position])
                                                           : Array();
          });
    } catch (const Error&) {
      return false;  // The file's shapes are placeholders that the operator does not take.
    }
    for (std::size_t position = 0; position < results.size(); ++position) {
      const int output = op.outputs[position];
      const std::span<const float> names = results[position].values<float>();
      if (names.empty() || std::cmp_not_equal(results[position].shape().back(), channels(output))) {
        return false;
      }
      for (std::size_t at = 0; at < names.size(); ++at) {
        // Padding is 0, which no factor changes.
        if (names[at] == 0) continue;
        sets_.join(static_cast<std::size_t>(names[at]), first_[output] + at % channels(output));
      }
    }
    return true;
  }

  Array channel_names(int tensor) const {
    Array array(Type::Float32);
    const std::span<float> names = array.allocate<float>(graph_.tensors[tensor].shape);
    for (std::size_t at = 0; at < names.size(); ++at) {
      names[at] = static_cast<float>(first_[tensor] + at % channels(tensor));
    }
    return array;
  }

  const Model& source_;
  const Subgraph& graph_;
  std::vector<std::size_t> first_;  // By tensor: the number of its channel 0.
  DisjointSets sets_{0};
};

}  // namespace

ChannelClasses find_channel_classes(const Model& source, const Subgraph& graph,
                                    const FloatCauses& causes, const Calibration& calibration,
                                    const Progress& progress) {
  return ChannelLinker(source, graph, calibration).link(causes, progress);
}

}  // namespace litelens
