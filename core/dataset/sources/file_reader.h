#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/dataset/origin.h"
#include "core/dataset/pixels.h"
#include "core/dataset/request.h"
#include "core/dataset/sample.h"
#include "core/dataset/sample_files.h"
#include "core/dataset/sources/array_bytes.h"

// Each kind of file is opened by a function that checks it and returns runs of samples. Their
// errors leave out the file's name, which the caller puts in front.
namespace litelens {

// Samples that follow one another in one file.
struct FileRun {
  std::size_t count = 1;
  std::string array;  // Its name inside an .npz file.
  std::function<void(const std::filesystem::path& path, std::size_t index, Sample& out)> read;
  bool may_clip = false;  // Whether a quantized input gets real values that it might not hold.
  DatasetOptions applied;
};

// An array, or a table's column, that was not taken for samples.
struct SpareArray {
  std::string array;  // Its name inside the file, if any.
  Shape shape;
  bool whole_numbers = false;
  bool named_as_labels = false;
  std::function<LabelValues(const std::filesystem::path& path)> read;
};

struct OpenedFile {
  std::vector<FileRun> runs;
  std::vector<SpareArray> spare;
  std::map<std::size_t, std::string> bad;  // Errors, by the index within the first run.
  std::string misfit;     // Why there are no runs, unless the spare arrays turn out to be labels.
  bool is_aside = false;  // An export of ours or a table of labels, which is skipped.
};

struct ArchivedArray {
  std::string name;
  ArrayBytes::Place place;
  bool named_after_an_input = false;
};

// What the inputs of one dataset share, since a graph may have thousands.
struct DatasetContext {
  std::size_t inputs = 1;
  std::set<std::string> input_names;  // Tensor and signature names.
  bool has_image_input = false;
  BlockCache cache;

  // The latest .npz file's arrays, in its order.
  std::filesystem::path archive;
  std::vector<ArchivedArray> archived_arrays;
};

// Outlives the runs, which may keep a reference to it.
struct SourceContext {
  InputSpec input;
  InputSource source;
  std::shared_ptr<DatasetContext> dataset;
  bool single_file = false;

  // How the files are read, for the description: "float32, quantized for the input".
  std::set<std::string> notes;
  std::set<std::string> warnings;
  std::set<Shape> inferred_shapes;
  std::set<std::string> arrays;  // Those taken from .npz files.
  std::string batch_warning;     // For the first raw file that is read as a batch.
  int first_sound_rate = 0;
  std::vector<std::string> first_column_names;
  bool columns_were_reordered = false;
  std::optional<bool> numbers_are_pixels;  // As the first array that could hold them says.
  std::optional<PixelScaler> scaler;

  // Made when the first pixels turn up, since other samples need no normalization.
  const PixelScaler& pixel_scaler(const ImageAxes& axes);

  // For opening files again without a trace on this one.
  SourceContext scratch() const { return {input, source, dataset, single_file}; }
};

OpenedFile open_sample_file(const std::filesystem::path& path, const SampleFile& file,
                            SourceContext& context, const Progress& progress);

FileRun open_raw(const std::filesystem::path& path, std::uint64_t bytes, SourceContext& context);
FileRun open_text(SourceContext& context);
FileRun open_image(const std::filesystem::path& path, SourceContext& context);
FileRun open_sound(const std::filesystem::path& path, SourceContext& context);
OpenedFile open_npy(const std::filesystem::path& path, std::uint64_t bytes, SourceContext& context);
OpenedFile open_npz(const std::filesystem::path& path, SourceContext& context);
OpenedFile open_table(const std::filesystem::path& path, SourceContext& context,
                      const Progress& progress);

// An .npy file as labels, whether or not it would fit the input.
SpareArray open_spare_npy(const std::filesystem::path& path, std::uint64_t bytes);

// Whether a raw file of this size is exactly one sample, of the input's type or of float32.
bool is_size_of_one_sample(std::uint64_t bytes, const InputSpec& input);

// An error's text with the file's name in front, unless it has that already.
std::string naming_the_file(const std::filesystem::path& path, std::string_view error);

// Samples are read, not mapped, so that resident memory does not grow with the dataset.
void read_file_part(const std::filesystem::path& path, std::uint64_t offset,
                    std::span<std::byte> out);
std::vector<std::byte> read_file_start(const std::filesystem::path& path, std::uint64_t bytes);

}  // namespace litelens
