#include "core/profile/reduce/recorder.h"

#include <cmath>

namespace litelens {

TensorProfile Recorder::row(bool finished) const {
  TensorProfile row{.tensor = tensor_, .total = summary_.count};
  if (plan_.statistics) {
    const double count = std::max(static_cast<double>(summary_.count), 1.0);
    row.statistics = {.mean = summary_.mean * unit_,
                      .deviation = std::sqrt(summary_.squared_deviations / count) * unit_,
                      .zeros = summary_.zeros,
                      .nans = summary_.nans,
                      .infinities = summary_.infinities,
                      .min_sample = summary_.min_sample,
                      .max_sample = summary_.max_sample,
                      .min_samples = summary_.min_samples,
                      .max_samples = summary_.max_samples};
  }
  if (summary_.count == 0) return row;
  // Adding zero turns -0 into 0.
  row.min = summary_.min * unit_ + 0.0;
  row.max = summary_.max * unit_ + 0.0;
  describe(row, finished);
  return row;
}

}  // namespace litelens
