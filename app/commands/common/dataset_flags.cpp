#include "app/commands/common/dataset_flags.h"

#include <algorithm>

#include "app/commands/common/progress_bar.h"
#include "core/base/text.h"

namespace litelens {
namespace {

template <typename Value>
using NamedChoice = std::pair<std::string_view, Value>;

constexpr NamedChoice<PixelRange> kPixelRangeNames[] = {
    {"0..1", PixelRange::ZeroToOne},       {"-1..1", PixelRange::MinusOneToOne},
    {"imagenet", PixelRange::ImageNet},    {"0..255", PixelRange::ZeroTo255},
    {"0..65535", PixelRange::ZeroTo65535}, {"stored", PixelRange::Stored}};

constexpr NamedChoice<ImageFit> kImageFitNames[] = {
    {"stretch", ImageFit::Stretch}, {"crop", ImageFit::Crop}, {"pad", ImageFit::Pad}};

constexpr NamedChoice<ResizeFilter> kResizeFilterNames[] = {
    {"pillow", ResizeFilter::Pillow},   {"tensorflow", ResizeFilter::TensorFlow},
    {"opencv", ResizeFilter::OpenCv},   {"nearest", ResizeFilter::Nearest},
    {"bicubic", ResizeFilter::Bicubic}, {"area", ResizeFilter::Area}};

template <typename Value, std::size_t kCount>
Value named_choice(std::string_view flag, const std::string& word,
                   const NamedChoice<Value> (&choices)[kCount]) {
  std::vector<std::string_view> names;
  for (const auto& [name, value] : choices) {
    if (name == ascii_lower(word)) return value;
    names.push_back(name);
  }
  fail("{} takes one of {}, not '{}'", flag, fmt::join(names, ", "), word);
}

ImageOptions image_options_of(const DatasetFlags& flags) {
  ImageOptions image{.bgr = flags.bgr};
  if (!flags.mean.empty() || !flags.deviation.empty()) {
    require(flags.normalize.empty(), "give --normalize, or --mean and --std, but not both");
    require(!flags.mean.empty() && !flags.deviation.empty(),
            "--mean and --std go together: a value is (pixel - mean) / std, for pixels of 0..255");
    image.range = PixelRange::Custom;
    image.custom = {parse_channel_values(flags.mean), parse_channel_values(flags.deviation)};
  } else if (!flags.normalize.empty()) {
    image.range = named_choice("--normalize", flags.normalize, kPixelRangeNames);
  }
  require(!flags.channels_first || !flags.channels_last,
          "give --channels-first or --channels-last, not both");
  if (flags.channels_first) image.layout = ChannelLayout::First;
  if (flags.channels_last) image.layout = ChannelLayout::Last;
  if (!flags.resize.empty()) image.fit = named_choice("--resize", flags.resize, kImageFitNames);
  if (!flags.resize_filter.empty()) {
    image.filter = named_choice("--resize-filter", flags.resize_filter, kResizeFilterNames);
  }
  return image;
}

// Each is "INPUT=SHAPE" or "INPUT:SHAPE", or a shape alone for the input at its position.
void warn_of_unapplied_flags(const DatasetFlags& flags, const Dataset& dataset) {
  const auto check = [&](bool given, std::string_view flag, DatasetOption option,
                         std::string_view applies_to) {
    const Applied applied = dataset.applied(option);
    if (!given || applied == Applied::ToAll) return;
    print_note(fmt::format(
        "warning: {} was {}: it applies to {}", flag,
        applied == Applied::ToNone ? "not applied" : "applied to only some samples", applies_to));
  };
  constexpr std::string_view kPixels =
      "images, and to arrays and CSV files of whole numbers from 0 to 255";
  constexpr std::string_view kLayouts =
      "images, and to arrays that are transposed or scaled as pixels";
  check(!flags.normalize.empty(), "--normalize", DatasetOption::Scaling, kPixels);
  check(!flags.mean.empty(), "--mean with --std", DatasetOption::Scaling, kPixels);
  check(flags.bgr, "--bgr", DatasetOption::Bgr,
        "colour images, and to arrays of them that are scaled as pixels");
  check(flags.channels_first, "--channels-first", DatasetOption::Layout, kLayouts);
  check(flags.channels_last, "--channels-last", DatasetOption::Layout, kLayouts);
  check(!flags.resize.empty(), "--resize", DatasetOption::Resizing, "image files");
  check(!flags.resize_filter.empty(), "--resize-filter", DatasetOption::Resizing, "image files");
  check(flags.sample_rate > 0, "--sample-rate", DatasetOption::SampleRate, "sound files");
}

}  // namespace

void add_dataset_arguments(Command& command, DatasetFlags& flags) {
  command.arguments.insert(
      command.arguments.end(),
      {{"--dataset", &flags.dataset,
        "A folder or file per input: dir1,dir2 in the inputs' order, or input1,dir1,input2,dir2",
        "DIR[,...]"},
       {"--dataset-source",
        &flags.source,
        "Where samples come from; dir is the only source",
        "",
        false,
        {"dir"}},
       {"--use-random-data", &flags.use_random_data,
        "Feed uniform random values in place of a dataset", "[true|false]"},
       {"--random-data-samples", &flags.random_samples, "How many (default: 100)", "N"},
       {"--random-data-min", &flags.random_min, "Their lowest value (default: 0)", "X"},
       {"--random-data-max", &flags.random_max, "Their highest value (default: 1)", "X"},
       {"--input-shape", &flags.input_shapes,
        "An input's shape, such as 1,224,224,3; once per input", "[INPUT=]SHAPE"},
       {"--normalize", &flags.normalize,
        "Scale pixels to 0..1, -1..1, imagenet, 0..255, 0..65535 or stored (default: by the "
        "model's "
        "metadata)",
        "RANGE"},
       {"--mean", &flags.mean, "Scale pixels of 0..255 as (pixel - mean) / std", "X[,X,X]"},
       {"--std", &flags.deviation, "The divisor that goes with --mean", "X[,X,X]"},
       {"--bgr", &flags.bgr, "Feed blue first"},
       {"--channels-first", &flags.channels_first,
        "The input is channels × height × width (default: by its shape)"},
       {"--channels-last", &flags.channels_last, "The input is height × width × channels"},
       {"--resize", &flags.resize, "How images get the input's size (default: stretch)",
        "stretch|crop|pad"},
       {"--resize-filter", &flags.resize_filter,
        "The bilinear filter of pillow (default), tensorflow or opencv; or nearest, bicubic or "
        "area",
        "FILTER"},
       {"--sample-rate", &flags.sample_rate,
        "Resample sounds (default: by the model's metadata, or else not)", "HZ"},
       {"--skip-bad", &flags.skip_bad,
        "Carry on past samples that cannot be read, and list them"}});
}

DatasetRequest dataset_request(const DatasetFlags& flags, const std::vector<InputSpec>& inputs) {
  require(flags.names_a_dataset(), "no dataset is given; use --dataset DIR or --use-random-data");
  require(flags.sample_rate >= 0, "--sample-rate takes a rate in Hz, not {}", flags.sample_rate);
  DatasetRequest request{.skip_bad = flags.skip_bad,
                         .how_to_skip = "--skip-bad carries on without such samples."};
  request.sources.assign(inputs.size(),
                         {.image = image_options_of(flags), .sample_rate = flags.sample_rate});
  const auto shapes = bind_shapes(inputs, flags.input_shapes);
  for (std::size_t position = 0; position < inputs.size(); ++position) {
    request.sources[position].shape = shapes[position];
  }
  if (flags.use_random_data.value_or(false)) {
    require(flags.dataset.empty(), "give --dataset or --use-random-data, not both");
    const RandomData usual;
    request.random = {flags.random_samples.value_or(usual.samples),
                      flags.random_min.value_or(usual.min), flags.random_max.value_or(usual.max)};
    return request;
  }
  if (flags.random_samples || flags.random_min || flags.random_max) {
    print_note(
        "warning: --random-data-samples, -min and -max are ignored without --use-random-data");
  }
  const auto paths = bind_paths(inputs, flags.dataset);
  for (std::size_t position = 0; position < inputs.size(); ++position) {
    request.sources[position].path = paths[position];
  }
  return request;
}

Dataset open_dataset(const DatasetFlags& flags, const std::vector<InputSpec>& inputs,
                     const std::stop_token& stop, const std::vector<StateLink>& state_links) {
  try {
    Dataset dataset = [&] {
      ProgressBar bar;
      const auto show = [&](std::uint64_t done, std::uint64_t total) {
        bar.show("Checking samples", done, total);
      };
      DatasetRequest request = dataset_request(flags, inputs);
      request.state_links = state_links;
      return Dataset(inputs, request, {stop, show});
    }();
    for (std::size_t position = 0; position < inputs.size(); ++position) {
      const InputSpec& input = dataset.inputs()[position];
      print_note(fmt::format("{}, {} {} <- {}", input_label(input), shape_text(input.shape),
                             type_name(input.type), dataset.description(position)));
    }
    for (const std::string& warning : dataset.warnings()) print_note("warning: " + warning);
    warn_of_unapplied_flags(flags, dataset);
    return dataset;
  } catch (const NormalizationNeeded& question) {
    fail(
        "{}:\n"
        "  --normalize 0..1       pixel / 255\n"
        "  --normalize -1..1      pixel / 127.5 - 1, as MobileNet takes\n"
        "  --normalize imagenet   ImageNet's mean and deviation, as torchvision's models take\n"
        "  --normalize 0..255     for a model that scales its input itself\n"
        "  --normalize stored     pixels as a quantized input's integers\n"
        "  --mean M --std S       (pixel - M) / S, each one value or one per channel",
        question.what());
  }
}

}  // namespace litelens
