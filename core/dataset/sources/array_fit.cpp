#include "core/dataset/sources/array_fit.h"

#include <algorithm>

#include "core/dataset/sources/source.h"

namespace litelens {
namespace {

std::optional<Shape> fit_axis_by_axis(const Shape& array, const Shape& wanted) {
  const auto agrees = [](std::int64_t size, std::int64_t want) {
    return want == -1 || size == want;
  };
  if (!std::ranges::equal(array, wanted, agrees)) return std::nullopt;
  return array;
}

std::optional<Shape> fit_one_sample(const Shape& array, const InputSpec& input) {
  // With the batch axis, the channel axis or both left out.
  for (const bool add_channel : {false, true}) {
    Shape padded = array;
    if (add_channel) {
      if (input.shape.empty() || input.shape.back() != 1) break;
      padded.push_back(1);
    }
    if (padded.size() > input.shape.size()) break;
    padded.insert(padded.begin(), input.shape.size() - padded.size(), 1);
    if (auto shape = fit_axis_by_axis(padded, input.shape)) return shape;
  }
  Shape usual = placeholder_shape(input);
  Shape wanted = usual;
  Shape given = array;
  std::erase(wanted, 1);
  std::erase(given, 1);
  const bool flat = given.size() == 1 && given[0] == element_count(usual);
  if (flat || given == wanted) return usual;
  return std::nullopt;
}

std::optional<ArrayFit> fit_stack(const Shape& array, const InputSpec& input) {
  if (array.empty()) return std::nullopt;
  const auto count = static_cast<std::size_t>(array[0]);
  if (auto shape = fit_one_sample({array.begin() + 1, array.end()}, input)) {
    return ArrayFit{std::move(*shape), count};
  }
  const std::int64_t batch = input.shape.empty() ? 0 : input.shape[0];
  if (batch <= 1 || array[0] % batch != 0) return std::nullopt;
  Shape batched = array;
  batched[0] = batch;
  auto shape = fit_axis_by_axis(batched, input.shape);
  if (!shape) return std::nullopt;
  return ArrayFit{std::move(*shape), count / static_cast<std::size_t>(batch)};
}

std::optional<ArrayFit> fit_as_it_lies(const Shape& array, const InputSpec& input,
                                       bool prefer_stack) {
  auto whole = fit_one_sample(array, input);
  if (!whole) return fit_stack(array, input);
  if (prefer_stack && array.size() > 1 && whole->size() > 1 && (*whole)[0] > 1 &&
      input.shape[0] == -1) {
    if (auto stack = fit_stack(array, input)) return stack;
  }
  return ArrayFit{std::move(*whole)};
}

// From height, width, channels to channels, height, width, or back.
Shape with_channels_turned(Shape shape, bool from_planar) {
  if (shape.size() < 3) return shape;
  std::rotate(shape.end() - 3, shape.end() - (from_planar ? 2 : 1), shape.end());
  return shape;
}

}  // namespace

std::optional<ArrayFit> fit_array(const Shape& array, const InputSpec& input,
                                  const InputSource& source) {
  const bool prefer_stack = !source.shape;
  if (auto fit = fit_as_it_lies(array, input, prefer_stack)) return fit;
  auto axes = image_axes(input.shape, source.image.layout);
  if (!axes) axes = image_axes(input.shape, ChannelLayout::FromShape);
  if (!axes || axes->channels == 1) return std::nullopt;
  InputSpec other = input;
  other.shape = with_channels_turned(input.shape, axes->planar);
  other.stored_shape = with_channels_turned(input.stored_shape, axes->planar);
  auto fit = fit_as_it_lies(array, other, prefer_stack);
  if (!fit) return std::nullopt;
  return ArrayFit{with_channels_turned(fit->shape, !axes->planar), fit->count, axes};
}

}  // namespace litelens
