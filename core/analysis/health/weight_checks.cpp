#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "core/analysis/health/health.h"
#include "core/analysis/health/health_check.h"
#include "core/base/text.h"
#include "core/model/operator_table.h"
#include "core/model/tensor_values.h"

namespace litelens {
namespace {

constexpr std::int64_t kWeightBlockValues = 1 << 16;

// A channel is coarse if its values, and zero, span fewer steps than this; a tensor is reported
// from this share of coarse channels on.
constexpr double kFewestChannelSteps = 8;
constexpr double kCoarseChannelShare = 0.05;

constexpr HealthCheck kNonFiniteWeights{
    "weights-not-finite", Severity::Error, "NaN or infinity in weights",
    "They spread to every result that depends on them. Training diverged, a variance was zero or "
    "negative, or values overflowed float16: check the original model's weights."};

constexpr HealthCheck kInfiniteConstant{
    "weights-not-finite", Severity::Note, "Infinity in masks or bounds",
    "This is usual in an attention mask or a clamp, but cannot be quantized: use a large finite "
    "value before you do."};

constexpr HealthCheck kLargestFactor{
    "largest-float", Severity::Note, "Factors that are the largest float",
    "The converter writes this where a folded division by zero gave infinity, and nearly every "
    "product with it overflows. Unless it scales a mask, look for a variance or divisor of zero."};

constexpr HealthCheck kSaturatedBias{
    "bias-saturated", Severity::Warning, "Saturated biases",
    "The true bias did not fit, since the channel's weights are tiny. Remove or retrain those "
    "channels, or use a newer converter, which widens their scale."};

constexpr HealthCheck kCoarseChannels{
    "coarse-channels", Severity::Warning, "Per-tensor weights whose channels use only a few steps",
    "One scale serves channels of very different sizes. Quantize per channel, or equalize the "
    "channels before converting."};

bool has_readable_values(const Tensor& tensor) {
  return !tensor.data.empty() && tensor.blocking_fault() == nullptr;
}

// Whether any float32 here is the largest, infinite or NaN: much quicker than widening each.
bool may_hold_non_finite(Bytes floats) {
  std::uint32_t carries = 0;
  for (std::size_t offset = 0; offset + 4 <= floats.size(); offset += 4) {
    carries |= (load<std::uint32_t>(floats, offset) & 0x7FFFFFFFU) + 0x00800001U;
  }
  return (carries & 0x80000000U) != 0;
}

// Where an infinity can only do harm: in a layer's weights, or as a factor.
bool is_multiplied(const Subgraph& graph, const Tensor& tensor, int depth = 0) {
  return std::ranges::any_of(tensor.consumers, [&](int index) {
    const Operator& op = graph.operators[index];
    if (has_trait(op, Trait::Unpacks) && !op.outputs.empty()) {
      return depth < 2 && is_multiplied(graph, graph.tensors[op.outputs[0]], depth + 1);
    }
    return category_of(op) == Category::Layer || has_trait(op, Trait::Multiplies);
  });
}

// A bias's scale is the input's times this one, which is what makes it overflow.
std::string weight_scale_text(const Subgraph& graph, const Operator& op, std::size_t channel) {
  const auto ports = layer_ports(graph, op);
  if (!ports) return {};
  const auto& scales = graph.tensors[op.inputs[ports->weights]].quantization->scales;
  if (scales.empty()) return {};
  return fmt::format(", whose weights have the scale {:g}",
                     scales[std::min(channel, scales.size() - 1)]);
}

class WeightChecker {
 public:
  WeightChecker(const Model& model, const Progress& progress) : model_(model), progress_(progress) {
    for (const Subgraph& graph : model.subgraphs) {
      for (const Tensor& tensor : graph.tensors) total_ += tensor.data.size();
    }
  }

  Findings run() && {
    for (int subgraph = 0; subgraph < std::ssize(model_.subgraphs); ++subgraph) {
      const Subgraph& graph = model_.subgraphs[subgraph];
      for (int index = 0; index < std::ssize(graph.tensors); ++index) {
        check_tensor(graph, place_of_tensor(graph, subgraph, index));
        done_ += graph.tensors[index].data.size();
      }
    }
    model_.require_unchanged();
    return std::move(findings_).finish();
  }

 private:
  void check_tensor(const Subgraph& graph, Place place) {
    const Tensor& tensor = graph.tensors[place.tensor];
    if (!has_readable_values(tensor) || place.op == kNone) return;
    if (!seen_.emplace(tensor.data.data(), tensor.type).second) return;
    if (is_float(tensor.type)) return check_finite(graph, place);
    if (!is_integer(tensor.type) || !tensor.is_quantized()) return;

    const Operator& op = graph.operators[place.op];
    const auto ports = layer_ports(graph, op);
    if (type_bits(tensor.type) >= 32) {
      check_saturation(graph, place);
    } else if (ports && underlying_constant(graph, op.inputs[ports->weights]) == place.tensor &&
               has_one_scale(tensor) && type_bits(tensor.type) >= 8 &&
               ports->channel_axis < std::ssize(tensor.shape)) {
      check_channels(graph, place, ports->channel_axis);
    }
  }

  // Calls visit(start, values) for each block, unless `may_matter` rules its bytes out.
  template <typename Visit>
  void scan(const TensorValues& values, Visit visit, bool (*may_matter)(Bytes) = nullptr) {
    for (std::int64_t start = 0; start < values.size(); start += kWeightBlockValues) {
      const std::int64_t count = std::min(kWeightBlockValues, values.size() - start);
      const Bytes bytes = values.backing(start, count);
      progress_.step(std::min(total_, done_ + start * values.value_bytes()), total_);
      if (may_matter == nullptr || bytes.empty() || may_matter(bytes)) {
        block_.resize(count);
        values.read(start, block_, Reading::Stored);
        visit(start, block_);
      }
      if (values.size() > kWeightBlockValues) model_.release(bytes);
    }
  }

  // A sparse tensor's dense size can be vast, and its zeros are of no interest.
  static TensorValues stored_values(const Subgraph& graph, int index) {
    const Tensor& tensor = graph.tensors[index];
    if (!tensor.sparsity) return {graph, index};
    return {tensor.type, {tensor.sparsity->stored_values}, tensor.data};
  }

  void check_finite(const Subgraph& graph, Place place) {
    const TensorValues values = stored_values(graph, place.tensor);
    std::uint64_t nans = 0;
    std::uint64_t infinities = 0;
    std::uint64_t largest = 0;
    std::int64_t first = -1;
    scan(
        values,
        [&](std::int64_t start, const std::vector<double>& block) {
          for (std::int64_t i = 0; i < std::ssize(block); ++i) {
            if (std::abs(block[i]) == std::numeric_limits<float>::max()) ++largest;
            if (std::isfinite(block[i])) continue;
            ++(std::isnan(block[i]) ? nans : infinities);
            if (first < 0) first = start + i;
          }
        },
        values.type() == Type::Float32 ? may_hold_non_finite : nullptr);
    if (largest > 0 && is_multiplied(graph, graph.tensors[place.tensor])) {
      findings_.add(kLargestFactor, place,
                    fmt::format("{} of {} at ±3.4028235e38.", with_commas(largest),
                                counted(values.size(), "value")));
    }
    if (first < 0) return;
    const bool is_harmful = nans > 0 || is_multiplied(graph, graph.tensors[place.tensor]);
    findings_.add(
        is_harmful ? kNonFiniteWeights : kInfiniteConstant, place,
        fmt::format("{} NaN and {} infinite among {}, the first at position {}.", with_commas(nans),
                    with_commas(infinities), counted(values.size(), "value"), first));
  }

  void check_saturation(const Subgraph& graph, Place place) {
    const TensorValues values = stored_values(graph, place.tensor);
    const double limit = integer_range(values.type()).max;
    std::uint64_t saturated = 0;
    std::int64_t first = 0;
    scan(values, [&](std::int64_t start, const std::vector<double>& block) {
      for (std::int64_t i = 0; i < std::ssize(block); ++i) {
        if (std::abs(block[i]) >= limit && saturated++ == 0) first = start + i;
      }
    });
    if (saturated == 0) return;
    findings_.add(kSaturatedBias, place,
                  fmt::format("{} of {} at the limit of {}, the first in channel {}{}.",
                              with_commas(saturated), counted(values.size(), "value"),
                              type_name(values.type()), first,
                              weight_scale_text(graph, graph.operators[place.op], first)));
  }

  void check_channels(const Subgraph& graph, Place place, int axis) {
    const Tensor& tensor = graph.tensors[place.tensor];
    if (tensor.sparsity) return;
    const TensorValues values(graph, place.tensor);
    const std::int64_t channels = tensor.shape[axis];
    // A channel of one or two weights says nothing about its steps.
    if (channels < 2 || values.size() / channels < 3) return;
    std::int64_t run = 1;
    for (std::size_t i = axis + 1; i < tensor.shape.size(); ++i) run *= tensor.shape[i];

    const double zero = affine_of(tensor.quantization).zero_point;
    std::vector<double> low(channels, zero);
    std::vector<double> high(channels, zero);
    std::int64_t channel = 0;
    std::int64_t left = run;
    scan(values, [&](std::int64_t, const std::vector<double>& block) {
      for (const double value : block) {
        low[channel] = std::min(low[channel], value);
        high[channel] = std::max(high[channel], value);
        if (--left > 0) continue;
        left = run;
        if (++channel == channels) channel = 0;
      }
    });
    report_channels(low, high, place);
  }

  void report_channels(const std::vector<double>& low, const std::vector<double>& high,
                       Place place) {
    std::size_t coarse = 0;
    std::size_t empty = 0;
    double widest = 0;
    for (std::size_t channel = 0; channel < low.size(); ++channel) {
      const double steps = high[channel] - low[channel] + 1;
      widest = std::max(widest, steps);
      if (steps < kFewestChannelSteps) ++(steps == 1 ? empty : coarse);
    }
    // Channels of zeros alone are usually pruned or dead ones; weights that are coarse throughout
    // were made so on purpose.
    const auto channels = static_cast<double>(low.size());
    const bool is_common = static_cast<double>(coarse) >= kCoarseChannelShare * channels ||
                           static_cast<double>(coarse + empty) >= 0.75 * channels;
    if (!is_common || widest < 4 * kFewestChannelSteps) return;
    findings_.add(
        kCoarseChannels, place,
        fmt::format("{} of {} span fewer than {} steps{}, while the widest spans {}.",
                    with_commas(coarse + empty), counted(low.size(), "channel"),
                    kFewestChannelSteps,
                    empty == 0 ? "" : fmt::format(" ({} all zero)", with_commas(empty)), widest));
  }

  const Model& model_;
  const Progress& progress_;
  FindingCollector findings_{FindingKind::Weights};
  std::set<std::pair<const std::byte*, Type>> seen_;
  std::vector<double> block_;
  std::uint64_t done_ = 0;
  std::uint64_t total_ = 0;
};

}  // namespace

Findings check_weights(const Model& model, const Progress& progress) {
  return WeightChecker(model, progress).run();
}

}  // namespace litelens
