#include "core/compare/twin_runner.h"

#include <algorithm>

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

void count_top1(std::span<const float> reference, std::span<const float> values, const Array& value,
                ActivationSums& sums) {
  if (!is_float(value.type()) && value.quantization().scales.empty()) {
    sums.top1_cases = values.size();
    for (std::size_t i = 0; i < values.size(); ++i) sums.top1_agreeing += reference[i] == values[i];
    return;
  }
  const std::size_t classes = value.rank() == 0 ? 1 : value.dim(-1);
  if (classes < 2) return;
  const auto top = [&](std::span<const float> all, std::size_t start) {
    const auto scores = all.subspan(start, classes);
    return std::ranges::max_element(scores) - scores.begin();
  };
  for (std::size_t start = 0; start < values.size(); start += classes) {
    ++sums.top1_cases;
    sums.top1_agreeing += top(reference, start) == top(values, start);
  }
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

void TwinRunner::keep_reference(int tensor, Array& value) {
  if (plan_.rows_of_reference[tensor].empty() || !value.has_value()) return;
  read_real_values(value, kept_[tensor].exact);
  kept_[tensor].is_present = true;
}

void TwinRunner::measure_accumulated(int tensor, Array& value) {
  const Kept* kept = counterpart(tensor, value);
  if (kept == nullptr) return;
  const int row = plan_.row_of_candidate[tensor];
  ActivationSums& sums = sums_[row];
  read_real_values(value, values_);
  sums.accumulated.add(kept->exact, values_);
  count_clipped(kept->exact, value, sums);
  if (plan_.rows[row].is_output) count_top1(kept->exact, values_, value, sums);
  if (plan_.histograms) sums.histogram.add(kept->exact, values_);
}

void TwinRunner::measure_own(int tensor, Array& value) {
  Kept* kept = counterpart(tensor, value);
  if (kept == nullptr) return;
  ActivationSums& sums = sums_[plan_.row_of_candidate[tensor]];
  read_real_values(value, values_);
  sums.own.add(kept->exact, values_);
  if (!replace_real_values(kept->exact, value)) return;
  read_real_values(value, values_);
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
