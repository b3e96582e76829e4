#include "core/predict/stretch.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/predict/value_source.h"
#include "core/profile/profiler.h"
#include "core/profile/reduce/summary.h"
#include "core/run/real_values.h"

namespace litelens {
namespace {

constexpr std::size_t kExtremeSamples = 16;

}  // namespace

class StretchRanking::Watcher : public SampleObserver {
 public:
  explicit Watcher(StretchRanking& ranking) : ranking_(ranking) {}

  void on_tensor(int tensor, Array& value) override {
    if (!ranking_.watched_[tensor] || !value.has_value() || !holds_numbers(value.type())) return;
    if (value.type() != Type::Float32) read_real_values(value, real_);
    const Summary summary =
        summarize_range(value.type() == Type::Float32 ? value.values<float>() : real_);
    if (!summary.all_finite() && spoiled_ == kNone) spoiled_ = tensor;
    if (summary.count > 0) ranges_.push_back({tensor, summary.min, summary.max});
  }

  Commit finish(SampleRun& run) override {
    return [&ranking = ranking_, ranges = std::exchange(ranges_, {}),
            spoiled = std::exchange(spoiled_, kNone), sample = run.sample()] {
      if (spoiled != kNone) ranking.not_finite_.push_back({sample, HUGE_VAL, spoiled});
      for (const auto [tensor, min, max] : ranges) {
        keep_if_extreme(ranking.ends_[tensor].high, {max, sample});
        keep_if_extreme(ranking.ends_[tensor].low, {-min, sample});
      }
    };
  }

 private:
  struct Range {
    int tensor;
    float min;
    float max;
  };

  static void keep_if_extreme(std::vector<Extreme>& kept, Extreme next) {
    if (kept.size() > 2 * kExtremeSamples) {
      if (next.reach <= kept.back().reach) return;
      kept.pop_back();
    }
    kept.insert(std::ranges::upper_bound(kept, next.reach, std::greater(), &Extreme::reach), next);
  }

  StretchRanking& ranking_;
  std::vector<Range> ranges_;
  std::vector<float> real_;
  int spoiled_ = kNone;
};

// A probability may be tiny for all samples but one, and still cannot run away.
StretchRanking::StretchRanking(const Subgraph& graph)
    : watched_(graph.tensors.size()), ends_(graph.tensors.size()) {
  for (const int index : profiled_tensors(graph)) {
    watched_[index] = !holds_probabilities(graph, index);
  }
}

std::unique_ptr<SampleObserver> StretchRanking::observe(int /*pass*/) {
  return std::make_unique<Watcher>(*this);
}

std::vector<Stretch> StretchRanking::ranking() const {
  std::map<std::size_t, Stretch> worst;
  for (const Stretch& stretch : not_finite_) worst[stretch.sample] = stretch;
  for (int tensor = 0; tensor < std::ssize(ends_); ++tensor) {
    const auto& [high, low] = ends_[tensor];
    if (high.empty()) continue;
    const std::size_t usual = high.size() / 2;
    const double span = static_cast<double>(high[usual].reach) + low[usual].reach;
    if (span <= 0) continue;
    std::map<std::size_t, double> beyond;
    for (std::size_t i = 0; i < usual; ++i) {
      beyond[high[i].sample] += static_cast<double>(high[i].reach) - high[usual].reach;
      beyond[low[i].sample] += static_cast<double>(low[i].reach) - low[usual].reach;
    }
    for (const auto& [sample, extra] : beyond) {
      const double factor = 1 + extra / span;
      if (extra > 0 && factor > worst[sample].factor) worst[sample] = {sample, factor, tensor};
    }
  }
  std::vector<Stretch> ranked;
  for (const auto& [sample, stretch] : worst) {
    if (stretch.tensor != kNone) ranked.push_back(stretch);
  }
  std::ranges::stable_sort(ranked, std::greater(), &Stretch::factor);
  return ranked;
}

}  // namespace litelens
