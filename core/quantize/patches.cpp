#include "core/quantize/patches.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/kernels/window.h"

namespace litelens {
namespace {

// One spatial axis, for a convolution in either direction.
class PatchAxis {
 public:
  PatchAxis(const Operator& op, char letter, std::size_t size, std::int64_t input,
            std::int64_t output)
      : is_transposed_(op.code == Op::TRANSPOSE_CONV),
        input_(input),
        window_(window_axis(
            is_transposed_ ? output : input, static_cast<std::int64_t>(size),
            op.options[fmt::format("stride_{}", letter)].integer(),
            is_transposed_ ? 1 : op.options[fmt::format("dilation_{}_factor", letter)].integer(1),
            op.options["padding"].integer() == 0)) {}

  // kNone where the tap reads no input.
  std::int64_t input_at(std::int64_t out, std::int64_t tap) const {
    std::int64_t at = window_.input_at(out, tap);
    if (is_transposed_) {
      const std::int64_t spread = out + window_.pad_before - tap;
      at = spread % window_.stride == 0 ? spread / window_.stride : kNone;
    }
    return at >= 0 && at < input_ ? at : kNone;
  }

 private:
  bool is_transposed_;
  std::int64_t input_;
  WindowAxis window_;
};

void add_window(const Operator& op, const Layer& layer, const Shape& in, const Shape& out,
                std::uint32_t sample, std::int64_t place, Patches& patches) {
  const PatchAxis down(op, 'h', layer.height, in[1], out[1]);
  const PatchAxis across(op, 'w', layer.width, in[2], out[2]);
  const std::int64_t picture = place / (out[1] * out[2]);
  for (std::int64_t y = 0; std::cmp_less(y, layer.height); ++y) {
    const std::int64_t row = down.input_at(place / out[2] % out[1], y);
    for (std::int64_t x = 0; std::cmp_less(x, layer.width); ++x) {
      const std::int64_t column = across.input_at(place % out[2], x);
      const bool is_inside = row != kNone && column != kNone;
      patches.taps.push_back(
          {sample, is_inside ? ((picture * in[1] + row) * in[2] + column) * in[3] : kNone});
    }
  }
}

}  // namespace

Patches pick_patches(const Operator& op, const Layer& layer, std::span<const Array> inputs,
                     std::span<const Array> outputs, std::size_t wanted) {
  const bool is_dense = has_trait(op, Trait::MatrixProduct);
  const auto places = [&](std::size_t sample) { return outputs[sample].size() / layer.outputs; };
  std::size_t total = 0;
  for (std::size_t sample = 0; sample < outputs.size(); ++sample) total += places(sample);
  Patches patches{std::min(wanted, total), is_dense ? layer.group_inputs : inputs[0].dim(-1)};
  patches.taps.reserve(patches.count * layer.height * layer.width);

  std::uint32_t sample = 0;
  std::size_t before = 0;
  for (std::size_t pick = 0; pick < patches.count; ++pick) {
    // An irrational jitter keeps the picks from lining up with a picture's columns.
    const std::size_t first = pick * total / patches.count;
    const std::size_t choices = (pick + 1) * total / patches.count - first;
    const double jitter = std::fmod(static_cast<double>(pick) * std::numbers::phi, 1);
    const std::size_t place =
        first + static_cast<std::size_t>(jitter * static_cast<double>(choices));
    while (place >= before + places(sample)) before += places(sample++);
    const auto inside = static_cast<std::int64_t>(place - before);
    if (is_dense) {
      patches.taps.push_back({sample, inside * static_cast<std::int64_t>(patches.channels)});
    } else {
      add_window(op, layer, inputs[sample].shape(), outputs[sample].shape(), sample, inside,
                 patches);
    }
  }
  return patches;
}

void gather_patches(const Patches& patches, const Layer& layer, std::span<const Array> inputs,
                    std::size_t group, std::size_t first, std::size_t columns, float* out) {
  std::vector<const float*> starts;
  starts.reserve(inputs.size());
  for (const Array& input : inputs) {
    starts.push_back(input.values<float>().data() + group * layer.group_inputs);
  }
  const std::size_t first_tap = first / layer.group_inputs;
  const std::size_t first_channel = first % layer.group_inputs;
  for (std::size_t patch = 0; patch < patches.count; ++patch) {
    const Patches::Tap* tap = &patches.taps[patch * layer.height * layer.width + first_tap];
    for (std::size_t left = columns, channel = first_channel; left > 0; channel = 0, ++tap) {
      const std::size_t count = std::min(left, layer.group_inputs - channel);
      out = tap->offset == kNone
                ? std::fill_n(out, count, 0.0F)
                : std::copy_n(starts[tap->sample] + tap->offset + channel, count, out);
      left -= count;
    }
  }
}

}  // namespace litelens
