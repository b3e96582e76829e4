#include "core/compare/twin_runner.h"

#include <algorithm>

#include "core/formats/metadata/channel_gains.h"
#include "core/model/affine.h"
#include "core/run/real_values.h"

namespace litelens {
namespace {

void count_clipped(std::span<const float> reference, const Array& value, ActivationSums& sums) {
  if (!has_one_scale(value.type(), value.quantization())) return;
  // A step of slack, or every probability of 1 would count against a range that ends at 255/256.
  const ValueRange held = affine_of(value.quantization()).range(value.type(), 1);
  sums.clipped_low = std::ranges::count_if(reference, [=](float real) { return real < held.min; });
  sums.clipped_high = std::ranges::count_if(reference, [=](float real) { return real > held.max; });
}

}  // namespace

TwinRunner::TwinRunner(const TwinPlan& plan, Measurement& total)
    : plan_(plan), total_(total), kept_(plan.rows_of_reference.size()) {}

void TwinRunner::begin(std::size_t /*sample*/) {
  for (Kept& kept : kept_) {
    kept.is_present = false;
    kept.rounding_noise = 0;
  }
  sums_.assign(plan_.rows.size(), {});
  watch_ = &TwinRunner::keep_reference;
}

SampleObserver::Commit TwinRunner::finish(SampleRun& run) {
  const auto run_with = [&](std::size_t graph, Watch watch) {
    watch_ = watch;
    run.run(graph, this);
  };
  run_with(kCandidateGraph, &TwinRunner::measure_accumulated);
  // The runs after this one are tampered with.
  auto pair = plan_.answers ? std::make_shared<const AnswerPair>(
                                  plan_.answers->read(run, kReferenceGraph, kCandidateGraph))
                            : nullptr;
  run_with(kCandidateGraph, &TwinRunner::measure_own);
  if (std::ranges::any_of(kept_, [](const Kept& kept) { return kept.rounding_noise > 0; })) {
    run_with(kReferenceGraph, &TwinRunner::measure_inherited);
  }
  return [&total = total_, sums = std::move(sums_), pair = std::move(pair)] {
    if (pair) total.answers.pairs.push_back(pair);
    for (std::size_t row = 0; row < sums.size(); ++row) total.rows[row].sums.add(sums[row]);
    ++total.samples;
  };
}

TwinRunner::Kept* TwinRunner::counterpart(int tensor, const Array& value) {
  const int row = plan_.row_of_candidate[tensor];
  if (row == kNone || !value.has_value()) return nullptr;
  Kept& kept = kept_[plan_.rows[row].reference.tensor];
  if (kept.is_present && std::ssize(kept.exact) == value.size()) return &kept;
  sums_[row].skipped_samples = 1;
  return nullptr;
}

void TwinRunner::read_candidate(int row, const Array& value) {
  read_real_values(value, values_);
  remove_gains(plan_.gains[row], values_);
}

std::span<const float> TwinRunner::as_candidate_holds(int row,
                                                      const std::vector<float>& reference) {
  if (plan_.gains[row].empty()) return reference;
  gained_ = reference;
  apply_gains(plan_.gains[row], gained_);
  return gained_;
}

void TwinRunner::keep_reference(int tensor, Array& value) {
  if (plan_.rows_of_reference[tensor].empty() || !value.has_value()) return;
  read_real_values(value, kept_[tensor].exact);
  plan_.clipping[plan_.rows_of_reference[tensor][0]].forgive(kept_[tensor].exact);
  kept_[tensor].is_present = true;
}

void TwinRunner::measure_accumulated(int tensor, Array& value) {
  const Kept* kept = counterpart(tensor, value);
  if (kept == nullptr) return;
  const int row = plan_.row_of_candidate[tensor];
  ActivationSums& sums = sums_[row];
  read_candidate(row, value);
  sums.accumulated.add(kept->exact, values_);
  count_clipped(as_candidate_holds(row, kept->exact), value, sums);
  if (plan_.rows[row].is_output) {
    sums.output.measure(plan_.rows[row].meaning, kept->exact, values_, value);
  }
  if (plan_.histograms) sums.histogram.add(kept->exact, values_);
}

void TwinRunner::measure_own(int tensor, Array& value) {
  Kept* kept = counterpart(tensor, value);
  if (kept == nullptr) return;
  const int row = plan_.row_of_candidate[tensor];
  ActivationSums& sums = sums_[row];
  read_candidate(row, value);
  sums.own.add(kept->exact, values_);
  if (!replace_real_values(as_candidate_holds(row, kept->exact), value)) return;
  read_candidate(row, value);
  sums.rounding.add(kept->exact, values_);
  if (sums.rounding.noise <= kept->rounding_noise) return;
  kept->rounding_noise = sums.rounding.noise;
  kept->rounded = values_;
}

void TwinRunner::measure_inherited(int tensor, Array& value) {
  const Kept& kept = kept_[tensor];
  if (!kept.is_present || !value.has_value() || std::ssize(kept.exact) != value.size()) return;
  read_real_values(value, values_);
  ErrorSums inherited;
  inherited.add(kept.exact, values_);
  for (const int row : plan_.rows_of_reference[tensor]) sums_[row].inherited = inherited;
  replace_real_values(kept.rounding_noise > 0 ? kept.rounded : kept.exact, value);
}

}  // namespace litelens
