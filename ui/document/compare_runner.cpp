#include "ui/document/compare_runner.h"

#include <cmath>

#include "ui/document/profile_runner.h"
namespace litelens::ui {
namespace {

// The labels that the user chose for this model need not suit the one that it is compared with.
std::filesystem::path fitting(const std::filesystem::path& labels, const Comparison& comparison) {
  try {
    const AnswerReader reader(comparison.reference, comparison.main().reference_subgraph,
                              {.labels = labels});
    return labels;
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

CompareRunner::CompareRunner(Document& document) : document_(document), job_(document.jobs()) {
  connect(&job_, &Job::cancelled, this, [this] {
    finish(measurement_ ? tr("Cancelled: the figures cover only the samples so far.")
                        : tr("Cancelled."));
  });
}

void CompareRunner::start(const ComparePlan& plan) {
  job_.cancel();
  plan_ = plan;
  measurement_.reset();
  trouble_.clear();
  if (document_.operator_errors()) document_.set_operator_errors({});
  if (plan.dataset) {
    // Posted updates run only while the job, and so this runner, lives.
    const auto work = [this, plan, labels = document_.profiler().answer_files().labels](
                          const JobContext& context) {
      MeasureOptions options{plan.dataset_is_for_candidate, true, 0, context.stop};
      options.answers = {.labels = fitting(labels, *plan.comparison), .top = 3};
      options.on_progress = [&](const RunProgress& now) { context.report(now.done, now.total); };
      options.on_snapshot = [&](const MeasurementPtr& snapshot) {
        context.post([this, snapshot] { take_measurement(snapshot); });
      };
      return std::make_shared<const Measurement>(
          measure_error(*plan.comparison, *plan.dataset, options));
    };
    job_.start(
        tr("Comparing"), work,
        [this](MeasurementPtr measurement) {
          take_measurement(std::move(measurement));
          finish({});
        },
        [this](const QString& why) {
          finish(why);
          emit document_.jobs().failed(tr("The comparison failed"), why);
        });
  }
  emit plan_changed();
}

void CompareRunner::start_against(ModelPtr reference, const DocumentDataset& samples) {
  job_.start(
      tr("Pairing the models"),
      [reference = std::move(reference), model = document_.model_ptr(),
       samples](const JobContext& context) {
        return ComparePlan{std::make_shared<const Comparison>(compare_models(
                               reference, model, samples.subgraph, samples.subgraph, context)),
                           samples.dataset};
      },
      [this](const ComparePlan& plan) { start(plan); });
}

void CompareRunner::show(const ComparePlan& plan, MeasurementPtr measurement) {
  clear();
  plan_ = plan;
  emit plan_changed();
  if (measurement) take_measurement(std::move(measurement));
  finish({});
}

std::optional<Place> CompareRunner::own_place(const std::optional<Place>& reference,
                                              const std::optional<Place>& candidate) const {
  return plan_.comparison->candidate == document_.model_ptr() ? candidate : reference;
}

std::optional<DocumentDataset> CompareRunner::own_samples() const {
  const bool is_candidate = plan_.comparison->candidate == document_.model_ptr();
  if (is_candidate != plan_.dataset_is_for_candidate) return std::nullopt;
  const GraphPairing& main = plan_.comparison->main();
  return DocumentDataset{plan_.dataset,
                         is_candidate ? main.candidate_subgraph : main.reference_subgraph};
}

void CompareRunner::take_measurement(MeasurementPtr measurement) {
  measurement_ = std::move(measurement);
  emit measured();
  if (measurement_->rows.empty()) return;
  const ActivationError& first = measurement_->rows[0];
  const auto errors = std::make_shared<OperatorErrors>();
  errors->subgraph = own_place(first.reference, first.candidate)->subgraph;
  errors->own_db.assign(document_.model().subgraphs[errors->subgraph].operators.size(),
                        std::nan(""));
  errors->accumulated_db = errors->own_db;
  for (const ActivationError& row : measurement_->rows) {
    const int op = own_place(row.reference, row.candidate)->op;
    if (op == kNone) continue;
    errors->own_db[op] = std::fmin(errors->own_db[op], row.sums.own.sqnr_db());
    errors->accumulated_db[op] =
        std::fmin(errors->accumulated_db[op], row.sums.accumulated.sqnr_db());
  }
  document_.set_operator_errors(errors);
}

void CompareRunner::finish(const QString& trouble) {
  trouble_ = trouble;
  emit finished();
}

}  // namespace litelens::ui
