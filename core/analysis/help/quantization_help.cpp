#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/analysis/help/help_parts.h"
#include "core/model/operator_table.h"
#include "core/runtime/loading/port_types.h"

namespace litelens {
namespace {

bool port_takes(const PortTypes& port, Type type) {
  return port.types.empty() || std::ranges::count(port.types, type) != 0;
}

bool port_takes_8_bits(const PortTypes& port) {
  return port_takes(port, Type::Int8) || port_takes(port, Type::UInt8);
}

std::string free_scales_text(const OperatorFacts& facts) {
  if (facts.traits.contains(Trait::Converts)) {
    return "It gives its result a scale and zero point of its own.";
  }
  std::string text = "Its inputs and its result each have a scale and zero point of their own.";
  if (!facts.channel_axis || facts.bias.empty()) return text;
  return fmt::format(
      "{} Int8 weights have zero point 0, and may have a scale for each output channel, along "
      "their {} axis. The bias is int32, and its scale must be the input's times the weights'.",
      text, *facts.channel_axis == 0 ? "first" : "last");
}

// The table has no rule, but the kernel's types still tell much.
std::string unruled_scales_text(const OperatorFacts& facts) {
  if (facts.takes.forms.empty()) return "LiteLens knows no rule for its scales.";
  const std::vector<PortTypes> inputs = port_types(facts.takes, false);
  const std::vector<PortTypes> results = port_types(facts.takes, true);
  const auto takes_floats = [](const PortTypes& port) { return port_takes(port, Type::Float32); };
  const auto either = [&](const auto& test) {
    return std::ranges::any_of(inputs, test) || std::ranges::any_of(results, test);
  };
  if (!either(port_takes_8_bits)) {
    return either(takes_floats) ? "TensorFlow Lite has no 8-bit kernel for it, so in a quantized "
                                  "model it computes in float, with conversions round it."
                                : "It works on no real values, so quantizing leaves it as it is.";
  }
  if (!results.empty() && std::ranges::none_of(results, port_takes_8_bits)) {
    return "It takes 8-bit inputs, and its result has no scale.";
  }
  return "Its kernel takes 8-bit tensors, but LiteLens knows no rule for their scales.";
}

}  // namespace

std::string quantization_help(const Operator& op) {
  constexpr std::string_view kShared =
      "The values that it takes and gives must share one scale and zero point, since the kernel "
      "does not rescale.";
  const OperatorFacts facts = facts_of(op);
  switch (facts.scale_rule) {
    case ScaleRule::Free:
      return free_scales_text(facts);
    case ScaleRule::Same:
      return std::string(kShared);
    case ScaleRule::SameButUInt8:
      return fmt::format("{} Only the uint8 kernel does.", kShared);
    case ScaleRule::Fixed:
      return fmt::format(
          "The input may have any scale. An int8 result must have the scale 1/{} and the zero "
          "point {}.",
          std::lround(1 / facts.int8_result.scale), facts.int8_result.zero_point);
    case ScaleRule::None:
      break;
  }
  return unruled_scales_text(facts);
}

}  // namespace litelens
