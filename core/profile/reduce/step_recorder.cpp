#include <array>
#include <cmath>
#include <mutex>
#include <numeric>

#include "core/profile/reduce/recorder.h"

namespace litelens {
namespace {

class StepRecorder : public Recorder {
 public:
  StepRecorder(int index, const Tensor& tensor, const RecordingPlan& plan)
      : Recorder(index, tensor.quantization->scales[0], plan),
        range_(integer_range(tensor.type)),
        bias_(range_.min < 0 ? 128 : 0),
        first_(-bias_ - static_cast<double>(tensor.quantization->zero_points[0])) {}

  Summary first_pass(const Array& value, std::size_t /*sample*/,
                     RecordingScratch& scratch) override {
    const Bytes bytes = value.bytes();
    Steps seen{};
    for (std::size_t at = 0; at < bytes.size(); at += Tally::kMostValues) {
      const auto counts = scratch.tally.count_bytes(
          bytes.subspan(at, std::min(Tally::kMostValues, bytes.size() - at)));
      for (int byte = 0; byte < 256; ++byte) seen[byte ^ bias_] += counts[byte];
    }
    const Summary summary = summarize_steps(seen, first_);
    const std::scoped_lock lock(mutex_);
    for (std::size_t step = 0; step < seen.size(); ++step) steps_[step] += seen[step];
    return summary;
  }

 private:
  using Steps = std::array<std::uint64_t, 256>;  // From the lowest value up.

  void describe(TensorProfile& row, bool /*finished*/) const override {
    std::unique_lock lock(mutex_);
    const Steps steps = steps_;
    lock.unlock();
    // During the run, the counts are a few samples ahead of the summary.
    const Summary seen = summarize_steps(steps, first_);
    const EqualBins bins(seen.min, seen.max, unit_, plan_.bins);
    row.min = seen.min * unit_;
    row.max = seen.max * unit_;
    row.total = seen.count;
    std::vector<std::uint64_t> counts(plan_.bins);
    for (int step = 0; step < 256; ++step) counts[bins.bin_of(first_ + step)] += steps[step];
    row.counts = Counts(counts);
    if (!row.statistics) return;

    row.statistics->zeros = seen.zeros;
    Steps below{};
    std::partial_sum(steps.begin(), steps.end(), below.begin());
    for (std::size_t index = 0; index < kPercentiles.size(); ++index) {
      const double rank = std::ceil(static_cast<double>(seen.count) * kPercentiles[index] / 100);
      const auto step =
          std::ranges::lower_bound(below, static_cast<std::uint64_t>(rank)) - below.begin();
      row.statistics->percentiles[index] = (first_ + static_cast<double>(step)) * unit_;
    }
    row.statistics->steps = {
        .at_lowest = steps[static_cast<int>(range_.min) + bias_],
        .at_highest = steps[static_cast<int>(range_.max) + bias_],
        .used = steps.size() - static_cast<std::size_t>(std::ranges::count(steps, 0U)),
        .available = static_cast<std::uint64_t>(range_.max - range_.min + 1)};
  }

  IntegerRange range_;
  int bias_;      // What turns a stored integer into its place in Steps.
  double first_;  // The first place's distance from the zero point.
  mutable std::mutex mutex_;
  Steps steps_{};
};

}  // namespace

std::unique_ptr<Recorder> make_step_recorder(int index, const Tensor& tensor,
                                             const RecordingPlan& plan) {
  return std::make_unique<StepRecorder>(index, tensor, plan);
}

}  // namespace litelens
