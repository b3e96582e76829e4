#pragma once

#include <map>

#include "core/predict/answer.h"

namespace litelens {

inline constexpr std::int32_t kNoClass = -1;

// Over the samples whose true class is known.
struct Accuracy {
  std::size_t samples = 0;
  std::size_t right_in_top1 = 0;
  std::size_t right_in_top5 = 0;

  // How often a true class, the first, got an answer; kNoClass where the scores were all NaN.
  std::map<std::pair<std::int32_t, std::int32_t>, std::size_t> confusion;

  // A `truth` of kNoClass is left out.
  void add(std::int32_t truth, const OutputAnswer& answer);

  double top1() const { return static_cast<double>(right_in_top1) / static_cast<double>(samples); }
  double top5() const { return static_cast<double>(right_in_top5) / static_cast<double>(samples); }
};

inline std::int32_t best_class(const OutputAnswer& answer) {
  return answer.top.empty() ? kNoClass : answer.top[0].index;
}

// "Top-1 accuracy 93.5% (187 of 200), top-5 99.0%". Top-5 says nothing of five classes or fewer.
std::string accuracy_text(const Accuracy& accuracy, std::size_t classes);

}  // namespace litelens
