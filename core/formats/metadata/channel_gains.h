#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/model/model.h"

// The quantizer multiplies the channels of some activations, so that each fills more of the one
// scale, and divides again in the next layer. It records the factors, or a comparison with the
// float model would take them for error. docs/quantizing.md has the format.
namespace litelens {

inline constexpr std::string_view kChannelGainsEntry = "litelens_channel_gains";
inline constexpr int kGainStepsPerOctave = 8;

// One for each place along the last axis.
using GainSteps = std::vector<std::uint8_t>;

// By tensor.
using ChannelGains = std::map<int, GainSteps>;

inline float gain_of(std::uint8_t steps) {
  return std::exp2(static_cast<float>(steps) / kGainStepsPerOctave);
}

// The factors along its last axis; empty if it has none.
std::vector<float> tensor_gains(const ChannelGains& gains, int tensor);

// What each value of a constant must be multiplied by, so that this reader takes and gives channels
// with these gains. Empty if it stays as it is.
std::vector<float> constant_gains(const Subgraph& graph, const Operator& op, int constant,
                                  const ChannelGains& gains);

// Each of `gains` over each of `base`. An empty list stands for ones.
std::vector<float> gain_ratios(std::vector<float> gains, const std::vector<float>& base);

// The gains repeat along the values.
void apply_gains(std::span<const float> gains, std::span<float> values);
void remove_gains(std::span<const float> gains, std::span<float> values);

// By subgraph. Gains that do not fit the model, or are of a later version, are left out.
std::vector<ChannelGains> read_channel_gains(const Model& model);

// Empty if there are none.
std::string channel_gains_entry(const std::vector<ChannelGains>& gains);

}  // namespace litelens
