#include "ui/values/distribution.h"

#include <cmath>

#include "core/dataset/dataset.h"
#include "ui/plots/brief_text.h"
#include "ui/tables/profile_rows.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

using MarkerKind = HistogramMarker::Kind;

Figure number_figure(const char* label, double value) {
  return {QObject::tr(label), std::isnan(value) ? QObject::tr("none") : brief_number(value, 5)};
}

Figure share_figure(const char* label, std::uint64_t part, std::uint64_t whole) {
  return {QObject::tr(label),
          share_text(whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole))};
}

void add_non_finite(std::vector<Figure>& figures, std::uint64_t nans, std::uint64_t infinities) {
  if (nans > 0) figures.push_back({"NaN", count_text(nans), true});
  if (infinities > 0) figures.push_back({QObject::tr("Infinite"), count_text(infinities), true});
}

// In the order in which labels get room. `row` is null for a constant.
std::vector<HistogramMarker> distribution_markers(const Tensor& tensor, Reading reading,
                                                  const HistogramSeries& series, Interval range,
                                                  const TensorProfile* row) {
  std::vector<HistogramMarker> markers;
  if (!(range.low <= range.high)) return markers;
  std::optional<ValueRange> limits;
  if (reading == Reading::Stored && tensor.is_quantized() && is_integer(tensor.type)) {
    limits = {integer_range(tensor.type).min, integer_range(tensor.type).max};
  } else if (tensor.quantization->scales.size() == 1) {
    limits = representable_range(tensor);
  }
  if (limits) {
    const QString type = qtext(type_name(tensor.type));
    markers.push_back({MarkerKind::Quantization, type + " min", limits->min});
    markers.push_back({MarkerKind::Quantization, type + " max", limits->max});
  }
  markers.push_back({MarkerKind::Extreme, range.low == range.high ? "all" : "min", range.low});
  if (range.low == range.high) return markers;
  markers.push_back({MarkerKind::Extreme, "max", range.high});
  for (const double percent : {99.0, 1.0, 50.0}) {
    const double value = row != nullptr
                             ? row_percentile(*row, percent)
                             : histogram_percentile(series.counts, series.min, series.max, percent);
    markers.push_back({MarkerKind::Percentile, 'p' + brief_number(percent),
                       std::clamp(value, range.low, range.high)});
  }
  return markers;
}

// Fewer integer steps than bins would show as a comb, so each step gets one bar instead.
HistogramSeries one_bar_per_step(const TensorProfile& profile, double scale) {
  const double steps = std::round((profile.max - profile.min) / scale) + 1;
  const auto bins = static_cast<double>(profile.counts.size());
  if (!(steps > 1 && steps <= bins)) return {{}, profile.min, profile.max, profile.counts.values()};
  HistogramSeries series{{}, profile.min - scale / 2, profile.max + scale / 2};
  series.counts.resize(static_cast<std::size_t>(steps));
  const auto counts = profile.counts.values();
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    const double step = (static_cast<double>(bin) + 0.5) / bins * (steps - 1);
    series.counts[std::lround(step)] += counts[bin];
  }
  return series;
}

}  // namespace

Distribution constant_distribution(const Tensor& tensor, const ValueStatistics& statistics,
                                   Reading reading) {
  Distribution result;
  result.series = {
      {}, statistics.histogram_range.min, statistics.histogram_range.max, statistics.histogram};
  result.markers = distribution_markers(tensor, reading, result.series,
                                        {statistics.min, statistics.max}, nullptr);
  result.figures = {{QObject::tr("Values"), count_text(statistics.count)},
                    number_figure("Min", statistics.min),
                    number_figure("Max", statistics.max),
                    number_figure("Mean", statistics.mean),
                    number_figure("Deviation", statistics.deviation),
                    share_figure("Zeros", statistics.zeros, statistics.count)};
  if (statistics.at_limits) {
    result.figures.push_back(share_figure("At limits", *statistics.at_limits, statistics.count));
  }
  add_non_finite(result.figures, statistics.nans, statistics.infinities);
  return result;
}

Distribution activation_distribution(const Tensor& tensor, const TensorProfile& profile,
                                     const Dataset* dataset) {
  const TensorStatistics* statistics = profile.statistics ? &*profile.statistics : nullptr;
  const bool stepped =
      statistics != nullptr && statistics->steps && tensor.quantization->scales.size() == 1;
  Distribution result;
  result.series = stepped ? one_bar_per_step(profile, tensor.quantization->scales.front())
                          : HistogramSeries{{}, profile.min, profile.max, profile.counts.values()};
  result.figures = {{QObject::tr("Values"), count_text(profile.total)}};
  std::vector<Figure>& figures = result.figures;
  if (profile.total > 0) {
    result.markers = distribution_markers(tensor, Reading::Real, result.series,
                                          {profile.min, profile.max}, &profile);
    figures.insert(figures.end(),
                   {number_figure("Min", profile.min), number_figure("Max", profile.max)});
  }
  if (statistics == nullptr) return result;
  if (profile.total > 0) {
    figures.insert(figures.end(), {number_figure("Mean", statistics->mean),
                                   number_figure("Deviation", statistics->deviation),
                                   share_figure("Zeros", statistics->zeros, profile.total)});
  }
  if (const auto& steps = statistics->steps) {
    figures.push_back(share_figure("Clipped low", steps->at_lowest, profile.total));
    figures.push_back(share_figure("Clipped high", steps->at_highest, profile.total));
    figures.push_back(
        {QObject::tr("Steps used"),
         QObject::tr("%1 of %2").arg(count_text(steps->used), count_text(steps->available))});
  }
  add_non_finite(figures, statistics->nans, statistics->infinities);
  if (dataset != nullptr && profile.total > 0 && !dataset->inputs().empty()) {
    for (const auto& [label, sample] : {std::pair{"Min in", statistics->min_sample},
                                        std::pair{"Max in", statistics->max_sample}}) {
      if (sample >= dataset->size()) continue;
      figures.push_back({QObject::tr(label), qtext(dataset->sample_name(sample)), false, true});
    }
  }
  return result;
}

}  // namespace litelens::ui
