#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/dataset/request.h"
#include "core/dataset/sample.h"

// From pixels of 0..255 to an input's values.
namespace litelens {

// Which axes of a shape are an image's. Those in front of them are a batch.
struct ImageAxes {
  std::size_t height = 0;  // The width's axis is the next.
  int channels = 1;
  bool planar = false;
  bool flat = false;  // The shape is not an image's; all its values are pixels of one channel.

  // Where a pixel's channel lies within one image of `pixels` pixels.
  std::size_t offset(std::size_t pixel, int channel, std::size_t pixels) const {
    return planar ? channel * pixels + pixel : pixel * channels + channel;
  }
};

// Nothing if the shape is not an image's.
std::optional<ImageAxes> image_axes(const Shape& shape, ChannelLayout layout);

class PixelScaler {
 public:
  // Throws NormalizationNeeded if neither the options nor the model say how to scale.
  PixelScaler(const InputSpec& input, const ImageOptions& options, const ImageAxes& axes);

  // "scaled to -1..1 by the model's metadata, BGR"
  const std::string& description() const { return description_; }

  const ImageAxes& axes() const { return axes_; }
  DatasetOptions applied() const;

  // Whether some levels lie outside a quantized input's range.
  bool may_clip() const { return may_clip_; }

  // `pixels` are one or more RGB images, planar or not, that are repeated to fill `shape`.
  void store(std::span<const std::uint8_t> pixels, bool planar, const Shape& shape,
             Sample& out) const;

  // The same for levels with fractions, or of 16 bits. `white` counts as 255.
  void store(std::span<const float> levels, int white, bool planar, const Shape& shape,
             Sample& out) const;

 private:
  // Calls put(place in the sample, channel, place among the given values) for every value.
  template <typename Put>
  void for_each_value(std::size_t given, bool planar, const Shape& shape, const Put& put) const;

  ImageAxes axes_;
  bool bgr_;
  bool may_clip_ = false;
  std::string description_;
  InputSpec target_;
  std::vector<double> means_;  // By channel.
  std::vector<double> deviations_;
  bool takes_wide_levels_;  // An integer input with room for 16 bits gets them as they are.
  Sample table_;            // The stored value for each channel and each of the 256 levels.
};

}  // namespace litelens
