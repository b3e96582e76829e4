#include "core/dataset/sources/array_values.h"

#include <algorithm>
#include <cmath>

#include "core/dataset/sources/source.h"

namespace litelens {
namespace {

// Token ids that were rounded or clamped would still run, and give a believable profile.
void require_exact_integers(const std::vector<double>& values, const InputSpec& input) {
  if (input.is_quantized() || (!is_integer(input.type) && input.type != Type::Bool)) return;
  const IntegerRange range =
      input.type == Type::Bool ? IntegerRange{0, 1} : integer_range(input.type);
  for (const double value : values) {
    if (value != std::floor(value) || value < range.min || value > range.max) {
      fail("the array holds {}, but {} is {}", value, input_label(input), type_name(input.type));
    }
  }
}

bool is_pixel_level(double value) { return value >= 0 && value <= 255; }

// Values that were scaled already have fractions, or are nothing but 0 and 1.
bool look_like_pixels(const std::vector<double>& values) {
  const auto is_whole_level = [](double value) {
    return is_pixel_level(value) && value == std::floor(value);
  };
  return std::ranges::all_of(values, is_whole_level) &&
         std::ranges::any_of(values, [](double value) { return value > 1; });
}

// The axes by which to scale the numbers, if they are pixels.
std::optional<ImageAxes> pixel_axes_of(Type type, SourceContext& context,
                                       const std::function<std::vector<double>()>& first_values) {
  const InputSpec& input = context.input;
  const ImageOptions& options = context.source.image;
  auto axes = image_axes(input.shape, options.layout);
  if (!axes) axes = image_axes(input.shape, ChannelLayout::FromShape);
  if (type == Type::UInt8 && type != input.type && axes) return axes;

  const bool asked = options.range != PixelRange::FromModel;
  const bool takes_reals = is_float(input.type) || input.is_quantized();
  const bool stored_form = type == input.type && input.is_quantized() && type != Type::UInt8;
  // Beside an image, a flat input takes something else.
  const bool for_pixels = axes || !context.dataset->has_image_input;
  if (!takes_reals || !for_pixels || stored_form || is_complex(type)) return std::nullopt;
  if (!asked && (!input.normalization || !axes || type == Type::UInt8)) return std::nullopt;
  if (type != Type::UInt8) {
    if (!context.numbers_are_pixels) context.numbers_are_pixels = look_like_pixels(first_values());
    if (!*context.numbers_are_pixels) return std::nullopt;
  }
  if (asked) return axes.value_or(ImageAxes{.flat = true});
  const auto is_zero = [](float mean) { return mean == 0; };
  const auto is_one = [](float deviation) { return deviation == 1; };
  if (!std::ranges::all_of(input.normalization->mean, is_zero) ||
      !std::ranges::all_of(input.normalization->deviation, is_one)) {
    context.warnings.insert(
        fmt::format("the numbers for {} look like pixels of 0..255, but only images and uint8 "
                    "arrays are scaled by "
                    "the model's metadata. Choose a scaling, or save them as uint8",
                    input_label(input)));
  }
  return std::nullopt;
}

void turn_channels(Sample& sample, const ImageAxes& axes) {
  const std::size_t each = sample_value_bytes(sample.type);
  const auto area =
      static_cast<std::size_t>(sample.shape[axes.height] * sample.shape[axes.height + 1]);
  const ImageAxes given{.channels = axes.channels, .planar = !axes.planar};
  std::vector<std::byte> turned(sample.bytes.size());
  for (std::size_t start = 0; start < turned.size(); start += area * axes.channels * each) {
    for (int channel = 0; channel < axes.channels; ++channel) {
      for (std::size_t pixel = 0; pixel < area; ++pixel) {
        std::copy_n(&sample.bytes[start + given.offset(pixel, channel, area) * each], each,
                    &turned[start + axes.offset(pixel, channel, area) * each]);
      }
    }
  }
  sample.bytes = std::move(turned);
}

}  // namespace

ArrayConversion::ArrayConversion(Type type, const ArrayFit& fit, SourceContext& context,
                                 const std::function<std::vector<double>()>& first_values)
    : type_(type), fit_(fit), input_(&context.input) {
  const InputSpec& input = context.input;
  checked_sample_values(fit.shape);
  if (const auto axes = pixel_axes_of(type, context, first_values)) {
    scaler_ = &context.pixel_scaler(*axes);
  } else if (type != input.type) {
    require(!is_complex(type) && (is_float(type) || !input.is_quantized()),
            "the array is {}, but {} is {}; save it as {}{}", type_name(type), input_label(input),
            type_name(input.type), type_name(input.type),
            input.is_quantized() ? ", or its real values as float32" : "");
    context.notes.insert(fmt::format("{} {} for the input", type_name(type),
                                     input.is_quantized() ? "quantized" : "converted"));
  }
  if (fit.shape != input.shape) context.inferred_shapes.insert(fit.shape);
  if (fit.turned)
    context.notes.insert(fit.turned->planar ? "transposed from channels last"
                                            : "transposed from channels first");
}

void ArrayConversion::apply(Sample& sample) const {
  sample.type = type_;
  sample.shape = fit_.shape;
  if (fit_.turned) turn_channels(sample, *fit_.turned);
  if (scaler_ != nullptr) {
    scale_pixels(sample);
  } else if (type_ != input_->type) {
    const auto values = real_values(sample, {});
    require_exact_integers(values, *input_);
    store_real_values(values, fit_.shape, *input_, sample);
  }
}

void ArrayConversion::scale_pixels(Sample& sample) const {
  const bool planar = scaler_->axes().planar;
  if (type_ == Type::UInt8) {
    const auto pixels = std::move(sample.bytes);
    return scaler_->store({reinterpret_cast<const std::uint8_t*>(pixels.data()), pixels.size()},
                          planar, fit_.shape, sample);
  }
  const auto values = real_values(sample, {});
  if (const auto other = std::ranges::find_if_not(values, is_pixel_level); other != values.end()) {
    fail("the array holds {}, so it cannot be scaled as pixels of 0..255", *other);
  }
  scaler_->store(std::vector<float>(values.begin(), values.end()), 255, planar, fit_.shape, sample);
}

FileRun ArrayConversion::empty_run() const {
  FileRun run{.count = fit_.count,
              .may_clip = scaler_ != nullptr ? scaler_->may_clip() : type_ != input_->type};
  if (scaler_ != nullptr) run.applied = scaler_->applied();
  if (fit_.turned) run.applied.add(DatasetOption::Layout);
  return run;
}

std::string misfit_text(const InputSpec& input, std::string_view found) {
  return fmt::format("{} expects {} {}, or a stack of such samples along a first axis; {}",
                     input_label(input), shape_text(input.shape), type_name(input.type), found);
}

}  // namespace litelens
