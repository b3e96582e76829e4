#include "core/profile/profiler.h"

#include <bit>
#include <chrono>
#include <cmath>

#include "core/base/limits.h"
#include "core/base/os/os.h"
#include "core/base/text.h"
#include "core/model/affine.h"
#include "core/model/operator_table.h"
#include "core/profile/reduce/recorder.h"
#include "core/run/runner.h"
#include "core/runtime/loading/obstacles.h"

namespace litelens {
namespace {

// Finer counts than the CSV's are kept while those of all tensors fit into this.
constexpr std::uint64_t kFineCountBytes = std::uint64_t{64} << 20;

RecordingPlan plan_recording(const ProfileOptions& options, std::size_t tensors, bool live) {
  require(options.bins >= 1 && options.bins <= limits::kHistogramBins,
          "the number of bins must be from 1 to {}, not {}", with_commas(limits::kHistogramBins),
          options.bins);
  const auto bins = static_cast<std::size_t>(options.bins);
  const std::size_t affordable = kFineCountBytes / sizeof(std::uint64_t) / tensors;
  const std::size_t fine = std::min<std::size_t>(2048, affordable);
  RecordingPlan plan{.bins = bins,
                     .sketch_resolution = std::clamp<std::size_t>(affordable, 16, 512),
                     .single_pass = options.single_pass,
                     .statistics = options.statistics,
                     .magnitudes = options.statistics && fine == 2048,
                     .live = live};
  if (options.statistics) plan.subdivision = std::max<std::size_t>(std::bit_floor(fine / bins), 1);
  if (options.single_pass) {
    plan.sketch_resolution = std::max(fine, 8 * bins <= affordable ? 8 * bins : 2 * bins);
  }
  const std::uint64_t bytes = tensors * (3 * bins + plan.sketch_resolution) * sizeof(std::uint64_t);
  require(bytes <= os::available_memory(),
          "{} bins for each of {} need {} of memory; use fewer bins", with_commas(bins),
          counted(tensors, "tensor"), human_bytes(bytes));
  return plan;
}

// The input whose very values a tensor holds, only arranged differently; kNone if there is none.
int rearranged_from(const Subgraph& graph, const Tensor& tensor) {
  if (tensor.producer == kNone) return kNone;
  const Operator& op = graph.operators[tensor.producer];
  if (op.input(0) == kNone || !(has_trait(op, Trait::Reshapes) || has_trait(op, Trait::Permutes))) {
    return kNone;
  }
  const Tensor& source = graph.tensors[op.input(0)];
  const bool alike =
      source.type == tensor.type && !source.is_variable &&
      (is_float(tensor.type) || (has_one_scale(source) && has_one_scale(tensor) &&
                                 affine_of(source.quantization) == affine_of(tensor.quantization)));
  return alike ? op.input(0) : kNone;
}

// What the first pass over one sample hands to its commit.
struct SampleFindings {
  std::vector<Summary> summaries;
  std::vector<double> operator_seconds;
  int first_not_finite = kNone;
};

class ProfileRun : public RunObserver {
 public:
  ProfileRun(const ModelPtr& model, const Dataset& dataset, const ProfileOptions& options,
             const ProfileListener& listener)
      : graph_(model->subgraphs.at(options.subgraph)),
        dataset_(dataset),
        subgraph_(options.subgraph),
        listener_(listener),
        slot_of_(graph_.tensors.size(), kNone),
        operator_seconds_(graph_.operators.size()) {
    require_runnable(*model, options.subgraph);
    const std::vector<int> tensors = profiled_tensors(graph_);
    require(!tensors.empty(), "{} has no float or quantized activation to profile",
            model->source.label());
    plan_ = plan_recording(options, tensors.size(), listener.on_snapshot != nullptr);
    std::vector<int> recorded_in(graph_.tensors.size());
    for (const int index : tensors) {
      const Tensor& tensor = graph_.tensors[index];
      if (const int source = rearranged_from(graph_, tensor);
          std::ranges::binary_search(tensors, source) && source < index) {
        repeats_.push_back({index, source});
        ++rows_of_slot_[recorded_in[index] = recorded_in[source]];
        continue;
      }
      const bool in_steps =
          type_bits(tensor.type) <= 8 && tensor.quantization->kind == Quantization::Kind::PerTensor;
      rows_of_slot_.push_back(1);
      recorded_in[index] = slot_of_[index] = static_cast<int>(recorders_.size());
      recorders_.push_back(in_steps ? make_step_recorder(index, tensor, plan_)
                                    : make_float_recorder(index, tensor, plan_));
    }
  }

  int passes() const override {
    return std::ranges::any_of(recorders_, &Recorder::needs_second_pass) ? 2 : 1;
  }

  std::unique_ptr<SampleObserver> observe(int pass) override {
    return std::make_unique<Worker>(*this, pass);
  }

  void publish() override {
    if (listener_.on_snapshot)
      listener_.on_snapshot(std::make_shared<const Profile>(profile(false)));
  }

  Profile finish() { return profile(true); }

 private:
  // A tensor that needs no recorder, since an earlier one holds the same values.
  struct Repeat {
    int tensor;
    int source;
  };

  class Worker : public SampleObserver {
   public:
    Worker(ProfileRun& run, int pass) : run_(run), pass_(pass) {}

    void begin(std::size_t sample) override {
      sample_ = sample;
      if (pass_ != 1) return;
      findings_ = std::make_shared<SampleFindings>();
      findings_->summaries.resize(run_.recorders_.size());
      findings_->operator_seconds.resize(run_.graph_.operators.size());
    }

    Commit finish(SampleRun& /*run*/) override {
      if (!findings_) return nullptr;
      return [&run = run_, findings = std::move(findings_), sample = sample_] {
        run.commit(*findings, sample);
      };
    }

   private:
    void on_tensor(int tensor, Array& value) override {
      const int slot = run_.slot_of_[tensor];
      if (slot == kNone || !value.has_value()) return;
      const Type declared = run_.graph_.tensors[tensor].type;
      require(value.type() == declared, "tensor {} is declared {} but came out as {}", tensor,
              type_name(declared), type_name(value.type()));
      if (!findings_) return run_.recorders_[slot]->second_pass(value, scratch_);
      Summary summary = run_.recorders_[slot]->first_pass(value, sample_, scratch_);
      summary.min_sample = summary.max_sample = sample_;
      summary.min_samples = summary.max_samples = 1;
      findings_->summaries[slot].merge(summary);
      if (!summary.all_finite() && findings_->first_not_finite == kNone) {
        findings_->first_not_finite = tensor;
      }
    }

    void on_operator(int op, std::chrono::nanoseconds elapsed) override {
      if (findings_)
        findings_->operator_seconds[op] = std::chrono::duration<double>(elapsed).count();
    }

    ProfileRun& run_;
    int pass_;
    RecordingScratch scratch_;
    std::size_t sample_ = 0;
    std::shared_ptr<SampleFindings> findings_;  // Null in the second pass.
  };

  void commit(const SampleFindings& findings, std::size_t sample) {
    ++samples_;
    for (std::size_t slot = 0; slot < recorders_.size(); ++slot) {
      recorders_[slot]->commit(findings.summaries[slot]);
      nans_ += findings.summaries[slot].nans * rows_of_slot_[slot];
      infinities_ += findings.summaries[slot].infinities * rows_of_slot_[slot];
    }
    // The fastest run: a worker's first also packs the weights, and any may be pre-empted.
    if (samples_ == 1) operator_seconds_ = findings.operator_seconds;
    std::ranges::transform(operator_seconds_, findings.operator_seconds, operator_seconds_.begin(),
                           std::ranges::min);
    if (const int tensor = findings.first_not_finite;
        tensor != kNone && first_not_finite_.empty()) {
      first_not_finite_ =
          fmt::format("sample {}, tensor {} '{}'", printable(dataset_.sample_name(sample)), tensor,
                      printable(graph_.tensors[tensor].name));
    }
  }

  std::vector<TensorProfile> rows(bool finished) {
    std::vector<TensorProfile> rows;
    rows.reserve(recorders_.size() + repeats_.size());
    auto repeat = repeats_.begin();
    for (int tensor = 0; tensor < std::ssize(slot_of_); ++tensor) {
      if (const int slot = slot_of_[tensor]; slot != kNone) {
        rows.push_back(recorders_[slot]->row(finished));
        if (finished) recorders_[slot].reset();  // So that the counts are not held twice.
      } else if (repeat != repeats_.end() && repeat->tensor == tensor) {
        rows.push_back(
            *std::ranges::lower_bound(rows, repeat++->source, {}, &TensorProfile::tensor));
        rows.back().tensor = tensor;
      }
    }
    return rows;
  }

  Profile profile(bool finished) {
    Profile result{.subgraph = subgraph_, .samples = samples_};
    result.tensors = rows(finished);
    const auto is_empty = [](const TensorProfile& row) { return row.total == 0; };
    std::ranges::copy_if(result.tensors, std::back_inserter(result.without_values), is_empty);
    std::erase_if(result.tensors, is_empty);
    result.operator_seconds = operator_seconds_;
    if (finished) result.warnings = dataset_.warnings();
    if (!first_not_finite_.empty()) {
      result.warnings.push_back(fmt::format(
          "{} NaN and {} infinite values were left out of ranges and bins; the first came in {}",
          with_commas(nans_), with_commas(infinities_), first_not_finite_));
    }
    if (finished && !result.without_values.empty()) {
      result.warnings.push_back(fmt::format(
          "no row for {} that never held a finite value, such as tensor {}",
          counted(result.without_values.size(), "tensor"), result.without_values[0].tensor));
    }
    return result;
  }

  const Subgraph& graph_;
  const Dataset& dataset_;
  int subgraph_;
  const ProfileListener& listener_;
  RecordingPlan plan_;
  std::vector<int> slot_of_;
  std::vector<int> rows_of_slot_;
  std::vector<Repeat> repeats_;  // Ascending.
  std::vector<std::unique_ptr<Recorder>> recorders_;

  // Written by commits.
  std::size_t samples_ = 0;
  std::vector<double> operator_seconds_;
  std::uint64_t nans_ = 0;
  std::uint64_t infinities_ = 0;
  std::string first_not_finite_;
};

}  // namespace

std::vector<int> profiled_tensors(const Subgraph& graph) {
  std::vector<int> tensors;
  for (int index = 0; index < std::ssize(graph.tensors); ++index) {
    const Tensor& tensor = graph.tensors[index];
    const bool scaled = representable_range(tensor).has_value();
    if (tensor.is_activation &&
        (tensor.type == Type::Float32 || tensor.type == Type::Float16 || scaled)) {
      tensors.push_back(index);
    }
  }
  return tensors;
}

Profile run_profile(const CompiledModel& model, const Dataset& dataset,
                    const ProfileOptions& options, const ProfileListener& listener) {
  ProfileRun profile(model.model(), dataset, options, listener);
  const FedGraph graph(model, options.subgraph, dataset, listener.stop);
  std::vector<RunObserver*> observers{&profile};
  if (listener.also != nullptr) observers.push_back(listener.also);
  const auto skipped = run_dataset({&graph, 1}, dataset, observers,
                                   {options.threads, options.keep_state, options.samples},
                                   {listener.stop, listener.on_progress});
  Profile result = profile.finish();
  if (skipped) result.warnings.push_back(*skipped);
  if (auto refused = obstacle_warning(*model.model(), options.subgraph, {listener.stop})) {
    result.warnings.push_back(std::move(*refused));
  }
  return result;
}

}  // namespace litelens
