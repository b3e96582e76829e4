#pragma once

#include <memory>
#include <vector>

#include "core/kernels/array.h"
#include "core/profile/profile.h"
#include "core/profile/reduce/summary.h"
#include "core/profile/reduce/tally.h"

namespace litelens {

// What every tensor's recorder is to keep.
struct RecordingPlan {
  std::size_t bins = kDefaultBins;
  std::size_t subdivision =
      1;  // Exact counts are this much finer, a power of two, for percentiles.
  std::size_t sketch_resolution = 0;
  bool single_pass = false;
  bool statistics = false;
  bool magnitudes = false;  // There is room to refine percentiles that equal bins cannot resolve.
  bool live = false;        // Snapshots want a histogram during the first pass.
};

// One worker's reusable memory.
struct RecordingScratch {
  Tally tally;
  std::vector<float> converted;
  std::vector<float> picked;
};

// Gathers one tensor over the dataset. Workers call first_pass() and second_pass() at any time;
// the other calls come one at a time.
class Recorder {
 public:
  virtual ~Recorder() = default;

  // The summary goes to commit(), in sample order.
  virtual Summary first_pass(const Array& value, std::size_t sample, RecordingScratch& scratch) = 0;
  void commit(const Summary& sample) { summary_.merge(sample); }

  virtual bool needs_second_pass() const { return false; }
  virtual void second_pass(const Array& /*value*/, RecordingScratch& /*scratch*/) {}

  // Unless `finished`, counts that are not there yet are estimated.
  TensorProfile row(bool finished) const;

 protected:
  // Values are recorded in multiples of `unit`: steps from the zero point, where it is a scale.
  Recorder(int tensor, double unit, const RecordingPlan& plan)
      : tensor_(tensor), unit_(unit), plan_(plan) {}

  EqualBins bins_of_range(std::size_t count) const {
    return {summary_.min, summary_.max, unit_, count};
  }

  // Sets the counts, and in the statistics the percentiles and steps. There are finite values.
  virtual void describe(TensorProfile& row, bool finished) const = 0;

  int tensor_;
  double unit_;
  const RecordingPlan& plan_;
  Summary summary_;
};

// For tensors of 8 bits or fewer with one scale: one pass counts each integer, and that is exact.
std::unique_ptr<Recorder> make_step_recorder(int index, const Tensor& tensor,
                                             const RecordingPlan& plan);

// For all others.
std::unique_ptr<Recorder> make_float_recorder(int index, const Tensor& tensor,
                                              const RecordingPlan& plan);

}  // namespace litelens
