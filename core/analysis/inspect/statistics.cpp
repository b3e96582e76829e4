#include "core/analysis/inspect/statistics.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/analysis/inspect/moments.h"
#include "core/base/checked.h"
#include "core/base/limits.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

constexpr std::int64_t kStatisticsBlock = 2048;
constexpr std::int64_t kStatisticsStep = 512 * kStatisticsBlock;
constexpr std::int64_t kMostChannelRanges = 1 << 24;
constexpr double kNoStatistic = std::numeric_limits<double>::quiet_NaN();

class ChannelRanges {
 public:
  ChannelRanges(const Shape& shape, int axis)
      : ranges_(shape[axis], ValueRange{HUGE_VAL, -HUGE_VAL}),
        run_(*element_count(Shape(shape.begin() + axis + 1, shape.end()))) {}

  void add(std::int64_t start, std::span<const double> values) {
    std::size_t channel = start / run_ % std::ssize(ranges_);
    std::int64_t left_in_run = run_ - start % run_;
    while (!values.empty()) {
      const auto run = values.first(std::min<std::int64_t>(left_in_run, std::ssize(values)));
      ValueRange range = ranges_[channel];
      if (run.size() >= 64) {
        const ValueMoments moments = ValueMoments::of(run);
        range = {std::min(range.min, moments.min), std::max(range.max, moments.max)};
      } else {
        for (const double value : run) {
          if (std::isfinite(value))
            range = {std::min(range.min, value), std::max(range.max, value)};
        }
      }
      ranges_[channel] = range;
      values = values.subspan(run.size());
      left_in_run = run_;
      if (++channel == ranges_.size()) channel = 0;
    }
  }

  void add_repeats(std::int64_t start, std::int64_t times, double value) {
    const std::int64_t first = start / run_;
    const std::int64_t last = std::min((start + times - 1) / run_, first + std::ssize(ranges_) - 1);
    for (std::int64_t run = first; run <= last; ++run) add(run * run_, {&value, 1});
  }

  std::vector<ValueRange> take() {
    for (ValueRange& range : ranges_) {
      if (range.min > range.max) range = {kNoStatistic, kNoStatistic};
    }
    return std::move(ranges_);
  }

 private:
  std::vector<ValueRange> ranges_;
  std::int64_t run_;
};

class IntegerLimitCounts {
 public:
  explicit IntegerLimitCounts(Type type) : range_(integer_range(type)) {}

  void add(std::span<const double> stored, std::int64_t times) {
    const auto [min, max] = range_;
    std::int64_t lowest = 0;
    std::int64_t mirrored = 0;
    std::int64_t highest = 0;
    for (const double value : stored) {
      lowest += value == min ? 1 : 0;
      mirrored += value == -max ? 1 : 0;
      highest += value == max ? 1 : 0;
    }
    lowest_ += lowest * times;
    mirrored_ += mirrored * times;
    highest_ += highest * times;
  }

  std::int64_t total(bool symmetric) const {
    return highest_ + (symmetric && lowest_ == 0 ? mirrored_ : lowest_);
  }

 private:
  IntegerRange range_;
  std::int64_t lowest_ = 0;
  std::int64_t mirrored_ = 0;
  std::int64_t highest_ = 0;
};

class ValueScan {
 public:
  ValueScan(const TensorValues& values, const StatisticsRequest& request, const Progress& progress)
      : values_(values), request_(request), progress_(progress) {}

  // Calls visit(start, block, times) over the whole tensor. The visitor may overwrite the block.
  // It counts once, but for the one value that stands for all the repeats of an abridged constant.
  template <typename Visit>
  void pass(const Visit& visit) {
    std::array<double, kStatisticsBlock> buffer;
    const std::int64_t size = values_.size_before_repeats();
    for (std::int64_t step = 0; step < size; step += kStatisticsStep) {
      const std::int64_t end = std::min(size, step + kStatisticsStep);
      for (std::int64_t start = step; start < end; start += kStatisticsBlock) {
        const auto block = std::span(buffer).first(std::min(kStatisticsBlock, end - start));
        values_.read(start, block, request_.reading);
        visit(start, block, 1);
      }
      if (request_.model != nullptr) request_.model->release(values_.backing(step, end - step));
      progress_.step(done_ += end - step, request_.bins > 0 ? 2 * size : size);
    }
    if (size == values_.size()) return;
    buffer[0] = values_.at(size, request_.reading);
    visit(size, std::span(buffer).first(1), values_.size() - size);
  }

 private:
  const TensorValues& values_;
  const StatisticsRequest& request_;
  const Progress& progress_;
  std::uint64_t done_ = 0;
};

// Scales vary along whole axes, so a walk down each axis from the first value meets any other.
bool has_one_scale(const TensorValues& values) {
  const double first = values.affine_at(0).scale;
  const Shape& shape = values.shape();
  std::int64_t stride = 1;
  for (std::size_t axis = shape.size(); axis-- > 0; stride *= shape[axis]) {
    for (std::int64_t i = 1; i < std::min<std::int64_t>(shape[axis], 1 << 16); ++i) {
      if (values.affine_at(i * stride).scale != first) return false;
    }
  }
  return true;
}

// The distance between neighbouring values, where the whole tensor shares one; otherwise 0.
double common_step(const TensorValues& values, Reading reading) {
  if (!is_integer(values.type()) && values.type() != Type::Bool) return 0;
  if (reading == Reading::Stored || !values.is_quantized()) return 1;
  return has_one_scale(values) ? std::fabs(values.affine_at(0).scale) : 0;
}

// Bins that held unequal numbers of integer steps would draw a comb.
void lay_out_bins(ValueStatistics& statistics, int most_bins, double step) {
  statistics.histogram_range = {statistics.min, statistics.max};
  std::int64_t bins = most_bins;
  const double reach = std::max(std::fabs(statistics.min), std::fabs(statistics.max));
  if (step > 0 && std::isfinite(step) && reach / step < 1e6) {
    const auto steps = std::llround((statistics.max - statistics.min) / step) + 1;
    const auto steps_per_bin = ceil_div<std::int64_t>(steps, most_bins);
    bins = ceil_div<std::int64_t>(steps, steps_per_bin);
    const double low = statistics.min - step / 2;
    statistics.histogram_range = {low, low + step * static_cast<double>(bins * steps_per_bin)};
  }
  statistics.histogram.assign(bins, 0);
}

void count_into_bins(ValueStatistics& statistics, ValueScan& scan) {
  std::vector<std::uint64_t>& counts = statistics.histogram;
  const auto [low, high] = statistics.histogram_range;
  // Halved, so that even the widest float64 range has a finite width.
  const double origin = low / 2;
  const double per_unit = static_cast<double>(counts.size()) / (high / 2 - origin);
  if (!std::isfinite(per_unit)) {
    counts[0] = statistics.count - statistics.nans - statistics.infinities;
    return;
  }
  // Neighbours often share a bin; counting them in separate tables avoids waiting on one counter.
  constexpr std::size_t kTables = 4;
  std::vector<std::uint64_t> tables(kTables * counts.size());
  const auto last = static_cast<double>(counts.size() - 1);
  scan.pass([&](std::int64_t /*start*/, std::span<const double> block, std::int64_t times) {
    for (std::size_t i = 0; i < block.size(); ++i) {
      const double position = (block[i] * 0.5 - origin) * per_unit;
      if (!(position >= 0 && position < HUGE_VAL)) continue;
      tables[static_cast<int>(std::min(position, last)) * kTables + i % kTables] += times;
    }
  });
  for (std::size_t i = 0; i < tables.size(); ++i) counts[i / kTables] += tables[i];
}

}  // namespace

ValueStatistics value_statistics(const TensorValues& values, const StatisticsRequest& request,
                                 const Progress& progress) {
  require(request.bins >= 0 && request.bins <= limits::kHistogramBins,
          "A histogram can have up to {} bins, not {}.", limits::kHistogramBins, request.bins);
  const Shape& shape = values.shape();
  const int axis = request.channel_axis;
  std::optional<ChannelRanges> channels;
  if (axis >= 0 && axis < std::ssize(shape) && values.size() > 0 &&
      shape[axis] <= kMostChannelRanges) {
    channels.emplace(shape, axis);
  }
  std::optional<IntegerLimitCounts> at_limits;
  if (is_integer(values.type())) at_limits.emplace(values.type());

  ValueScan scan(values, request, progress);
  ValueMoments moments;
  scan.pass([&](std::int64_t start, std::span<double> block, std::int64_t times) {
    moments.merge(ValueMoments::of(block).repeated(times));
    if (channels && times == 1) channels->add(start, block);
    if (channels && times > 1) channels->add_repeats(start, times, block[0]);
    if (!at_limits) return;
    if (request.reading == Reading::Real && values.is_quantized()) {
      values.read(start, block, Reading::Stored);
    }
    at_limits->add(block, times);
  });

  const bool any = moments.finite > 0;
  ValueStatistics statistics{.count = values.size(),
                             .nans = moments.nans,
                             .infinities = moments.infinities,
                             .zeros = moments.zeros,
                             .min = any ? moments.min : kNoStatistic,
                             .max = any ? moments.max : kNoStatistic,
                             .mean = any ? moments.mean() : kNoStatistic,
                             .deviation = any ? moments.deviation() : kNoStatistic};
  if (at_limits) {
    statistics.at_limits =
        at_limits->total(values.is_quantized() && values.affine_at(0).zero_point == 0);
  }
  if (channels) {
    statistics.channel_axis = axis;
    statistics.channels = channels->take();
  }
  if (any && request.bins > 0) {
    lay_out_bins(statistics, request.bins, common_step(values, request.reading));
    count_into_bins(statistics, scan);
  }
  return statistics;
}

int channel_axis_of(const Subgraph& graph, int index) {
  const Tensor& tensor = graph.tensors[index];
  const int last = static_cast<int>(tensor.shape.size()) - 1;
  if (tensor.quantization->kind == Quantization::Kind::PerAxis) return tensor.quantization->axis;
  if (last < 1) return kNone;
  if (tensor.is_activation) return last;
  const int reader = reader_of_constant(graph, index);
  if (reader == kNone) return 0;
  const OperatorFacts facts = facts_of(graph.operators[reader]);
  if (facts.traits.contains(Trait::Broadcasts)) return last;
  const std::int64_t axis = facts.channel_axis.value_or(0);
  return static_cast<int>(std::clamp<std::int64_t>(axis < 0 ? last + 1 + axis : axis, 0, last));
}

}  // namespace litelens
