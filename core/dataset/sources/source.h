#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "core/base/progress.h"
#include "core/dataset/request.h"
#include "core/dataset/sample.h"

namespace litelens {

// One input's samples. Safe to read from many threads.
class SampleSource {
 public:
  virtual ~SampleSource() = default;

  virtual std::size_t size() const = 0;
  virtual void read(std::size_t sample, Sample& out) const = 0;
  virtual std::string name(std::size_t sample) const = 0;
  virtual std::string description() const = 0;
  virtual void refuse_to_overwrite(const std::filesystem::path& /*output*/) const {}
};

// For the input at `position`.
std::shared_ptr<const SampleSource> open_file_source(const std::vector<InputSpec>& inputs,
                                                     std::size_t position,
                                                     const InputSource& source,
                                                     const Progress& progress);

std::shared_ptr<const SampleSource> open_random_source(const InputSpec& input,
                                                       const RandomData& random,
                                                       std::size_t position);

// The input's shape with the file's placeholder, or else 1, for each unknown dimension.
Shape placeholder_shape(const InputSpec& input);

// The number of values; fails if one sample of this shape would not fit into memory.
std::size_t checked_sample_values(const Shape& shape);

}  // namespace litelens
