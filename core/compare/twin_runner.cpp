#include "core/compare/twin_runner.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/compare/real_values.h"
#include "core/model/affine.h"
#include "core/profile/sample_run.h"

namespace litelens {
namespace {

class CallbackObserver : public Observer {
 public:
  explicit CallbackObserver(std::function<void(int, Array&)> callback)
      : callback_(std::move(callback)) {}
  void on_tensor(int tensor, Array& value) override { callback_(tensor, value); }

 private:
  std::function<void(int, Array&)> callback_;
};

void feed_twin_input(Executor& executor, std::size_t position, const Sample& sample,
                     const InputSpec& from, const InputSpec& to) {
  const bool same_values = from.type == to.type && from.affine() == to.affine();
  if (same_values && from.shape.size() == to.shape.size())
    return set_input(executor, position, sample);
  Sample converted = same_values ? sample : convert_sample(sample, from, to);
  // The two may differ in axes of size 1.
  if (converted.shape.size() != to.shape.size() &&
      element_count(converted.shape) == element_count(to.stored_shape)) {
    converted.shape = to.stored_shape;
  }
  set_input(executor, position, converted);
}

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

TwinRunner::TwinRunner(const TwinPlan& plan, const Dataset& dataset)
    : plan_(plan),
      dataset_(dataset),
      reference_(plan.reference.program),
      candidate_(plan.candidate.program),
      inputs_(dataset.inputs().size()),
      kept_(plan.rows_of_reference.size()) {}

std::vector<ActivationSums> TwinRunner::run(std::size_t sample, const std::stop_token& stop) {
  for (std::size_t input = 0; input < inputs_.size(); ++input) {
    dataset_.read(sample, input, inputs_[input]);
  }
  for (Kept& kept : kept_) {
    kept.is_present = false;
    kept.rounding_noise = 0;
  }
  sums_.assign(plan_.rows.size(), {});
  run_side(plan_.reference, reference_, &TwinRunner::keep_reference, sample, stop);
  run_side(plan_.candidate, candidate_, &TwinRunner::measure_accumulated, sample, stop);
  run_side(plan_.candidate, candidate_, &TwinRunner::measure_own, sample, stop);
  if (std::ranges::any_of(kept_, [](const Kept& kept) { return kept.rounding_noise > 0; })) {
    run_side(plan_.reference, reference_, &TwinRunner::measure_inherited, sample, stop);
  }
  return std::move(sums_);
}

void TwinRunner::run_side(const TwinPlan::Side& side, Executor& executor, Watch watch,
                          std::size_t sample, const std::stop_token& stop) {
  CallbackObserver observer([&](int tensor, Array& value) { (this->*watch)(tensor, value); });
  try {
    executor.reset_state();
    for (std::size_t position = 0; position < side.inputs.size(); ++position) {
      const std::size_t input = side.dataset_input[position];
      feed_twin_input(executor, position, inputs_[input], dataset_.inputs()[input],
                      side.inputs[position]);
    }
    executor.run(&observer, stop, sample);
  } catch (const Error& error) {
    fail("{} failed on {}: {}", printable(side.model->source.label()),
         printable(dataset_.sample_name(sample)), error.what());
  }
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
