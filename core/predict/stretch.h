#pragma once

#include <vector>

#include "core/run/runner.h"

namespace litelens {

// How far one sample widens an activation's range beyond what the others give it.
struct Stretch {
  std::size_t sample = 0;
  double factor = 1;  // Of the tensor where it is largest. Infinite for a NaN or an infinity.
  int tensor = kNone;
};

// Keeps only each tensor's most extreme samples, so its memory does not grow with the dataset.
class StretchRanking : public RunObserver {
 public:
  explicit StretchRanking(const Subgraph& graph);

  std::unique_ptr<SampleObserver> observe(int pass) override;

  // The worst first, without the samples that stretch nothing. A tensor's usual range is that of
  // all but the 16 most extreme samples at each end, or all but half of a small dataset.
  std::vector<Stretch> ranking() const;

 private:
  class Watcher;
  struct Extreme {
    float reach;  // A maximum, or a negated minimum.
    std::size_t sample;
  };
  struct Ends {
    std::vector<Extreme> high;  // The farthest first.
    std::vector<Extreme> low;
  };

  std::vector<bool> watched_;
  std::vector<Ends> ends_;  // By tensor.
  std::vector<Stretch> not_finite_;
};

}  // namespace litelens
