// What 3-D pooling layers, patch embeddings, causal masks and shifted windows leave behind.
#include <algorithm>

#include "core/base/limits.h"
#include "core/kernels/families.h"
#include "core/kernels/spatial/volume.h"
#include "core/kernels/support/entries.h"
#include "core/kernels/support/folder.h"
#include "core/kernels/support/strided.h"

namespace litelens::kernels {
namespace {

// An attribute with one number per axis, of which those for batch and channels are 1.
Shape spatial_attribute(const Node& node, std::string_view name, int rank) {
  const Shape values = node.option(name).integers();
  const auto fits = [](std::int64_t value) { return value == static_cast<std::int32_t>(value); };
  require(std::ssize(values) == rank && values.front() == 1 && values.back() == 1 &&
              std::ranges::all_of(values, fits),
          "its attribute {} is not of the form [1, ..., 1] for rank {}", name, rank);
  return {values.begin() + 1, values.end() - 1};
}

void run_flex_pool3d(Node& node, Fold fold) {
  const Array& in = node.input(0);
  require_rank(in, 5, "the input");
  require(node.option("data_format").text() != "NCDHW", "its channels come first");
  const Shape sizes = spatial_attribute(node, "ksize", 5);
  const Shape strides = spatial_attribute(node, "strides", 5);
  VolumeWindow window;
  for (int i = 0; i < 3; ++i) {
    window.axes[i] = window_axis(in.dim(i + 1), sizes[i], strides[i], 1,
                                 node.option("padding").text() == "SAME");
  }
  require(window.taps() <= limits::kTensorValues, "its window is too large");
  const std::int64_t depth = in.dim(4);
  const std::span<float> out = node.output().allocate<float>(window.output_shape(in.dim(0), depth));
  const Folder folder(fold, Type::Float32);
  std::ranges::fill(out, load<float>(folder.identity, 0));
  std::vector<VolumeWindow::Tap> taps;
  for (std::int64_t start = 0; start < std::ssize(out); start += depth) {
    node.host->check_stop();
    const std::span<float> pixel = out.subspan(start, depth);
    window.find_taps(start / depth, taps);
    for (const VolumeWindow::Tap& tap : taps) {
      folder.add_rows(in.bytes().data() + tap.input * depth * folder.width, 1, depth,
                      std::as_writable_bytes(pixel).data());
    }
    if (fold != Fold::Sum) continue;
    for (float& value : pixel) value /= static_cast<float>(taps.size());
  }
}

void run_extract_image_patches(Node& node) {
  const Array& in = node.input(0);
  require_rank(in, 4, "the input");
  const Shape sizes = spatial_attribute(node, "ksizes", 4);
  const Shape strides = spatial_attribute(node, "strides", 4);
  const Shape rates = spatial_attribute(node, "rates", 4);
  const auto axis = [&](int i) {
    return window_axis(in.dim(i + 1), sizes[i], strides[i], rates[i],
                       node.option("padding").text() == "SAME");
  };
  const VolumeWindow window = VolumeWindow::over_image(axis(0), axis(1));
  const std::int64_t patch = times(window.taps(), in.dim(3));
  const auto out =
      node.output().allocate<float>(without_axis(window.output_shape(in.dim(0), patch), 1));
  if (out.empty()) return;
  copy_patches(window, in.values<float>().data(), in.dim(3), 0, std::ssize(out) / patch,
               out.data());
}

// A negative count keeps that whole triangle.
void run_matrix_band_part(Node& node) {
  const Array& in = node.input(0);
  require_same_type(in, node.output());
  const std::int64_t rows = in.dim(-2);
  const std::int64_t columns = in.dim(-1);
  const std::int64_t below = node.input(1).integer();
  const std::int64_t above = node.input(2).integer();
  const std::int64_t width = width_of(in);
  std::byte* to = allocate_filled(node.output(), in.shape(), {});
  for (std::int64_t start = 0; start < in.size(); start += columns) {
    const std::int64_t row = start / columns % rows;
    const std::int64_t first = below < 0 ? 0 : std::clamp<std::int64_t>(row - below, 0, columns);
    const std::int64_t end =
        above < 0 ? columns : std::min(row + std::min(above, columns) + 1, columns);
    std::copy_n(in.bytes().data() + (start + first) * width, (end - first) * width,
                to + (start + first) * width);
  }
}

void run_roll(Node& node) {
  Array values = node.input(0);
  const std::vector<std::int64_t> shifts = node.input(1).integers();
  const auto axes = integers_of(node.input(2), std::ssize(shifts), "the list of axes");
  for (std::size_t i = 0; i < axes.size() && values.size() > 0; ++i) {
    node.host->check_stop();
    const int axis = values.resolve_axis(axes[i]);
    const std::int64_t length = values.dim(axis);
    const std::int64_t shift = (shifts[i] % length + length) % length;
    Array rolled = node.output().scratch(values.type());
    std::byte* to = rolled.allocate_bytes(values.shape()).data();
    const auto move = [&](std::int64_t from, std::int64_t start, std::int64_t count) {
      copy_view(values.bytes().data(), View(values.shape()).narrow(axis, from, count), to,
                View(values.shape()).narrow(axis, start, count), width_of(values));
    };
    move(0, shift, length - shift);
    move(length - shift, 0, shift);
    values = std::move(rolled);
  }
  node.output().share(values);
}

}  // namespace

void add_flex_layer_kernels(Registry& registry) {
  registry.add_custom("FlexMaxPool3D",
                      floating(stateless([](Node& node) { run_flex_pool3d(node, Fold::Max); })));
  registry.add_custom("FlexAvgPool3D",
                      floating(stateless([](Node& node) { run_flex_pool3d(node, Fold::Sum); })));
  registry.add_custom("FlexExtractImagePatches", floating(stateless(run_extract_image_patches)));
  registry.add_custom("FlexMatrixBandPart", {stateless(run_matrix_band_part)});
  registry.add_custom("FlexRoll", moving(run_roll));
}

}  // namespace litelens::kernels
