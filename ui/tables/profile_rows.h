#pragma once

#include "core/profile/profile.h"

namespace litelens::ui {

// As Profile::find(), and also a tensor that never held a finite value. `profile` may be null.
inline const TensorProfile* profile_row(const Profile* profile, int tensor) {
  if (profile == nullptr) return nullptr;
  if (const TensorProfile* row = profile->find(tensor)) return row;
  const auto row = std::ranges::find(profile->without_values, tensor, &TensorProfile::tensor);
  return row != profile->without_values.end() ? &*row : nullptr;
}

// For one of kPercentiles. An imported profile has only its histogram to go by.
inline double row_percentile(const TensorProfile& row, double percent) {
  const auto known = std::ranges::find(kPercentiles, percent) - kPercentiles.begin();
  return row.statistics ? row.statistics->percentiles.at(known)
                        : histogram_percentile(row.counts.values(), row.min, row.max, percent);
}

}  // namespace litelens::ui
