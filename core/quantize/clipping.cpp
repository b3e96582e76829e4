#include "core/quantize/clipping.h"

#include <algorithm>
#include <cmath>

namespace litelens {
namespace {

constexpr int kClippingSteps = 48;
constexpr double kDeepestClip = 0.15;
constexpr int kWideningSteps = 24;
constexpr double kWidest = 3;

// One bit of sixteen is cheap, against data that is unlike the samples.
constexpr double kInt16Headroom = 2;

// Where one end of the range may lie, as a magnitude, and the mean squared error of clipping there.
struct RangeEnd {
  double at = 0;
  double error = 0;
};

// The samples' extremes are taken to thin out exponentially, at the rate of the farthest of them.
double unseen_error(const std::vector<float>& extremes, double sign, double at, double limit) {
  if (extremes.size() < 2) return 0;
  const auto magnitude = [&](double value) { return std::min(sign * value, limit); };
  double tail = 0;
  for (const double extreme : extremes) tail += magnitude(extreme) - magnitude(extremes.back());
  tail /= static_cast<double>(extremes.size() - 1);
  if (!(tail > 0) || at >= limit) return 0;
  const double beyond = at - magnitude(extremes[0]);
  return beyond >= 0 ? 2 * tail * tail * std::exp(-beyond / tail)
                     : (tail - beyond) * (tail - beyond) + tail * tail;
}

// `sign` is 1 for the upper end and -1 for the lower.
std::vector<RangeEnd> range_ends(const RangeNeed& need, const Calibration& calibration, Type type,
                                 double sign) {
  const auto end_of = [&](ValueRange range) { return sign > 0 ? range.max : -range.min; };
  const double limit = std::max(end_of(need.matters), 0.0);
  const double seen = std::min(end_of(need.seen), limit);
  if (seen <= 0) return {{}};
  const double least = type == Type::Int16 ? kInt16Headroom * seen : end_of(need.kept);
  std::vector<RangeEnd> ends;
  ends.reserve(kClippingSteps + kWideningSteps + 1);
  for (int step = -kClippingSteps; step <= kWideningSteps; ++step) {
    const double share = step < 0 ? std::pow(kDeepestClip, -1.0 * step / kClippingSteps)
                                  : std::pow(kWidest, 1.0 * step / kWideningSteps);
    ends.push_back({std::min(std::max(seen * share, least), limit)});
  }
  for (const int tensor : need.tensors) {
    const TensorProfile& row = *calibration.profile.find(tensor);
    const auto total = static_cast<double>(row.total);
    const std::vector<std::uint64_t> counts = row.counts.values();
    const double width = (row.max - row.min) / static_cast<double>(counts.size());
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
      if (counts[bin] == 0) continue;
      const double value =
          std::min(sign * (row.min + (static_cast<double>(bin) + 0.5) * width), limit);
      for (auto end = ends.begin(); end != ends.end() && end->at < value; ++end) {
        end->error +=
            static_cast<double>(counts[bin]) / total * (value - end->at) * (value - end->at);
      }
    }
    if (calibration.extremes.empty()) continue;
    const Extremes& extremes = calibration.extremes[tensor];
    for (RangeEnd& end : ends) {
      // As many new samples again bring one that passes them all.
      end.error +=
          unseen_error(sign > 0 ? extremes.highest : extremes.lowest, sign, end.at, limit) / total;
    }
  }
  return ends;
}

double lowest_logit_that_matters(const Operator& softmax, const Calibration& calibration,
                                 Type type) {
  if (calibration.extremes.empty()) return kAllValues.min;
  const Extremes& logits = calibration.extremes[softmax.inputs[0]];
  if (logits.channel_min.empty()) return kAllValues.min;
  // Samples to come may peak lower.
  const double lowest_peak = logits.lowest_peak - (logits.highest[0] - logits.lowest_peak) / 8;
  const double floor = lowest_peak - softmax_depth(softmax, logits.channel_min.size(), type);
  // A class that falls below all that were seen has lost anyway.
  return std::max<double>(floor, std::min<double>(logits.lowest[0], lowest_peak));
}

}  // namespace

ValueRange inputs_that_matter(const Operator& op, const Calibration& calibration, Type type) {
  if (op.code != Op::SOFTMAX) return unsaturated_inputs(op, type);
  return {lowest_logit_that_matters(op, calibration, type), kAllValues.max};
}

ValueRange least_error_range(const RangeNeed& need, const Calibration& calibration, Type type) {
  // Zeros fall on a step.
  double rounded_share = 0;
  for (const int tensor : need.tensors) {
    const TensorProfile& row = *calibration.profile.find(tensor);
    if (row.total == 0) return need.seen;  // An imported profile can be empty.
    const double zeros = row.statistics ? static_cast<double>(row.statistics->zeros) : 0;
    rounded_share += 1 - zeros / static_cast<double>(row.total);
  }
  const IntegerRange limits = integer_range(type);
  const std::vector<RangeEnd> highs = range_ends(need, calibration, type, 1);
  ValueRange best = need.seen;
  double least = std::numeric_limits<double>::infinity();
  for (const RangeEnd& low : range_ends(need, calibration, type, -1)) {
    for (const RangeEnd& high : highs) {
      const double span = type == Type::Int16 ? 2 * std::max(low.at, high.at) : low.at + high.at;
      const double step = span / (limits.max - limits.min);
      const double error = rounded_share * step * step / 12 + low.error + high.error;
      if (error >= least) continue;
      least = error;
      best = {-low.at, high.at};
    }
  }
  return best;
}

}  // namespace litelens
