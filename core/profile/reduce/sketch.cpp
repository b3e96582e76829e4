#include "core/profile/reduce/sketch.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace litelens {
namespace {

// `fine` counts `values` in all.
template <typename Count>
void add_coarsened(std::span<const Count> fine, std::uint64_t values, std::int64_t fine_first,
                   int doublings, Counts& coarse, std::int64_t coarse_first) {
  const int shift = std::min(doublings, 63);
  coarse.add(values, [&](auto& counts) {
    if (shift == 0 && !fine.empty()) {
      auto* const to = &counts[fine_first - coarse_first];
      for (std::size_t bin = 0; bin < fine.size(); ++bin) to[bin] += fine[bin];
      return;
    }
    for (std::int64_t bin = 0; bin < std::ssize(fine); ++bin) {
      counts[((fine_first + bin) >> shift) - coarse_first] += fine[bin];
    }
  });
}

void spread_between(double from, double to, double count, const EqualBins& bins,
                    std::vector<double>& shares) {
  const std::size_t last = bins.bin_at(to);
  for (std::size_t bin = bins.bin_at(from); bin < last; ++bin) {
    const auto edge = static_cast<double>(bin + 1);
    const double part = count * (edge - from) / (to - from);
    shares[bin] += part;
    count -= part;
    from = edge;
  }
  shares[last] += count;
}

// Rounds the running sum, so that no count is lost.
std::vector<std::uint64_t> whole_counts(const std::vector<double>& shares, std::uint64_t total) {
  std::vector<std::uint64_t> counts(shares.size());
  const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
  if (sum <= 0) return counts;
  const double gain = static_cast<double>(total) / sum;
  double running = 0;
  std::uint64_t given = 0;
  for (std::size_t bin = 0; bin < shares.size(); ++bin) {
    running += shares[bin];
    const auto due =
        std::clamp(static_cast<std::uint64_t>(std::llround(running * gain)), given, total);
    counts[bin] = due - given;
    given = due;
  }
  counts.back() += total - given;
  return counts;
}

}  // namespace

// At this width every float of the range lies on an edge, so narrower bins would tell no more.
int Sketch::finest_exponent() const {
  const float largest = std::max(std::abs(min_), std::abs(max_));
  constexpr int kSmallestFloat = -149;
  return largest > 0 ? std::max(std::ilogb(largest) - 24, kSmallestFloat) : kSmallestFloat;
}

void Sketch::widen(float low, float high) {
  if (low >= min_ && high <= max_) return;
  min_ = std::min(min_, low);
  max_ = std::max(max_, high);
  int exponent = finest_exponent();
  if (min_ < max_) {
    const double width = (static_cast<double>(max_) - min_) / static_cast<double>(resolution_);
    exponent = std::max(exponent, std::ilogb(width) + 1);
  }
  const double scale = std::ldexp(1.0, -exponent);
  const std::int64_t first = aligned_bin(min_, scale);
  Counts counts(aligned_bin(max_, scale) - first + 1);
  add_coarsened<std::uint64_t>(counts_.values(), counts_.total(), first_, exponent - exponent_,
                               counts, first);
  exponent_ = exponent;
  first_ = first;
  counts_ = std::move(counts);
}

// The bins are of the present width. Other threads may widen them meanwhile.
std::optional<FloatScan> Sketch::tally_within(std::span<const float> values, std::int64_t first,
                                              std::size_t bins, Tally& tally,
                                              std::unique_lock<std::mutex>& lock) {
  if (values.size() < 2 * bins || values.size() > Tally::kMostValues) return std::nullopt;
  const int exponent = exponent_;
  lock.unlock();
  const auto found = tally.count_aligned(values, exponent, first, bins);
  lock.lock();
  if (!found) return std::nullopt;
  widen(found->scan.min, found->scan.max);
  const double scale = std::ldexp(1.0, -exponent);
  const std::int64_t low = aligned_bin(found->scan.min, scale);
  const std::int64_t high = aligned_bin(found->scan.max, scale);
  add_coarsened(found->counts.subspan(low - first, high - low + 1), values.size(), low,
                exponent_ - exponent, counts_, first_);
  zeros_ += found->scan.zeros;
  return found->scan;
}

void Sketch::add(std::span<const float> values, const Summary& summary, Tally& tally) {
  if (values.empty()) return;
  std::unique_lock lock(mutex_);
  widen(summary.min, summary.max);
  if (tally_within(values, first_, counts_.size(), tally, lock)) return;
  const double scale = std::ldexp(1.0, -exponent_);
  counts_.add(values.size(), [&](auto& counts) {
    for (const float value : values) ++counts[aligned_bin(value, scale) - first_];
  });
  zeros_ += std::ranges::count(values, 0.0F);
}

std::optional<Summary> Sketch::try_add(std::span<const float> values, Tally& tally) {
  std::unique_lock lock(mutex_);
  if (counts_.empty()) return std::nullopt;
  const std::int64_t margin = std::ssize(counts_) / 4;
  const std::int64_t below = min_ == 0 ? 0 : margin;  // A ReLU's range grows only upwards.
  const auto scan =
      tally_within(values, first_ - below, counts_.size() + below + margin, tally, lock);
  if (!scan) return std::nullopt;
  return Summary{.count = values.size(), .min = scan->min, .max = scan->max};
}

std::vector<std::uint64_t> Sketch::estimate(const EqualBins& bins, std::uint64_t total) const {
  const std::scoped_lock lock(mutex_);
  std::vector<double> shares(bins.count());
  shares[bins.bin_of(0)] = static_cast<double>(zeros_);
  const double width = std::ldexp(1.0, exponent_);
  const bool on_edges = !counts_.empty() && exponent_ == finest_exponent();
  const auto counts = counts_.values();
  for (std::int64_t bin = first_; bin < first_ + std::ssize(counts); ++bin) {
    const std::uint64_t count = counts[bin - first_] - (bin == 0 ? zeros_ : 0);
    if (count == 0) continue;
    double from = static_cast<double>(bin) * width;
    double to = from + width;
    if (on_edges) from = to = bin < 0 ? to : from;
    spread_between(bins.position(from), bins.position(to), static_cast<double>(count), bins,
                   shares);
  }
  return whole_counts(shares, total);
}

}  // namespace litelens
