#include "core/compare/measurement.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/health/health_check.h"
#include "core/analysis/health/place_text.h"
#include "core/base/text.h"
#include "core/compare/blame.h"
#include "core/compare/layer_graph.h"
#include "core/compare/real_values.h"
#include "core/compare/twin_runner.h"
#include "core/model/affine.h"
#include "core/profile/worker_pool.h"

namespace litelens {
namespace {

// Below this, the samples themselves are mangled on their way into the candidate.
constexpr double kLeastInputSqnrDb = 20;

double share_or_nan(double part, double whole) { return whole > 0 ? part / whole : std::nan(""); }

std::size_t input_position(const Subgraph& graph, int tensor) {
  return std::ranges::find(graph.inputs, tensor) - graph.inputs.begin();
}

void plan_twin_inputs(const Comparison& comparison, bool dataset_is_for_candidate, TwinPlan& plan) {
  for (TwinPlan::Side* side : {&plan.reference, &plan.candidate}) {
    side->dataset_input.resize(side->inputs.size());
  }
  for (const TensorPair& input : comparison.inputs) {
    const std::size_t a = input_position(comparison.reference_graph(), input.reference);
    const std::size_t b = input_position(comparison.candidate_graph(), input.candidate);
    plan.reference.dataset_input[a] = plan.candidate.dataset_input[b] =
        dataset_is_for_candidate ? b : a;
  }
}

void plan_twin_rows(const Comparison& comparison, TwinPlan& plan) {
  const GraphPairing& pairing = comparison.main();
  const Subgraph& a = comparison.reference_graph();
  const Subgraph& b = comparison.candidate_graph();
  plan.rows_of_reference.resize(a.tensors.size());
  plan.row_of_candidate.assign(b.tensors.size(), kNone);
  std::vector<bool> is_output(b.tensors.size());
  for (const int tensor : b.outputs) is_output[tensor] = true;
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
                         has_one_scale(after) ? after.quantization.scales[0] : 0.0});
  }
}

TwinPlan plan_twins(const Comparison& comparison, const MeasureOptions& options) {
  const auto side = [&](const ModelPtr& model, int subgraph) {
    return TwinPlan::Side{model, compile(model, subgraph, options.stop),
                          input_specs(*model, subgraph)};
  };
  TwinPlan plan{side(comparison.reference, comparison.main().reference_subgraph),
                side(comparison.candidate, comparison.main().candidate_subgraph)};
  plan.histograms = options.histograms;
  plan_twin_inputs(comparison, options.dataset_is_for_candidate, plan);
  plan_twin_rows(comparison, plan);
  return plan;
}

// Two executors, and each paired activation of the reference twice.
std::uint64_t twin_runner_bytes(const Comparison& comparison, const TwinPlan& plan) {
  std::uint64_t bytes =
      executor_bytes(*plan.reference.program) + executor_bytes(*plan.candidate.program);
  for (const ActivationError& row : plan.rows) {
    const Shape& shape = comparison.reference_graph().tensors[row.reference.tensor].shape;
    bytes += 2 * sizeof(float) * element_count(shape).value_or(0);
  }
  return bytes;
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

}  // namespace

void ActivationSums::add(const ActivationSums& other) {
  accumulated.add(other.accumulated);
  own.add(other.own);
  rounding.add(other.rounding);
  inherited.add(other.inherited);
  clipped_low += other.clipped_low;
  clipped_high += other.clipped_high;
  top1_cases += other.top1_cases;
  top1_agreeing += other.top1_agreeing;
  skipped_samples += other.skipped_samples;
  histogram.add(other.histogram);
}

double ActivationError::clipped_share() const {
  return share_or_nan(
      static_cast<double>(sums.clipped_low + sums.clipped_high),
      step > 0 ? static_cast<double>(sums.accumulated.count + sums.accumulated.non_finite) : 0);
}

double ActivationError::top1_agreement() const {
  return share_or_nan(static_cast<double>(sums.top1_agreeing),
                      static_cast<double>(sums.top1_cases));
}

std::vector<std::string> comparison_warnings(const Comparison& comparison,
                                             const Measurement* measurement) {
  std::vector<std::string> warnings = comparison.warnings;
  if (measurement != nullptr)
    std::ranges::copy(measurement->warnings, std::back_inserter(warnings));
  return warnings;
}

void require_measurable(const Comparison& comparison) {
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
  const TwinPlan plan = plan_twins(comparison, options);
  Measurement total{.rows = plan.rows};

  PoolJob job{dataset.size(),
              choose_threads(options.threads, dataset.size(), twin_runner_bytes(comparison, plan)),
              options.stop};
  std::vector<std::unique_ptr<TwinRunner>> runners(job.threads);
  job.work = [&](int thread, std::size_t sample, const std::stop_token& stop) -> PoolJob::Commit {
    if (!runners[thread]) runners[thread] = std::make_unique<TwinRunner>(plan, dataset);
    return [&total, sums = runners[thread]->run(sample, stop)] {
      for (std::size_t row = 0; row < sums.size(); ++row) total.rows[row].sums.add(sums[row]);
      ++total.samples;
    };
  };
  std::size_t published = 0;
  job.interval = std::chrono::milliseconds(100 + plan.rows.size() / 20);
  job.tick = [&](std::size_t done) {
    comparison.reference->require_unchanged();
    comparison.candidate->require_unchanged();
    if (options.on_progress) options.on_progress(done, dataset.size());
    if (!options.on_snapshot || std::exchange(published, done) == done) return;
    options.on_snapshot(std::make_shared<const Measurement>(concluded(comparison, total)));
  };
  run_pool(job);
  comparison.reference->require_unchanged();
  comparison.candidate->require_unchanged();
  return concluded(comparison, std::move(total));
}

}  // namespace litelens
