#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/dataset/origin.h"
#include "core/dataset/request.h"
#include "core/dataset/sample.h"

namespace litelens {

// The request lacks something, and leaving out samples would only hide that.
class ChoiceNeeded : public Error {
 public:
  using Error::Error;
};

// There are images, and neither the model nor the request says how to scale their pixels.
class NormalizationNeeded : public ChoiceNeeded {
 public:
  using ChoiceNeeded::ChoiceNeeded;
};

// A sample's content is damaged in a way that only reading it shows. It would fail again, so a run
// can leave it out if Dataset::skips_bad().
class UnreadableSample : public Error {
 public:
  using Error::Error;
};

// To how many of an input's samples an option made a difference, for the input that it served best.
enum class Applied { ToNone, ToSome, ToAll };

class SampleSource;

// The samples for a graph's inputs, paired in sorted order. Holds no values beyond a small cache,
// and is safe to read from many threads.
class Dataset {
 public:
  // Walks the folders and gives every file a quick check, so it can take a while.
  Dataset(std::vector<InputSpec> inputs, const DatasetRequest& request,
          const Progress& progress = {});

  // Samples that are known only by the first input's names, as in a saved analysis. read() fails.
  static Dataset of_names(std::vector<InputSpec> inputs, DatasetRequest request,
                          std::vector<std::string> names,
                          const std::vector<std::string>& descriptions);

  std::size_t size() const { return size_; }
  const DatasetRequest& request() const { return request_; }

  // With the request's shapes applied.
  const std::vector<InputSpec>& inputs() const { return inputs_; }

  // In the input's own type. Reuses the memory of `out`.
  void read(std::size_t sample, std::size_t input, Sample& out) const;

  const std::vector<StateLink>& state_links() const { return request_.state_links; }
  bool skips_bad() const { return request_.skip_bad; }

  // "cats/001.jpg", "stack.npy[17]" or "random sample 3".
  std::string sample_name(std::size_t sample, std::size_t input = 0) const;
  SampleOrigin origin(std::size_t sample, std::size_t input = 0) const;
  const std::vector<LabelArray>& label_arrays(std::size_t input = 0) const;

  // "data/: 200 images, scaled to -1..1 (from the model's metadata); 2 other files skipped"
  const std::string& description(std::size_t input) const;

  // Doubts about how the samples are read, and what was left out.
  const std::vector<std::string>& warnings() const { return warnings_; }

  // For telling the user of an option that was given in vain.
  Applied applied(DatasetOption option) const;

  // Fails if `output` is one of the sample files.
  void refuse_to_overwrite(const std::filesystem::path& output) const;

 private:
  Dataset() = default;
  void deal_with_bad_samples();
  void require_equal_counts() const;
  std::size_t position_of(std::size_t sample) const;

  std::vector<InputSpec> inputs_;
  DatasetRequest request_;
  std::vector<std::shared_ptr<const SampleSource>> sources_;
  std::size_t size_ = 0;
  std::vector<std::size_t> kept_before_skipped_;  // For each skipped sample, in order.
  std::vector<std::string> warnings_;
};

using DatasetPtr = std::shared_ptr<const Dataset>;

// "2 unreadable samples were skipped:", and the errors on a line each.
std::string skipped_samples_warning(const std::vector<std::string>& errors);

}  // namespace litelens
