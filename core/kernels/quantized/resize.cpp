#include <cmath>

#include "core/kernels/quantized/families.h"
#include "core/kernels/quantized/steps.h"

namespace litelens::quantized {
namespace {

// The two input positions round an output position, and how far it lies towards the second.
struct Between {
  std::int64_t first;
  std::int64_t second;
  float share;
};

// The runtime places signed values in 1/1024 of a pixel, and uint8 ones in floats.
std::vector<Between> place_samples(const Node& node, std::int64_t input, std::int64_t output,
                                   bool in_fixed_point) {
  const std::int64_t inset = node.option("align_corners").flag() && output > 1 ? 1 : 0;
  const bool centred = node.option("half_pixel_centers").flag();
  const std::int64_t fixed_step =
      (1024 * (input - inset) + (output - inset) / 2) / (output - inset);
  const float step = static_cast<float>(input - inset) / static_cast<float>(output - inset);
  std::vector<Between> places;
  for (std::int64_t i = 0; i < output; ++i) {
    const auto index = static_cast<float>(i);
    double place = centred ? (index + 0.5F) * step - 0.5F : index * step;
    if (in_fixed_point) {
      place = static_cast<double>(i * fixed_step + (centred ? fixed_step / 2 - 512 : 0)) / 1024;
    }
    const auto inside = [&](double whole) {
      return std::clamp<std::int64_t>(static_cast<std::int64_t>(whole), 0, input - 1);
    };
    const std::int64_t first = inside(std::floor(place));
    const double share = std::clamp(place - static_cast<double>(first), -1.0, 1.0);
    places.push_back({first, inside(std::ceil(place)), static_cast<float>(share)});
  }
  return places;
}

// blend_pixel() for 16-bit values, whose sums pass 32 bits.
void blend_wide_pixel(const Neighbours& around, std::int64_t channels, const Destination& out) {
  const auto y = static_cast<std::int64_t>(around.down * 1024);
  const auto x = static_cast<std::int64_t>(around.right * 1024);
  auto* values = reinterpret_cast<std::int16_t*>(out.data);
  for (std::int64_t i = 0; i < channels; ++i) {
    const std::int64_t upper = around.upper_left[i] * (1024 - x) + around.upper_right[i] * x;
    const std::int64_t lower = around.lower_left[i] * (1024 - x) + around.lower_right[i] * x;
    const std::int64_t sum = upper * (1024 - y) + lower * y;
    values[i] = saturate<std::int16_t>((sum + (1 << 19) - (sum < 0 ? 1 : 0)) >> 20);
  }
}

void resize_bilinear(Node& node) {
  const Array& input = node.input(0);
  require_rank(input, 4, "the input");
  require_same_type(input, node.output());
  const auto size = kernels::integers_of(node.input(1), 2, "the size");
  require(size[0] > 0 && size[1] > 0, "the size {}×{} is empty", size[0], size[1]);
  const std::int64_t channels = input.dim(3);
  Destination out = allocate_output(node.output(), {input.dim(0), size[0], size[1], channels},
                                    stored_limits(node.output()));
  if (node.output().size() == 0) return;
  require(input.size() > 0, "the input is empty");

  out.room = node.output().size();
  const bool in_fixed_point = input.type() != Type::UInt8;
  const std::vector<Between> rows = place_samples(node, input.dim(1), size[0], in_fixed_point);
  const std::vector<Between> columns = place_samples(node, input.dim(2), size[1], in_fixed_point);
  const Steps steps = steps_of(input, 0);
  const std::int64_t row_stride = input.dim(2) * channels;
  for (std::int64_t image = 0; image < input.size(); image += input.dim(1) * row_stride) {
    for (const Between& row : rows) {
      node.host->check_stop();
      const std::int16_t* upper = steps.data + image + row.first * row_stride;
      const std::int16_t* lower = steps.data + image + row.second * row_stride;
      for (const auto& [left, right, share] : columns) {
        const Neighbours around{upper + left * channels,
                                upper + right * channels,
                                lower + left * channels,
                                lower + right * channels,
                                row.share,
                                share};
        if (input.type() == Type::Int16) {
          blend_wide_pixel(around, channels, out);
        } else {
          blend_pixel(around, in_fixed_point, channels, out);
        }
        out = out.from(channels);
      }
    }
  }
}

}  // namespace

void add_resize(Registry& registry) {
  registry.add(Op::RESIZE_BILINEAR, for_integers(stateless(resize_bilinear)));
}

}  // namespace litelens::quantized
