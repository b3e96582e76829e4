#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/dataset/pixels.h"
#include "core/dataset/request.h"
#include "core/dataset/sample.h"
#include "core/dataset/sample_files.h"

// Each kind of file is opened by a function that checks it and returns runs of samples. Their
// errors leave out the file's name, which the caller puts in front.
namespace litelens {

// Samples that follow one another in one file.
struct SampleRun {
  std::size_t count = 1;
  std::string array;  // Its name inside an .npz file.
  std::function<void(const std::filesystem::path& path, std::size_t index, Sample& out)> read;
  bool may_clip = false;  // Whether a quantized input gets real values that it might not hold.
};

// Outlives the runs, which may keep a reference to it.
struct SourceContext {
  InputSpec input;
  InputSource source;
  std::vector<std::string> other_inputs;  // Their tensor and signature names.
  bool single_file = false;

  // How the files are read, for the description: "float32, quantized for the input".
  std::set<std::string> notes;
  std::set<Shape> inferred_shapes;
  std::set<std::string> arrays;  // Those taken from .npz files.
  std::string batch_warning;     // For the first raw file that is read as a batch.
  int first_sound_rate = 0;
  std::optional<PixelScaler> scaler;

  // Made when the first pixels turn up, since other samples need no normalization.
  const PixelScaler& pixel_scaler(const ImageAxes& axes);
};

using SampleRuns = std::vector<SampleRun>;

SampleRuns open_raw(const std::filesystem::path& path, std::uint64_t bytes, SourceContext& context);
SampleRuns open_text(SourceContext& context);
SampleRuns open_npy(const std::filesystem::path& path, std::uint64_t bytes, SourceContext& context);
SampleRuns open_npz(const std::filesystem::path& path, SourceContext& context);
SampleRuns open_image(const std::filesystem::path& path, std::uint64_t bytes,
                      SourceContext& context);
SampleRuns open_sound(const std::filesystem::path& path, SourceContext& context);

// Samples are read, not mapped, so that resident memory does not grow with the dataset.
void read_file_part(const std::filesystem::path& path, std::uint64_t offset,
                    std::span<std::byte> out);
std::vector<std::byte> read_file_start(const std::filesystem::path& path, std::uint64_t bytes);

}  // namespace litelens
