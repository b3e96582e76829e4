#include "core/profile/profiler.h"

#include <bit>
#include <chrono>
#include <cmath>

#include "core/base/limits.h"
#include "core/base/os/os.h"
#include "core/base/text.h"
#include "core/model/affine.h"
#include "core/profile/reduce/recorder.h"
#include "core/profile/sample_run.h"
#include "core/profile/worker_pool.h"

namespace litelens {
namespace {

using ProfileClock = std::chrono::steady_clock;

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

// What the first pass over one sample hands to its commit.
struct SampleFindings {
  std::vector<Summary> summaries;
  std::vector<double> operator_seconds;
  int first_not_finite = kNone;
};

class ProfileRun {
 public:
  ProfileRun(const ModelPtr& model, const Dataset& dataset, const ProfileOptions& options,
             const ProfileListener& listener)
      : model_(*model),
        graph_(model->subgraphs.at(options.subgraph)),
        dataset_(dataset),
        options_(options),
        listener_(listener),
        slot_of_(graph_.tensors.size(), kNone),
        operator_seconds_(graph_.operators.size()) {
    require_runnable(*model, options.subgraph);
    const std::vector<int> tensors = profiled_tensors(graph_);
    require(!tensors.empty(), "{} has no float or quantized activation to profile",
            model->source.label());
    plan_ = plan_recording(options, tensors.size(), listener.on_snapshot != nullptr);
    for (const int index : tensors) {
      const Tensor& tensor = graph_.tensors[index];
      const bool in_steps =
          type_bits(tensor.type) <= 8 && tensor.quantization.kind == Quantization::Kind::PerTensor;
      slot_of_[index] = static_cast<int>(recorders_.size());
      recorders_.push_back(in_steps ? make_step_recorder(index, tensor, plan_)
                                    : make_float_recorder(index, tensor, plan_));
    }
    program_ = compile(model, options.subgraph, listener.stop);
    progress_.passes = std::ranges::any_of(recorders_, &Recorder::needs_second_pass) ? 2 : 1;
    progress_.total = dataset.size() * progress_.passes;
    progress_.threads = choose_threads(options.keep_state ? 1 : options.threads, dataset.size(),
                                       executor_bytes(*program_));
    workers_.resize(progress_.threads);
  }

  Profile run() {
    for (int pass = 1; pass <= progress_.passes; ++pass) {
      progress_.pass = pass;
      run_pool({.samples = dataset_.size(),
                .threads = progress_.threads,
                .stop = listener_.stop,
                .work =
                    [&](int thread, std::size_t sample, const std::stop_token& stop) {
                      if (!workers_[thread]) workers_[thread] = std::make_unique<Worker>(*this);
                      return workers_[thread]->run(sample, pass, stop);
                    },
                .tick = [&](std::size_t done) { report(done); }});
    }
    workers_.clear();
    return profile(true);
  }

 private:
  class Worker : Observer {
   public:
    explicit Worker(ProfileRun& run) : run_(run), executor_(run.program_) {}

    PoolJob::Commit run(std::size_t sample, int pass, const std::stop_token& stop) {
      sample_ = sample;
      findings_ = nullptr;
      if (pass == 1) {
        findings_ = std::make_shared<SampleFindings>();
        findings_->summaries.resize(run_.recorders_.size());
        findings_->operator_seconds.resize(run_.graph_.operators.size());
      }
      if (!run_.options_.keep_state || sample == 0) executor_.reset_state();
      run_sample(executor_, run_.dataset_, sample, this, stop);
      if (!findings_) return nullptr;
      return
          [&run = run_, findings = std::move(findings_), sample] { run.commit(*findings, sample); };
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
    Executor executor_;
    RecordingScratch scratch_;
    std::size_t sample_ = 0;
    std::shared_ptr<SampleFindings> findings_;  // Null in the second pass.
  };

  void commit(const SampleFindings& findings, std::size_t sample) {
    ++samples_;
    for (std::size_t slot = 0; slot < recorders_.size(); ++slot) {
      recorders_[slot]->commit(findings.summaries[slot]);
      nans_ += findings.summaries[slot].nans;
      infinities_ += findings.summaries[slot].infinities;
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

  Profile profile(bool finished) {
    Profile result{.subgraph = options_.subgraph, .samples = samples_};
    for (auto& recorder : recorders_) {
      TensorProfile row = recorder->row(finished);
      if (finished) recorder.reset();  // So that the counts are not held twice.
      (row.total > 0 ? result.tensors : result.without_values).push_back(std::move(row));
    }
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

  void report(std::size_t done) {
    model_.require_unchanged();
    const auto now = ProfileClock::now();
    progress_.done = (progress_.pass - 1) * dataset_.size() + done;
    if (paced_from_ == 0) {
      paced_from_ = progress_.done;
      paced_since_ = now;
    } else if (progress_.done > paced_from_) {
      progress_.seconds_left = std::chrono::duration<double>(now - paced_since_).count() /
                               static_cast<double>(progress_.done - paced_from_) *
                               static_cast<double>(progress_.total - progress_.done);
    }
    if (listener_.on_progress) listener_.on_progress(progress_);
    if (!listener_.on_snapshot || progress_.done == snapshot_done_ || now < next_snapshot_) return;
    snapshot_done_ = progress_.done;
    auto snapshot = std::make_shared<const Profile>(profile(false));
    // With tens of thousands of tensors, snapshots come less often rather than slow the run.
    next_snapshot_ = now + 10 * (ProfileClock::now() - now);
    listener_.on_snapshot(std::move(snapshot));
  }

  const Model& model_;
  const Subgraph& graph_;
  const Dataset& dataset_;
  const ProfileOptions& options_;
  const ProfileListener& listener_;
  RecordingPlan plan_;
  std::vector<int> slot_of_;
  std::vector<std::unique_ptr<Recorder>> recorders_;
  std::shared_ptr<const Program> program_;
  std::vector<std::unique_ptr<Worker>> workers_;

  // Written by commits.
  std::size_t samples_ = 0;
  std::vector<double> operator_seconds_;
  std::uint64_t nans_ = 0;
  std::uint64_t infinities_ = 0;
  std::string first_not_finite_;

  ProfileProgress progress_;
  std::uint64_t paced_from_ = 0;
  std::uint64_t snapshot_done_ = 0;
  ProfileClock::time_point paced_since_;
  ProfileClock::time_point next_snapshot_;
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

Profile run_profile(const ModelPtr& model, const Dataset& dataset, const ProfileOptions& options,
                    const ProfileListener& listener) {
  require_dataset_for(model->subgraphs.at(options.subgraph), dataset);
  try {
    Profile profile = ProfileRun(model, dataset, options, listener).run();
    model->require_unchanged();
    return profile;
  } catch (const Error&) {
    // A model that changed underneath explains any other failure.
    model->require_unchanged();
    throw;
  }
}

}  // namespace litelens
