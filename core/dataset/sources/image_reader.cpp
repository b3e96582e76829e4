#include <algorithm>

#include "core/base/limits.h"
#include "core/base/mapped_file.h"
#include "core/dataset/image_resize.h"
#include "core/dataset/sources/file_reader.h"
#include "core/dataset/sources/source.h"

namespace litelens {
namespace {

void read_image_sample(Bytes file, const SourceContext& context, const ImageAxes& axes,
                       Sample& out) {
  Image image = decode_image(file, axes.channels);
  Shape shape = context.input.shape;
  std::int64_t& height = shape[axes.height];
  std::int64_t& width = shape[axes.height + 1];
  // An unknown side keeps the image's proportions.
  if (height == -1) height = width == -1 ? image.height : width * image.height / image.width;
  if (width == -1) width = height * image.width / image.height;
  height = std::clamp<std::int64_t>(height, 1, kImagePixelLimit);
  width = std::clamp<std::int64_t>(width, 1, kImagePixelLimit);
  std::ranges::replace(shape, -1, 1);
  image = resize_image(std::move(image), static_cast<int>(width), static_cast<int>(height),
                       context.source.image.fit, context.source.image.filter);
  if (image.fine.empty()) {
    context.scaler->store(image.pixels, false, shape, out);
  } else {
    context.scaler->store(image.fine, image.white, false, shape, out);
  }
}

}  // namespace

FileRun open_image(const std::filesystem::path& path, SourceContext& context) {
  const InputSpec& input = context.input;
  const ChannelLayout layout = context.source.image.layout;
  const auto axes = image_axes(input.shape, layout);
  require(axes && checked_sample_values(placeholder_shape(input)) > 0,
          "{} is {}, which is not an image of 1, 3 or 4 channels{}. Prepare the samples as in "
          "training and save them as .npy",
          input_label(input), shape_text(input.shape),
          layout == ChannelLayout::First  ? " that come first"
          : layout == ChannelLayout::Last ? " that come last"
                                          : "");
  context.pixel_scaler(*axes);
  const MappedFile file(path);
  const std::uint64_t bytes = file.bytes().size();
  require(bytes <= limits::kUnpackedBytes, "the file is too large for an image");
  const ImageTraits traits = check_image(file.bytes());
  if (traits.sixteen_bits) {
    context.notes.insert(type_bits(input.type) > 8 ? "with all 16 bits"
                                                   : "16 bits rounded to the input's 8");
  }
  if (traits.several_frames) context.notes.insert("only the first of several frames");
  const auto batch = std::span(input.shape).first(axes->height - (axes->planar ? 1 : 0));
  if (std::ranges::any_of(batch, [](std::int64_t size) { return size > 1; })) {
    context.notes.insert("each repeated to fill the batch");
  }
  FileRun run{.may_clip = context.scaler->may_clip(), .applied = context.scaler->applied()};
  run.applied.add(DatasetOption::Resizing);
  run.read = [&context, axes = *axes, bytes](const std::filesystem::path& from, std::size_t,
                                             Sample& out) {
    read_image_sample(read_file_start(from, bytes), context, axes, out);
  };
  return run;
}

}  // namespace litelens
