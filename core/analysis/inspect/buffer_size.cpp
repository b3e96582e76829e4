#include "core/analysis/inspect/buffer_size.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"

namespace litelens {
namespace {

using Reasons = std::vector<std::string>;

constexpr std::uint64_t kLargestLikelyBatch = 1024;

struct ImageLayout {
  std::int64_t height = 0;
  std::int64_t width = 0;
  std::int64_t channels = 0;
};

// Height, width and channels in either usual order, after an optional batch.
std::optional<ImageLayout> image_layout_of(const Shape& shape) {
  if (shape.size() != 3 && shape.size() != 4) return std::nullopt;
  const std::int64_t* last = &shape[shape.size() - 3];
  if (last[2] <= 4 && last[0] > 4 && last[1] > 4) return ImageLayout{last[0], last[1], last[2]};
  if (shape.size() == 4 && last[0] <= 4 && last[1] > 4 && last[2] > 4) {
    return ImageLayout{last[1], last[2], last[0]};
  }
  return std::nullopt;
}

const char* types_of_width(std::uint64_t bytes) {
  switch (bytes) {
    case 1:
      return "uint8 or int8";
    case 2:
      return "float16 or int16";
    case 4:
      return "float32 or int32";
    case 8:
      return "float64 or int64";
    default:
      return nullptr;
  }
}

const char* channel_meaning(std::uint64_t channels) {
  return channels == 1 ? " (grayscale)" : channels == 3 ? " (RGB)" : channels == 4 ? " (RGBA)" : "";
}

class BufferMismatch {
 public:
  BufferMismatch(Type type, Shape shape, std::uint64_t count, std::uint64_t bytes)
      : type_(type),
        shape_(std::move(shape)),
        image_(image_layout_of(shape_)),
        width_(type_bits(type) / 8),
        count_(count),
        bytes_(bytes) {}

  Reasons reasons() {
    element_type();
    channels(width_);
    batch();
    // Two mistakes at once fit many sizes by chance, so they come up only where these do not.
    const bool explained = !reasons_.empty();
    const std::uint64_t other_width = width_ == 1 ? 4 : 1;
    if (!explained) channels(other_width);
    image_size(width_);
    if (!explained) image_size(other_width);
    return std::move(reasons_);
  }

 private:
  void element_type() {
    const char* types = bytes_ % count_ == 0 ? types_of_width(bytes_ / count_) : nullptr;
    if (types == nullptr) return;
    reasons_.push_back(
        fmt::format("Element type: it holds the {} at {} each, which fits {}. Supply {}, {} each.",
                    counted(count_, "value"), counted(bytes_ / count_, "byte"), types,
                    type_name(type_), counted(width_, "byte")));
  }

  void channels(std::uint64_t width) {
    if (!image_) return;
    const std::uint64_t plane = count_ / image_->channels * width;
    const std::uint64_t given = bytes_ / plane;
    if (bytes_ % plane != 0 || (given != 1 && given != 3 && given != 4)) return;
    reasons_.push_back(fmt::format("Channel count{}: it fits {}{} {}. Supply {}{} of {}.",
                                   also_type(width), counted(given, "channel"),
                                   channel_meaning(given), of_width(width), image_->channels,
                                   channel_meaning(image_->channels), type_name(type_)));
  }

  void batch() {
    const std::uint64_t own = shape_.size() > 1 ? shape_[0] : 1;
    const std::uint64_t one = count_ / own * width_;
    if (shape_.empty() || bytes_ % one != 0 || bytes_ / one > kLargestLikelyBatch) return;
    reasons_.push_back(fmt::format(
        "Batch: it holds {}, and the model takes {}. Supply {} at a time, or resize the input.",
        counted(bytes_ / one, "sample"), own, own));
  }

  // An image of the same proportions, or else a square one.
  void image_size(std::uint64_t width) {
    if (!image_) return;
    const std::uint64_t per_pixel = count_ / (image_->height * image_->width) * width;
    if (bytes_ % per_pixel != 0) return;
    const std::uint64_t pixels = bytes_ / per_pixel;
    const double own = static_cast<double>(image_->width) / static_cast<double>(image_->height);
    for (const double proportion : {own, 1.0, 4.0 / 3, 16.0 / 9}) {
      const double exact = std::sqrt(static_cast<double>(pixels) / proportion);
      const auto rows = static_cast<std::uint64_t>(std::llround(exact));
      if (rows < 2 || pixels % rows != 0 || std::fabs(exact - static_cast<double>(rows)) > 1e-6) {
        continue;
      }
      reasons_.push_back(fmt::format(
          "Image size{}: it fits an image of {}×{} pixels (height × width) {}. Resize it to {}×{} "
          "and supply {}.",
          also_type(width), rows, pixels / rows, of_width(width), image_->height, image_->width,
          type_name(type_)));
      return;
    }
  }

  const char* also_type(std::uint64_t width) const {
    return width == width_ ? "" : " and element type";
  }

  std::string of_width(std::uint64_t width) const {
    return fmt::format("of {}", width == width_ ? type_name(type_) : types_of_width(width));
  }

  Type type_;
  Shape shape_;
  std::optional<ImageLayout> image_;
  std::uint64_t width_;
  std::uint64_t count_;
  std::uint64_t bytes_;
  Reasons reasons_;
};

Shape with_unknown_as_one(Shape shape) {
  std::ranges::replace_if(shape, [](std::int64_t size) { return size < 0; }, 1);
  return shape;
}

Reasons likely_buffer_causes(Type type, const Shape& shape, std::uint64_t needed,
                             std::uint64_t bytes) {
  if (needed == 0 || bytes == 0 || type_bits(type) < 8) return {};
  const Shape known = with_unknown_as_one(shape);
  Reasons reasons = BufferMismatch(type, known, *element_count(known), bytes).reasons();
  if (known != shape && bytes % needed == 0) {
    std::erase_if(reasons, [](const std::string& reason) { return reason.starts_with("Batch"); });
    reasons.insert(reasons.begin(),
                   fmt::format("Dynamic shape: it fits {} if the unknown dimensions multiply to "
                               "{}. Resize the tensor and allocate again before filling it.",
                               shape_text(shape), with_commas(bytes / needed)));
  }
  return reasons;
}

}  // namespace

std::string buffer_size_text(Type type, const Shape& shape) {
  const Shape known = with_unknown_as_one(shape);
  const auto count = element_count(known);
  const auto bytes = byte_size(type, known);
  if (!count) return "unknown: the shape is too large";
  if (!bytes) return fmt::format("{} of no fixed size", counted(*count, "value"));
  const int bits = type_bits(type);
  return fmt::format("{} × {} = {}", counted(*count, "value"),
                     bits < 8 ? counted(bits, "bit") : counted(bits / 8, "byte"),
                     counted(*bytes, "byte"));
}

std::string sparsity_text(const Tensor& tensor) {
  const std::int64_t stored = tensor.sparsity->stored_values;
  const std::int64_t all = element_count(tensor.shape).value_or(0);
  return fmt::format("{:.3g}% density: {} of {}, in {} of the {} that dense ones take",
                     100 * static_cast<double>(stored) / std::max(1.0, static_cast<double>(all)),
                     with_commas(stored), counted(all, "value"), counted(tensor.bytes(), "byte"),
                     with_commas(byte_size(tensor.type, tensor.shape).value_or(0)));
}

bool port_size_is_placeholder(const Tensor& tensor) {
  return tensor.is_dynamic() || tensor.is_shape_unknown ||
         (tensor.shape.empty() && !tensor.has_rank && tensor.producer != kNone);
}

std::vector<std::string> explain_buffer_size(Type type, const Shape& shape, std::uint64_t bytes) {
  const auto needed = byte_size(type, with_unknown_as_one(shape));
  if (!needed)
    return {"This tensor has no fixed size, so no buffer size can be checked against it."};
  if (*needed == bytes) return {};
  Reasons reasons = likely_buffer_causes(type, shape, *needed, bytes);
  if (reasons.empty()) {
    reasons.push_back(fmt::format(
        "It has {} too {}, which no other element type, channel count, batch or image size "
        "explains. Look for a file header, padded rows, or data that is still encoded.",
        counted(bytes > *needed ? bytes - *needed : *needed - bytes, "byte"),
        bytes > *needed ? "many" : "few"));
  }
  return reasons;
}

bool is_buffer_size_explained(Type type, const Shape& shape, std::uint64_t bytes) {
  const auto needed = byte_size(type, with_unknown_as_one(shape));
  return !needed || *needed == bytes || !likely_buffer_causes(type, shape, *needed, bytes).empty();
}

}  // namespace litelens
