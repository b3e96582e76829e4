#include "core/quantize/equalize.h"

#include <algorithm>
#include <cmath>

#include "core/quantize/channel_classes.h"
#include "core/quantize/layer.h"

namespace litelens {
namespace {

// All the way to the full range would coarsen the readers' weights as much as it helps here, and
// leave no room for samples that were not seen.
constexpr double kEvenness = 0.5;
constexpr int kMostOctaves = 6;

// By class: the largest share of its tensor's range that one of its channels fills.
std::vector<double> filled_shares(const ChannelClasses& classes, const Calibration& calibration) {
  std::vector<double> shares(classes.is_free.size());
  for (const auto& [tensor, class_of] : classes.class_of) {
    const Extremes& extremes = calibration.extremes[tensor];
    const ValueRange range = ValueRange{extremes.lowest[0], extremes.highest[0]}.with_zero();
    if (!(range.span() > 0)) continue;
    // A short side may grow a little, rather than hold a channel back.
    const double least_side = range.span() / 10;
    for (std::size_t channel = 0; channel < class_of.size(); ++channel) {
      double& share = shares[class_of[channel]];
      share = std::max({share, extremes.channel_max[channel] / std::max(range.max, least_side),
                        -extremes.channel_min[channel] / std::max(-range.min, least_side)});
    }
  }
  return shares;
}

ChannelGains choose_gains(const ChannelClasses& classes, const Calibration& calibration) {
  const std::vector<double> shares = filled_shares(classes, calibration);
  ChannelGains gains;
  for (const auto& [tensor, class_of] : classes.class_of) {
    GainSteps steps(class_of.size());
    for (std::size_t channel = 0; channel < steps.size(); ++channel) {
      const double share = shares[class_of[channel]];
      // A channel that never woke up may do so later, at any size.
      if (!classes.is_free[class_of[channel]] || !(share > 0)) continue;
      const double octaves = std::clamp<double>(-kEvenness * std::log2(share), 0, kMostOctaves);
      steps[channel] = static_cast<std::uint8_t>(octaves * kGainStepsPerOctave);
    }
    if (std::ranges::max(steps) > 0) gains[tensor] = std::move(steps);
  }
  return gains;
}

}  // namespace

void equalize_channels(const Model& source, GraphDraft& draft, const FloatCauses& causes,
                       const Calibration& calibration, const Progress& progress) {
  const ChannelGains gains = choose_gains(
      find_channel_classes(source, draft.graph(), causes, calibration, progress), calibration);
  for (int index = 0; index < draft.operator_count(); ++index) {
    progress.check();
    for (std::size_t position = 0; position < draft.op(index).inputs.size(); ++position) {
      const int input = draft.op(index).inputs[position];
      if (input == kNone || draft.tensor(input).type != Type::Float32 ||
          draft.tensor(input).is_activation || !draft.tensor(input).is_constant()) {
        continue;
      }
      const std::vector<float> factors =
          constant_gains(draft.graph(), draft.op(index), input, gains);
      if (factors.empty()) continue;
      std::vector<float> values = float_values(draft.graph(), input);
      apply_gains(factors, values);
      const int own = draft.add_like(input, "");
      draft.set_values(own, Type::Float32, values);
      draft.change_operator(index).inputs[position] = own;
    }
  }
  for (const auto& [tensor, steps] : gains) draft.gains[tensor] = steps;
  draft.settle();
}

}  // namespace litelens
