#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/dataset/input_spec.h"

// What the user asks for, in the dialog or on the command line.
namespace litelens {

enum class PixelRange {
  FromModel,  // TFLite Metadata. Without any, opening the dataset throws NormalizationNeeded.
  ZeroToOne,
  MinusOneToOne,
  ImageNet,
  ZeroTo255,
  Stored,  // Pixels become a quantized input's integers: as they are for uint8, less 128 for int8.
  ZeroTo65535,  // The levels of a 16-bit image as they are.
  Custom,       // ImageOptions::custom.
};

enum class ChannelLayout { FromShape, Last, First };

enum class ImageFit {
  Stretch,
  Crop,  // Keeps the proportions and cuts the edges.
  Pad,   // Keeps the proportions and adds black bars.
};

enum class ResizeFilter {
  Pillow,      // Bilinear, widened when shrinking.
  TensorFlow,  // Bilinear between the nearest four pixels, with fractions.
  OpenCv,      // The same, rounded to whole levels.
  Nearest,
  Bicubic,  // Pillow's.
  Area,
};

struct ImageOptions {
  PixelRange range = PixelRange::FromModel;
  PixelNormalization custom;
  bool bgr = false;
  ChannelLayout layout = ChannelLayout::FromShape;
  ImageFit fit = ImageFit::Stretch;
  ResizeFilter filter = ResizeFilter::Pillow;
};

// Where one input's samples come from.
struct InputSource {
  std::filesystem::path path;  // A folder, or one file such as a stacked .npy.
  std::optional<Shape> shape;  // Replaces the model's shape; for random data too.
  ImageOptions image;
  int sample_rate = 0;  // Sounds are resampled to it. 0: the metadata's rate, or else their own.
};

// Uniform real values, the same on every run.
struct RandomData {
  std::int64_t samples = 100;
  double min = 0;
  double max = 1;
};

// A graph input that takes no samples, but what an output held for the sample before. By tensor.
struct StateLink {
  int output = 0;
  int input = 0;
};

struct DatasetRequest {
  std::vector<InputSource> sources;    // One per graph input; may be empty with random data.
  std::optional<RandomData> random;    // In place of the sources' paths.
  bool skip_bad = false;               // Leave out the samples that cannot be read, with a warning.
  std::string how_to_skip;             // Ends an error that skip_bad would get past.
  std::vector<StateLink> state_links;  // For the inputs that `sources` leave out.
};

// The options that only some kinds of samples have a use for.
enum class DatasetOption { Scaling, Bgr, Layout, Resizing, SampleRate };
inline constexpr std::array kDatasetOptions{DatasetOption::Scaling, DatasetOption::Bgr,
                                            DatasetOption::Layout, DatasetOption::Resizing,
                                            DatasetOption::SampleRate};

class DatasetOptions {
 public:
  DatasetOptions() = default;
  DatasetOptions(std::initializer_list<DatasetOption> options) {
    for (const DatasetOption option : options) add(option);
  }

  void add(DatasetOption option) { bits_ |= 1U << static_cast<int>(option); }
  bool has(DatasetOption option) const { return (bits_ >> static_cast<int>(option) & 1) != 0; }

 private:
  unsigned bits_ = 0;
};

// "1,224,224,3", "1x224x224x3" or "[1, ?, 80]". Fails with an example.
Shape parse_shape(std::string_view text);

// "127.5" or "123.7, 116.3, 103.5". Fails with an example.
std::vector<float> parse_channel_values(std::string_view text);

// One path per input, from "dir1,dir2" or "input1,dir1,input2,dir2", in one argument or several.
// An input is named by tensor name, tensor index or signature name. Paths may hold commas.
std::vector<std::filesystem::path> bind_paths(const std::vector<InputSpec>& inputs,
                                              const std::vector<std::string>& arguments);

// A shape for some inputs, from words "INPUT=SHAPE", or one "SHAPE" for each input.
std::vector<std::optional<Shape>> bind_shapes(const std::vector<InputSpec>& inputs,
                                              const std::vector<std::string>& words);

// The subfolder or file in `folder` that is named after each input, if there is one for all. The
// names that `serialize` gives count too.
std::optional<std::vector<std::filesystem::path>> paths_named_after(
    const std::vector<InputSpec>& inputs, const std::filesystem::path& folder);

// The position of the input with this tensor name, signature name or tensor index.
std::optional<std::size_t> find_input(const std::vector<InputSpec>& inputs, std::string_view name);

}  // namespace litelens
