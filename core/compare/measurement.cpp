#include "core/compare/measurement.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/health/health_check.h"
#include "core/analysis/health/place_text.h"
#include "core/base/text.h"
#include "core/compare/blame.h"
#include "core/compare/layer_graph.h"
#include "core/compare/twin_runner.h"
#include "core/formats/metadata/channel_gains.h"
#include "core/model/affine.h"
#include "core/run/real_values.h"

namespace litelens {
namespace {

// Below this, the samples themselves are mangled on their way into the candidate.
constexpr double kLeastInputSqnrDb = 20;

double share_or_nan(double part, double whole) { return whole > 0 ? part / whole : std::nan(""); }

std::size_t input_position(const Subgraph& graph, int tensor) {
  return std::ranges::find(graph.inputs, tensor) - graph.inputs.begin();
}

// In the order of kReferenceGraph and kCandidateGraph.
std::array<FedGraph, 2> feed_twins(const Comparison& comparison, const Dataset& dataset,
                                   const MeasureOptions& options) {
  std::vector<std::size_t> of_reference(comparison.reference_graph().inputs.size());
  std::vector<std::size_t> of_candidate(comparison.candidate_graph().inputs.size());
  for (const TensorPair& input : comparison.inputs) {
    const std::size_t a = input_position(comparison.reference_graph(), input.reference);
    const std::size_t b = input_position(comparison.candidate_graph(), input.candidate);
    of_reference[a] = of_candidate[b] = options.dataset_is_for_candidate ? b : a;
  }
  const GraphPairing& main = comparison.main();
  return {
      FedGraph(comparison.reference, main.reference_subgraph, dataset, of_reference, options.stop),
      FedGraph(comparison.candidate, main.candidate_subgraph, dataset, of_candidate, options.stop)};
}

void plan_twin_rows(const Comparison& comparison, TwinPlan& plan) {
  const GraphPairing& pairing = comparison.main();
  const Subgraph& a = comparison.reference_graph();
  const Subgraph& b = comparison.candidate_graph();
  plan.rows_of_reference.resize(a.tensors.size());
  plan.row_of_candidate.assign(b.tensors.size(), kNone);
  std::vector<bool> is_output(b.tensors.size());
  for (const int tensor : b.outputs) is_output[tensor] = true;
  const ChannelGains a_gains =
      read_channel_gains(*comparison.reference)[pairing.reference_subgraph];
  const ChannelGains b_gains =
      read_channel_gains(*comparison.candidate)[pairing.candidate_subgraph];
  for (const TensorPair& pair : pairing.activations) {
    const Tensor& before = a.tensors[pair.reference];
    const Tensor& after = b.tensors[pair.candidate];
    if (!holds_numbers(before.type) || !holds_numbers(after.type) || !before.is_activation)
      continue;
    if (!is_output[pair.candidate] && !holds_real_values(before) && !holds_real_values(after))
      continue;
    if (plan.row_of_candidate[pair.candidate] != kNone) continue;
    plan.row_of_candidate[pair.candidate] = static_cast<int>(plan.rows.size());
    plan.rows_of_reference[pair.reference].push_back(static_cast<int>(plan.rows.size()));
    plan.rows.push_back({{pairing.reference_subgraph, before.producer, pair.reference},
                         {pairing.candidate_subgraph, after.producer, pair.candidate},
                         is_output[pair.candidate],
                         has_one_scale(after) ? after.quantization->scales[0] : 0.0});
    // Only our own quantizer clips on purpose, and the gains are its mark.
    const bool may_clip = !b_gains.empty() && !b_gains.contains(pair.candidate);
    plan.clipping.push_back(may_clip ? HarmlessClipping(b, pair.candidate) : HarmlessClipping());
    plan.gains.push_back(
        gain_ratios(tensor_gains(b_gains, pair.candidate), tensor_gains(a_gains, pair.reference)));
  }
  const auto meanings = output_meanings(comparison.reference, pairing.reference_subgraph);
  for (std::size_t position = 0; position < meanings.size(); ++position) {
    for (const int row : plan.rows_of_reference[a.outputs[position]]) {
      plan.rows[row].meaning = meanings[position];
    }
  }
}

void add_measurement_warnings(const Comparison& comparison, Measurement& measurement) {
  const auto tell_first = [&](auto applies, auto sentence) {
    const auto row = std::ranges::find_if(measurement.rows, applies);
    if (row == measurement.rows.end()) return;
    measurement.warnings.push_back(
        sentence(*row, place_text(*comparison.candidate, row->candidate)));
  };
  tell_first(
      [](const ActivationError& row) {
        return row.candidate.op == kNone && row.sums.accumulated.sqnr_db() < kLeastInputSqnrDb;
      },
      [](const ActivationError& row, const std::string& place) {
        return fmt::format(
            "The samples do not suit the scale of the input, {}: {:.1f} dB are left, and {:.1f}% "
            "of "
            "the values are clipped. Prepare them as the calibration data was.",
            place, row.sums.accumulated.sqnr_db(), row.step > 0 ? 100 * row.clipped_share() : 0.0);
      });
  tell_first([](const ActivationError& row) { return row.sums.accumulated.non_finite > 0; },
             [](const ActivationError&, const std::string& place) {
               return fmt::format("Only one of the models gives NaN or infinity, first at {}.",
                                  place);
             });
  tell_first([](const ActivationError& row) { return row.sums.skipped_samples > 0; },
             [](const ActivationError& row, const std::string& place) {
               return fmt::format("Tensors of unequal size were left out, first {} in {}.", place,
                                  counted(row.sums.skipped_samples, "sample"));
             });
}

Measurement concluded(const Comparison& comparison, Measurement measurement) {
  rank_by_blame(comparison, measurement);
  add_measurement_warnings(comparison, measurement);
  return measurement;
}

class MeasurementRun : public RunObserver {
 public:
  MeasurementRun(const Comparison& comparison, const MeasureOptions& options)
      : comparison_(comparison), options_(options), plan_{.histograms = options.histograms} {
    plan_twin_rows(comparison, plan_);
    total_.rows = plan_.rows;
    if (!options.answers || comparison.reference_graph().outputs.empty()) return;
    total_.answers.labels = plan_.answers.emplace(comparison, *options.answers).labels();
    if (plan_.answers->is_possible()) return;
    plan_.answers.reset();
    total_.warnings.emplace_back("The answers are not compared, since an output has no partner.");
  }

  // Each paired activation of the reference, twice.
  std::uint64_t bytes_per_sample() const override {
    std::uint64_t bytes = 0;
    for (const ActivationError& row : plan_.rows) {
      const Shape& shape = comparison_.reference_graph().tensors[row.reference.tensor].shape;
      bytes += 2 * sizeof(float) * element_count(shape).value_or(0);
    }
    return bytes;
  }

  std::unique_ptr<SampleObserver> observe(int /*pass*/) override {
    return std::make_unique<TwinRunner>(plan_, total_);
  }

  void publish() override {
    if (!options_.on_snapshot) return;
    options_.on_snapshot(std::make_shared<const Measurement>(concluded(comparison_, total_)));
  }

  Measurement finish() { return concluded(comparison_, std::move(total_)); }

 private:
  const Comparison& comparison_;
  const MeasureOptions& options_;
  TwinPlan plan_;
  Measurement total_;
};

}  // namespace

void ActivationSums::add(const ActivationSums& other) {
  accumulated.add(other.accumulated);
  own.add(other.own);
  rounding.add(other.rounding);
  inherited.add(other.inherited);
  clipped_low += other.clipped_low;
  clipped_high += other.clipped_high;
  output.add(other.output);
  skipped_samples += other.skipped_samples;
  histogram.add(other.histogram);
}

double ActivationError::clipped_share() const {
  return share_or_nan(
      static_cast<double>(sums.clipped_low + sums.clipped_high),
      step > 0 ? static_cast<double>(sums.accumulated.count + sums.accumulated.non_finite) : 0);
}

double ActivationError::top1_agreement() const {
  return share_or_nan(static_cast<double>(sums.output.top1_agreeing),
                      static_cast<double>(sums.output.top1_cases));
}

bool calls_for_split(const Measurement& measurement) {
  return std::ranges::any_of(measurement.rows, [](const ActivationError& row) {
    return row.sums.output.calls_for_split();
  });
}

std::vector<std::string> comparison_warnings(const Comparison& comparison,
                                             const Measurement* measurement) {
  std::vector<std::string> warnings = comparison.warnings;
  if (measurement != nullptr)
    std::ranges::copy(measurement->warnings, std::back_inserter(warnings));
  return warnings;
}

void require_measurable(const Comparison& comparison) {
  require(comparison.unrelated.empty(), "Unrelated models can be compared only without a dataset.");
  require(comparison.input_difference.empty(),
          "{} One dataset cannot feed both; compare them without one.",
          comparison.input_difference);
  require_runnable(*comparison.reference, comparison.main().reference_subgraph);
  require_runnable(*comparison.candidate, comparison.main().candidate_subgraph);
}

Measurement measure_error(const Comparison& comparison, const Dataset& dataset,
                          const MeasureOptions& options) {
  require_measurable(comparison);
  require(dataset.inputs().size() == comparison.inputs.size(),
          "The dataset has {}, but the models have {}.", counted(dataset.inputs().size(), "input"),
          comparison.inputs.size());
  MeasurementRun measurement(comparison, options);
  RunObserver* const observer = &measurement;
  const auto skipped =
      run_dataset(feed_twins(comparison, dataset, options), dataset, {&observer, 1},
                  {options.threads}, {options.stop, options.on_progress});
  Measurement result = measurement.finish();
  if (skipped) result.warnings.push_back(*skipped);
  return result;
}

}  // namespace litelens
