#include "core/dataset/pixels.h"

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/dataset/dataset.h"
#include "core/dataset/sources/source.h"
#include "core/dataset/warnings.h"

namespace litelens {
namespace {

[[noreturn]] void ask_for_normalization(const InputSpec& input) {
  std::string message = fmt::format(
      "the model does not say how pixels are scaled for {}, and a wrong guess would give a "
      "believable but wrong result. Choose the scaling that the model was trained with",
      input_label(input));
  if (input.is_quantized()) {
    const InputRange range(input);
    message += fmt::format("; its quantization covers {:.4g} to {:.4g}", range.min, range.max);
  }
  throw NormalizationNeeded(message);
}

// Integers without a scale can only be meant for the pixels themselves.
bool takes_plain_pixels(const InputSpec& input) {
  return is_integer(input.type) && !input.is_quantized() && input.type != Type::Int8;
}

PixelNormalization chosen_normalization(const InputSpec& input, const ImageOptions& options) {
  switch (options.range) {
    case PixelRange::FromModel:
      if (takes_plain_pixels(input)) break;
      if (!input.normalization) ask_for_normalization(input);
      return *input.normalization;
    case PixelRange::ZeroToOne:
      return {{0}, {255}};
    case PixelRange::MinusOneToOne:
      return {{127.5F}, {127.5F}};
    case PixelRange::ImageNet: {
      PixelNormalization imagenet{{123.675F, 116.28F, 103.53F}, {58.395F, 57.12F, 57.375F}};
      if (options.bgr) {
        std::ranges::reverse(imagenet.mean);
        std::ranges::reverse(imagenet.deviation);
      }
      return imagenet;
    }
    case PixelRange::Stored:
      return {{input.type == Type::Int8 ? 128.F : 0.F}, {1}};
    case PixelRange::Custom:
      return options.custom;
    case PixelRange::ZeroTo255:
    case PixelRange::ZeroTo65535:
      break;
  }
  return {{0}, {1}};
}

std::string normalization_text(const PixelNormalization& scaling) {
  const auto is = [&](float mean, float deviation) {
    return std::ranges::count(scaling.mean, mean) == std::ssize(scaling.mean) &&
           std::ranges::count(scaling.deviation, deviation) == std::ssize(scaling.deviation);
  };
  if (is(0, 1)) return "pixels kept at 0..255";
  if (is(0, 255)) return "scaled to 0..1";
  if (is(127.5F, 127.5F)) return "scaled to -1..1";
  return fmt::format("scaled with mean {} and deviation {}", fmt::join(scaling.mean, "/"),
                     fmt::join(scaling.deviation, "/"));
}

}  // namespace

std::optional<ImageAxes> image_axes(const Shape& shape, ChannelLayout layout) {
  const std::size_t rank = shape.size();
  const auto is_channels = [](std::int64_t size) { return size == 1 || size == 3 || size == 4; };
  const auto is_plane = [&](std::size_t axis) {
    return (shape[axis] > 1 || shape[axis] == -1) && (shape[axis + 1] > 1 || shape[axis + 1] == -1);
  };
  if (rank >= 3 && layout != ChannelLayout::First && is_channels(shape[rank - 1]) &&
      (rank > 3 || is_plane(rank - 3))) {
    if (layout == ChannelLayout::Last || is_plane(rank - 3) || !is_channels(shape[rank - 3])) {
      return ImageAxes{rank - 3, static_cast<int>(shape[rank - 1]), false};
    }
  }
  if (rank >= 3 && is_channels(shape[rank - 3]) && is_plane(rank - 2) &&
      (layout != ChannelLayout::Last || (rank == 3 && shape[0] == 1))) {
    return ImageAxes{rank - 2, static_cast<int>(shape[rank - 3]), true};
  }
  const bool grey = (rank == 3 && shape[0] == -1) || (rank == 2 && shape[0] > 1);
  if (grey && is_plane(rank - 2)) return ImageAxes{rank - 2, 1, false};
  return std::nullopt;
}

PixelScaler::PixelScaler(const InputSpec& input, const ImageOptions& options, const ImageAxes& axes)
    : axes_(axes),
      bgr_(options.bgr && axes.channels >= 3),
      target_(input),
      takes_wide_levels_(options.range == PixelRange::FromModel && takes_plain_pixels(input) &&
                         integer_range(input.type).max >= 65'535) {
  const PixelNormalization scaling = chosen_normalization(input, options);
  for (const auto* list : {&scaling.mean, &scaling.deviation}) {
    require(list->size() == 1 || std::ssize(*list) == axes.channels,
            "the normalization has {}, but {} has {}", counted(list->size(), "value"),
            input_label(input), counted(axes.channels, "channel"));
  }
  if (options.range == PixelRange::Stored) {
    require(input.type == Type::UInt8 || input.type == Type::Int8,
            "pixels can be stored as they are only in uint8 or int8, and {} is {}",
            input_label(input), type_name(input.type));
    target_.scale = 0;
  }
  std::vector<double> levels;
  for (int channel = 0; channel < axes.channels; ++channel) {
    const double mean = scaling.mean[channel % scaling.mean.size()];
    const double deviation = options.range == PixelRange::ZeroTo65535
                                 ? 255.0 / 65'535
                                 : scaling.deviation[channel % scaling.deviation.size()];
    means_.push_back(mean);
    deviations_.push_back(deviation);
    require(std::isfinite(mean) && std::isfinite(deviation) && deviation != 0,
            "pixels cannot be scaled with mean {} and deviation {}", mean, deviation);
    for (int level = 0; level < 256; ++level) levels.push_back((level - mean) / deviation);
  }
  store_real_values(levels, {}, target_, table_);
  if (target_.is_quantized()) {
    const InputRange range(target_);
    may_clip_ = std::ranges::any_of(levels, [&](double level) { return range.clips(level); });
  }

  description_ = options.range == PixelRange::Stored ? "pixels as the stored integers"
                                                     : normalization_text(scaling);
  if (options.range == PixelRange::ZeroTo65535) description_ = "scaled to 0..65535";
  if (options.range == PixelRange::FromModel && !takes_plain_pixels(input)) {
    description_ += " by the model's metadata";
  }
  if (bgr_) description_ += ", BGR";
  if (axes.planar && axes.channels > 1) description_ += ", channels first";
}

DatasetOptions PixelScaler::applied() const {
  DatasetOptions applied{DatasetOption::Scaling};
  if (bgr_) applied.add(DatasetOption::Bgr);
  if (!axes_.flat) applied.add(DatasetOption::Layout);
  return applied;
}

template <typename Put>
void PixelScaler::for_each_value(std::size_t given, bool planar, const Shape& shape,
                                 const Put& put) const {
  const std::size_t values = checked_sample_values(shape);
  const auto area =
      axes_.flat ? values : static_cast<std::size_t>(shape[axes_.height] * shape[axes_.height + 1]);
  const ImageAxes to = axes_;
  const ImageAxes from{.channels = to.channels, .planar = planar};
  for (std::size_t start = 0; start < values; start += area * to.channels) {
    const std::size_t image = start % given;
    for (int channel = 0; channel < to.channels; ++channel) {
      const int colour = bgr_ && channel < 3 ? 2 - channel : channel;
      for (std::size_t pixel = 0; pixel < area; ++pixel) {
        put(start + to.offset(pixel, channel, area), channel,
            image + from.offset(pixel, colour, area));
      }
    }
  }
}

void PixelScaler::store(std::span<const std::uint8_t> pixels, bool planar, const Shape& shape,
                        Sample& out) const {
  const std::size_t each = sample_value_bytes(table_.type);
  out.type = table_.type;
  out.shape = shape;
  out.bytes.resize(checked_sample_values(shape) * each);
  for_each_value(pixels.size(), planar, shape,
                 [=, values = out.bytes.data(), table = table_.bytes.data()](
                     std::size_t to, int channel, std::size_t from) {
                   std::memcpy(values + to * each, table + (channel * 256 + pixels[from]) * each,
                               each);
                 });
}

void PixelScaler::store(std::span<const float> levels, int white, bool planar, const Shape& shape,
                        Sample& out) const {
  const double unit = takes_wide_levels_ ? 1 : white / 255.0;
  std::vector<double> values(checked_sample_values(shape));
  for_each_value(levels.size(), planar, shape, [&](std::size_t to, int channel, std::size_t from) {
    values[to] = (levels[from] / unit - means_[channel]) / deviations_[channel];
  });
  store_real_values(values, shape, target_, out);
}

}  // namespace litelens
