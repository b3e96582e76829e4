#include "core/quantize/calibration.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/base/text.h"
#include "core/profile/profile_csv.h"
#include "core/profile/profiler.h"

namespace litelens {
namespace {

constexpr std::size_t kMostHeldBack = 200;
constexpr std::size_t kKeptExtremes = 9;
constexpr int kCalibrationBins = 1024;

std::span<const float> floats_of(const Array& value) {
  return value.type() == Type::Float32 && value.has_value() ? value.values<float>()
                                                            : std::span<const float>();
}

bool holds_nan(const Array& value) {
  return std::ranges::any_of(floats_of(value), [](float real) { return std::isnan(real); });
}

struct FirstNanFinder : Observer {
  void on_tensor(int tensor, Array& value) override {
    if (first == kNone && holds_nan(value)) first = tensor;
  }
  int first = kNone;
};

Extremes extremes_of(const Array& value) {
  const std::span<const float> values = floats_of(value);
  const std::size_t channels = value.rank() == 0 ? 1 : value.dim(-1);
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  Extremes found{std::vector(channels, kInfinity), std::vector(channels, -kInfinity)};
  float* const min = found.channel_min.data();
  float* const max = found.channel_max.data();
  for (std::size_t at = 0; at < values.size(); at += channels) {
    for (std::size_t channel = 0; channel < channels; ++channel) {
      const float real = values[at + channel];
      min[channel] = real < min[channel] ? real : min[channel];
      max[channel] = real > max[channel] ? real : max[channel];
    }
  }
  found.lowest = {std::ranges::min(found.channel_min)};
  found.highest = {std::ranges::max(found.channel_max)};
  found.most_values = values.size();
  return found;
}

float lowest_peak_of(const Array& value) {
  const std::size_t row = value.rank() == 0 ? 1 : value.dim(-1);
  float lowest = std::numeric_limits<float>::infinity();
  for (std::span<const float> left = floats_of(value); !left.empty(); left = left.subspan(row)) {
    lowest = std::min(lowest, std::ranges::max(left.first(row)));
  }
  return lowest;
}

template <typename Order>
void keep_extreme(std::vector<float>& kept, float value, Order order) {
  kept.insert(std::ranges::upper_bound(kept, value, order), value);
  if (kept.size() > kKeptExtremes) kept.pop_back();
}

void merge_extremes(Extremes& all, const Extremes& sample) {
  if (all.most_values == 0) {
    all = sample;
    return;
  }
  if (all.channel_min.size() != sample.channel_min.size()) {
    all.channel_min.clear();
    all.channel_max.clear();
  }
  for (std::size_t channel = 0; channel < all.channel_min.size(); ++channel) {
    all.channel_min[channel] = std::min(all.channel_min[channel], sample.channel_min[channel]);
    all.channel_max[channel] = std::max(all.channel_max[channel], sample.channel_max[channel]);
  }
  keep_extreme(all.lowest, sample.lowest[0], std::less());
  keep_extreme(all.highest, sample.highest[0], std::greater());
  all.lowest_peak = std::min(all.lowest_peak, sample.lowest_peak);
  all.most_values = std::max(all.most_values, sample.most_values);
}

class ExtremesObserver : public SampleObserver {
 public:
  ExtremesObserver(const Subgraph& graph, const Dataset& dataset, std::vector<Extremes>& all)
      : graph_(graph), dataset_(dataset), all_(all) {}

  void on_tensor(int tensor, Array& value) override {
    require_finite_input(graph_, tensor, value);
    if (all_.empty() || floats_of(value).empty()) return;
    Extremes& found = found_.emplace_back(tensor, extremes_of(value)).second;
    const auto is_softmax = [&](int op) { return graph_.operators[op].code == Op::SOFTMAX; };
    if (std::ranges::any_of(graph_.tensors[tensor].consumers, is_softmax)) {
      found.lowest_peak = lowest_peak_of(value);
    }
  }

  Commit finish(SampleRun& run) override {
    require_no_nan_output(graph_, run, dataset_);
    return [&all = all_, found = std::exchange(found_, {})] {
      for (const auto& [tensor, extremes] : found) merge_extremes(all[tensor], extremes);
    };
  }

 private:
  const Subgraph& graph_;
  const Dataset& dataset_;
  std::vector<Extremes>& all_;
  std::vector<std::pair<int, Extremes>> found_;
};

struct ExtremesRun : RunObserver {
  ExtremesRun(const Subgraph& observed, const Dataset& samples)
      : graph(observed), dataset(samples) {}

  std::unique_ptr<SampleObserver> observe(int /*pass*/) override {
    return std::make_unique<ExtremesObserver>(graph, dataset, extremes);
  }

  const Subgraph& graph;
  const Dataset& dataset;
  std::vector<Extremes> extremes;  // None are kept if it is left empty.
};

}  // namespace

RunListener SampleSet::run_listener(std::string_view stage) const {
  return {listener.stop, [&listener = listener, stage](const RunProgress& progress) {
            if (listener.on_progress) listener.on_progress(stage, progress.done, progress.total);
          }};
}

SampleSplit split_samples(std::size_t count, bool in_order) {
  const std::size_t held = count < 2 ? 0 : std::clamp<std::size_t>(count / 5, 1, kMostHeldBack);
  SampleSplit split;
  for (std::size_t sample = 0; sample < count; ++sample) {
    const bool is_held =
        in_order ? sample >= count - held : (sample + 1) * held / count > sample * held / count;
    (is_held ? split.held_back : split.calibration).push_back(sample);
  }
  return split;
}

Calibration calibrate(const ModelPtr& model, const SampleSet& set, bool with_extremes) {
  const Subgraph& graph = model->subgraphs[set.options.subgraph];
  ExtremesRun extremes(graph, set.dataset);
  if (with_extremes) extremes.extremes.resize(graph.tensors.size());
  const RunListener listener = set.run_listener("Calibrating");
  Profile profile = run_profile(model, set.dataset,
                                {.subgraph = set.options.subgraph,
                                 .bins = with_extremes ? kCalibrationBins : kDefaultBins,
                                 .threads = set.options.threads,
                                 .single_pass = true,
                                 .keep_state = set.options.keep_state,
                                 .samples = set.samples},
                                {listener.stop, listener.on_progress, {}, &extremes});
  return {std::move(profile), std::move(extremes.extremes)};
}

Calibration calibration_from_profile(const Model& source, const QuantizeOptions& options) {
  Profile profile = import_profile(options.profile, source, options.subgraph);
  if (!profile.misfits.empty()) {
    fail("{} does not fit {}: {}. Profile this very model, or give a dataset.",
         printable(options.profile.string()), printable(source.source.label()), profile.misfits[0]);
  }
  return {std::move(profile)};
}

void require_finite_input(const Subgraph& graph, int tensor, const Array& value) {
  if (graph.tensors[tensor].producer != kNone) return;
  require(std::ranges::all_of(floats_of(value), [](float real) { return std::isfinite(real); }),
          "it holds NaN or infinity, which no scale can hold. Mend or remove the sample");
}

void require_no_nan_output(const Subgraph& graph, SampleRun& run, const Dataset& dataset) {
  if (std::ranges::none_of(run.outputs(), holds_nan)) return;
  FirstNanFinder finder;
  run.run(0, &finder);
  const int writer = finder.first == kNone ? kNone : graph.tensors[finder.first].producer;
  fail(
      "the sample {} makes the model's output NaN{}. Prepare the samples as the model expects, or "
      "remove this one.",
      printable(dataset.sample_name(run.sample())),
      writer == kNone ? ""
                      : fmt::format(", first at the {} that gives tensor {} '{}'",
                                    printable(graph.operators[writer].name), finder.first,
                                    printable(graph.tensors[finder.first].name)));
}

}  // namespace litelens
