#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/dataset/request.h"
#include "core/dataset/sample.h"

namespace litelens {

// There are images, and neither the model nor the request says how to scale their pixels.
class NormalizationNeeded : public Error {
 public:
  using Error::Error;
};

class SampleSource;

// The samples for a graph's inputs, paired in sorted order. Holds no values, and is safe to read
// from many threads.
class Dataset {
 public:
  // Walks the folders and checks every sample's size, so it can take a while.
  Dataset(std::vector<InputSpec> inputs, const DatasetRequest& request,
          const Progress& progress = {});

  std::size_t size() const { return size_; }

  // With the request's shapes applied.
  const std::vector<InputSpec>& inputs() const { return inputs_; }

  // In the input's own type. Reuses the memory of `out`.
  void read(std::size_t sample, std::size_t input, Sample& out) const;

  // "cats/001.jpg", "stack.npy[17]" or "random sample 3".
  std::string sample_name(std::size_t sample, std::size_t input = 0) const;

  // "data/: 200 images, scaled to -1..1 (from the model's metadata); 2 other files skipped"
  std::string description(std::size_t input) const;

  // Fails if `output` is one of the sample files.
  void refuse_to_overwrite(const std::filesystem::path& output) const;

 private:
  std::vector<InputSpec> inputs_;
  std::vector<std::shared_ptr<const SampleSource>> sources_;
  std::size_t size_ = 0;
};

using DatasetPtr = std::shared_ptr<const Dataset>;

}  // namespace litelens
