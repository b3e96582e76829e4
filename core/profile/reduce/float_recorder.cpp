#include <bit>
#include <bitset>
#include <cmath>
#include <mutex>
#include <numeric>

#include "core/base/error.h"
#include "core/dataset/sample.h"
#include "core/model/affine.h"
#include "core/model/tensor_values.h"
#include "core/profile/reduce/magnitudes.h"
#include "core/profile/reduce/recorder.h"
#include "core/profile/reduce/sketch.h"

namespace litelens {
namespace {

std::span<const float> finite_only(std::span<const float> values, std::vector<float>& kept) {
  kept.clear();
  std::ranges::copy_if(values, std::back_inserter(kept),
                       [](float value) { return std::isfinite(value); });
  return kept;
}

// Steps by the golden ratio, which falls in with no row length or number of channels.
std::span<const float> some_of(std::span<const float> values, std::size_t sample,
                               std::size_t wanted, std::vector<float>& picked) {
  if (values.size() <= wanted) return values;
  constexpr std::uint32_t kGolden = 0x9e3779b9;
  const std::uint64_t size = std::min<std::uint64_t>(values.size(), UINT32_MAX);
  auto phase = static_cast<std::uint32_t>(sample * wanted * kGolden);
  picked.resize(wanted);
  for (float& value : picked) value = values[(phase += kGolden) * size >> 32];
  return picked;
}

std::vector<std::uint64_t> merged_bins(const std::vector<std::uint64_t>& fine, std::size_t bins) {
  std::vector<std::uint64_t> counts(bins);
  const int shift = std::countr_zero(fine.size() / bins);
  for (std::size_t bin = 0; bin < fine.size(); ++bin) counts[bin >> shift] += fine[bin];
  return counts;
}

// Exact zeros are a point of their own, or the median of a ReLU would come out above zero.
void set_percentiles(std::vector<std::uint64_t> counts, std::size_t zero_bin, TensorProfile& row) {
  TensorStatistics& statistics = *row.statistics;
  const std::uint64_t zeros = std::min(statistics.zeros, counts[zero_bin]);
  counts[zero_bin] -= zeros;
  const auto others = static_cast<double>(row.total - zeros);
  const auto among_others = [&](double rank) {
    return histogram_percentile(counts, row.min, row.max, rank / others * 100);
  };
  for (std::size_t index = 0; index < kPercentiles.size(); ++index) {
    const double rank = static_cast<double>(row.total) * kPercentiles[index] / 100;
    const double past_zeros = rank - static_cast<double>(zeros);
    double value = rank <= others ? among_others(rank) : 0;
    if (zeros > 0 && value >= 0)
      value = past_zeros > 0 ? std::max(among_others(past_zeros), 0.0) : 0;
    statistics.percentiles[index] = value;
  }
}

class FloatRecorder : public Recorder {
 public:
  FloatRecorder(int index, const Tensor& tensor, const RecordingPlan& plan)
      : Recorder(index, has_one_scale(tensor) ? tensor.quantization->scales[0] : 1, plan),
        declared_(tensor),
        sketch_(plan.sketch_resolution) {
    if (plan.statistics && has_one_scale(tensor) && type_bits(tensor.type) == 16) {
      seen_ = std::make_unique<std::bitset<kSteps16>>();
    }
  }

  Summary first_pass(const Array& value, std::size_t sample, RecordingScratch& scratch) override {
    auto values = as_floats(value, scratch.converted);
    if (plan_.single_pass && !plan_.statistics) {
      if (const auto summary = sketch_.try_add(values, scratch.tally)) return *summary;
    }
    const Summary summary = plan_.statistics ? summarize(values) : summarize_range(values);
    if (plan_.magnitudes && !plan_.single_pass) add_to_probe(values, sample, scratch);
    if (plan_.single_pass) {
      if (!summary.all_finite()) values = finite_only(values, scratch.picked);
      sketch_.add(values, summary, scratch.tally);
      if (plan_.magnitudes) magnitudes_.add(values);
    } else if (plan_.live) {
      std::vector<float> finite;
      const std::size_t wanted = std::max<std::size_t>(8192 / (sample + 1), 256);
      values = some_of(summary.all_finite() ? values : finite_only(values, finite), sample, wanted,
                       scratch.picked);
      sketch_.add(values, summarize_range(values), scratch.tally);
    }
    if (seen_) note_steps(value.bytes());
    return summary;
  }

  bool needs_second_pass() const override { return !plan_.single_pass; }

  void second_pass(const Array& value, RecordingScratch& scratch) override {
    if (summary_.count == 0) return;
    auto values = as_floats(value, scratch.converted);
    if (!summary_.all_finite()) values = finite_only(values, scratch.picked);
    const EqualBins bins = bins_of_range(plan_.bins * plan_.subdivision);
    std::unique_lock lock(mutex_);
    if (exact_.empty()) {
      crowded_ = plan_.magnitudes && probe_is_crowded(bins);
      exact_ = Counts(bins.count());
    }
    if (crowded_) {
      lock.unlock();
      magnitudes_.add(values);
      lock.lock();
    }
    if (summary_.min == summary_.max) {
      exact_.add(values.size(), [&](auto& exact) { exact[0] += values.size(); });
    } else if (values.size() < bins.count()) {
      exact_.add(values.size(), [&](auto& exact) {
        for (const float one : values) ++exact[bins.bin_of(one)];
      });
    } else {
      for (std::size_t at = 0; at < values.size(); at += Tally::kMostValues) {
        lock.unlock();
        const auto part = values.subspan(at, std::min(Tally::kMostValues, values.size() - at));
        const auto counts = scratch.tally.count_equal(part, bins);
        lock.lock();
        exact_.add(part.size(), [&](auto& exact) {
          for (std::size_t bin = 0; bin < counts.size(); ++bin) exact[bin] += counts[bin];
        });
      }
    }
  }

 private:
  static constexpr std::size_t kSteps16 = 1 << 16;

  std::span<const float> as_floats(const Array& value, std::vector<float>& converted) const {
    if (value.type() == Type::Float32) return value.values<float>();
    converted.resize(value.size());
    const bool in_steps = has_one_scale(declared_);
    const double zero = in_steps ? affine_of(declared_.quantization).zero_point : 0;
    if (in_steps && value.type() == Type::Int16) {
      std::ranges::transform(
          value.values<std::int16_t>(), converted.begin(),
          [zero](std::int16_t stored) { return static_cast<float>(stored - zero); });
      return converted;
    }
    const TensorValues values(widened_type(value.type()), value.shape(), value.bytes(),
                              is_integer(value.type()) ? &*declared_.quantization : nullptr);
    std::array<double, 512> block{};
    for (std::size_t at = 0; at < converted.size(); at += block.size()) {
      const auto part = std::span(block).first(std::min(block.size(), converted.size() - at));
      values.read(static_cast<std::int64_t>(at), part, in_steps ? Reading::Stored : Reading::Real);
      std::ranges::transform(part, converted.data() + at,
                             [zero](double read) { return static_cast<float>(read - zero); });
    }
    return converted;
  }

  // A few values of samples 0, 1, 2, 4, 8 and so on.
  void add_to_probe(std::span<const float> values, std::size_t sample, RecordingScratch& scratch) {
    if (std::popcount(sample) > 1) return;
    const auto some = some_of(values, sample, 64, scratch.picked);
    const std::scoped_lock lock(mutex_);
    probe_.insert(probe_.end(), some.begin(), some.end());
  }

  // Whether a quarter of the values share four bins, as when outliers stretch the range. Only such
  // tensors pay for a second histogram. Spikes at zero and at the ends do not need it.
  bool probe_is_crowded(const EqualBins& bins) {
    if (bins.low() == bins.high()) return false;
    std::vector<float> probe = std::move(probe_);
    std::erase_if(probe, [&](float value) {
      return !std::isfinite(value) || value == 0 || value == bins.low() || value == bins.high();
    });
    std::ranges::sort(probe);
    const std::size_t quarter = probe.size() / 4;
    for (std::size_t at = 0; at + quarter < probe.size(); ++at) {
      if (bins.position(probe[at + quarter]) - bins.position(probe[at]) < 4) return true;
    }
    return probe.empty();
  }

  // Each percentile comes from the histogram whose bin is the narrower there.
  void refine_percentiles(double bin_width, TensorProfile& row) const {
    for (std::size_t index = 0; index < kPercentiles.size(); ++index) {
      const auto found = magnitudes_.find(
          static_cast<double>(row.total) * kPercentiles[index] / 100, summary_.zeros);
      double& value = row.statistics->percentiles[index];
      if ((found.high - found.low) * unit_ < bin_width) value = found.value * unit_;
      value =
          std::clamp(std::clamp(value, found.low * unit_, found.high * unit_), row.min, row.max);
    }
  }

  void note_steps(Bytes stored) {
    const IntegerRange range = integer_range(declared_.type);
    const auto lowest = static_cast<std::uint16_t>(static_cast<int>(range.min));
    const auto highest = static_cast<std::uint16_t>(range.max);
    const std::scoped_lock lock(mutex_);
    for (std::size_t at = 0; at < stored.size(); at += 2) {
      const auto step = load<std::uint16_t>(stored, at);
      (*seen_)[step] = true;
      at_lowest_ += step == lowest ? 1 : 0;
      at_highest_ += step == highest ? 1 : 0;
    }
  }

  // The exact counts so far, and the sketch's estimate for the values still to come.
  std::vector<std::uint64_t> counts_now(bool finished) const {
    const std::size_t bins = plan_.bins * (finished ? plan_.subdivision : 1);
    std::unique_lock lock(mutex_);
    auto counts =
        exact_.empty() ? std::vector<std::uint64_t>(bins) : merged_bins(exact_.values(), bins);
    lock.unlock();
    const std::uint64_t counted = std::reduce(counts.begin(), counts.end());
    require(
        !finished || plan_.single_pass || counted == summary_.count,
        "tensor {} held {} values in the first pass and {} in the second, so the model does not "
        "repeat itself; profile it in a single pass",
        tensor_, summary_.count, counted);
    if (counted >= summary_.count) return counts;
    const auto rest = sketch_.estimate(bins_of_range(bins), summary_.count - counted);
    std::ranges::transform(counts, rest, counts.begin(), std::plus());
    return counts;
  }

  void describe(TensorProfile& row, bool finished) const override {
    const auto counts = counts_now(finished);
    row.counts = Counts(merged_bins(counts, plan_.bins));
    if (!row.statistics) return;
    set_percentiles(counts, bins_of_range(counts.size()).bin_of(0), row);
    const std::scoped_lock lock(mutex_);
    if (finished && (plan_.single_pass ? plan_.magnitudes : crowded_)) {
      refine_percentiles((row.max - row.min) / static_cast<double>(counts.size()), row);
    }
    if (seen_) row.statistics->steps = {at_lowest_, at_highest_, seen_->count(), kSteps16};
  }

  const Tensor& declared_;
  Sketch sketch_;
  Magnitudes magnitudes_;
  mutable std::mutex mutex_;
  Counts exact_;
  std::vector<float> probe_;
  bool crowded_ = false;
  std::unique_ptr<std::bitset<kSteps16>> seen_;
  std::uint64_t at_lowest_ = 0;
  std::uint64_t at_highest_ = 0;
};

}  // namespace

std::unique_ptr<Recorder> make_float_recorder(int index, const Tensor& tensor,
                                              const RecordingPlan& plan) {
  return std::make_unique<FloatRecorder>(index, tensor, plan);
}

}  // namespace litelens
