#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/progress.h"
#include "core/dataset/origin.h"
#include "core/dataset/request.h"
#include "core/dataset/sample.h"

namespace litelens {

// What opening an input's samples found out.
struct SourceReport {
  std::size_t size = 0;  // With the bad ones: a file that cannot be opened counts as one sample.
  std::map<std::size_t, std::string> bad;  // By position; each error names its file.
  std::string description;
  std::vector<std::string> warnings;
  std::vector<LabelArray> labels;
  std::map<DatasetOption, std::size_t> applied;  // To how many samples.
};

// One input's samples, by position. Safe to read from many threads.
class SampleSource {
 public:
  virtual ~SampleSource() = default;

  const SourceReport& report() const { return report_; }

  virtual void read(std::size_t position, Sample& out) const = 0;
  virtual SampleOrigin origin(std::size_t position) const = 0;
  virtual void refuse_to_overwrite(const std::filesystem::path& /*output*/) const {}

 protected:
  SourceReport report_;
};

using SampleSources = std::vector<std::shared_ptr<const SampleSource>>;

// One for each input.
SampleSources open_file_sources(const std::vector<InputSpec>& inputs, const DatasetRequest& request,
                                const Progress& progress);

std::shared_ptr<const SampleSource> open_random_source(const InputSpec& input,
                                                       const RandomData& random,
                                                       std::size_t position);

// For a .drawn file, which asks for a number of pictures of the bundled sample's four shapes.
inline constexpr std::string_view kDrawnExtension = ".drawn";
std::shared_ptr<const SampleSource> open_drawn_source(const InputSpec& input,
                                                      const std::filesystem::path& path);

// Has the names of the samples that were at `path`, and fails to read any.
std::shared_ptr<const SampleSource> open_absent_source(
    const std::filesystem::path& path, std::shared_ptr<const std::vector<std::string>> names,
    const std::string& description);

// The input's shape with the file's placeholder, or else 1, for each unknown dimension.
Shape placeholder_shape(const InputSpec& input);

// The number of values; fails if one sample of this shape would not fit into memory.
std::size_t checked_sample_values(const Shape& shape);

}  // namespace litelens
