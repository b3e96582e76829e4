#include "ui/document/profile_runner.h"

#include <QElapsedTimer>
#include <algorithm>
#include <atomic>
#include <cmath>

#include "core/base/text.h"
#include "core/model/operator_table.h"
#include "core/predict/predictor.h"
#include "core/profile/profile_csv.h"
#include "core/run/state.h"
#include "ui/document/sample.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

QString run_progress_text(const RunProgress& progress) {
  QStringList parts;
  if (progress.passes > 1) {
    parts << QObject::tr("pass %1 of %2").arg(progress.pass).arg(progress.passes);
  }
  const double left = std::ceil(progress.seconds_left);
  if (left >= 120) {
    parts << QObject::tr("%1 min left").arg(std::ceil(left / 60));
  } else if (progress.seconds_left >= 0) {
    parts << QObject::tr("%1 s left").arg(left);
  }
  return parts.join(", ");
}

RunListener reporting_to(const JobContext& context) {
  return {context.stop, [&context](const RunProgress& progress) {
            context.report(progress.done, progress.total);
            context.set_detail(run_progress_text(progress));
          }};
}

// Snapshots are dropped, not queued, while the window is busy with an earlier one.
template <typename Snapshot>
std::function<void(Snapshot)> posting_to(const JobContext& context,
                                         std::function<void(Snapshot)> show) {
  return [&context, show = std::move(show),
          waiting = std::make_shared<std::atomic<bool>>(false)](const Snapshot& snapshot) {
    if (waiting->exchange(true)) return;
    context.post([show, waiting, snapshot] {
      show(snapshot);
      *waiting = false;
    });
  };
}

QStringList run_warnings(const Model& model, const ProfilePlan& plan, const Profile* profile,
                         const Predictions* predictions) {
  std::vector<std::string> all = profile != nullptr ? profile->warnings : plan.dataset->warnings();
  if (predictions != nullptr)
    all.insert(all.end(), predictions->warnings.begin(), predictions->warnings.end());
  const auto stateless =
      missing_state_warning(model, plan.options.subgraph, plan.dataset->state_links());
  if (plan.options.keep_state && stateless) all.push_back(*stateless);
  QStringList warnings;
  for (const std::string& warning : all) warnings << qlines(warning);
  warnings.removeDuplicates();
  return warnings;
}

}  // namespace

ProfileRunner::ProfileRunner(Document& document)
    : document_(document), run_job_(document.jobs()), read_job_(document.jobs()) {
  connect(&run_job_, &Job::cancelled, this, [this] {
    const bool profiled = document_.profiling().state == ProfileState::Running;
    abandon();
    document_.announce(profiled ? tr("Profiling was cancelled.") : tr("The run was cancelled."));
  });
}

void ProfileRunner::run(const ProfilePlan& plan) {
  read_job_.cancel();
  cancel();
  if (plan.dataset != document_.predicting().samples.dataset) files_.ground_truth.clear();
  if (files_.labels.empty() && are_sample_pictures(*plan.dataset)) files_.labels = sample_labels();
  last_plan_ = plan;
  if (plan.predict_only) {
    predict(plan, files_);
  } else {
    profile(plan);
  }
  emit started();
}

void ProfileRunner::predict_with(const AnswerFiles& files) {
  const DocumentDataset samples = document_.predicting().samples;
  predict({samples.dataset, {.subgraph = samples.subgraph, .keep_state = samples.keep_state}},
          files);
}

void ProfileRunner::begin_predictions(const ProfilePlan& plan) {
  earlier_predictions_ = document_.predicting();
  earlier_samples_ = document_.samples();
  const DocumentDataset samples{plan.dataset, plan.options.subgraph, plan.options.keep_state};
  document_.choose_sample(samples, 0);
  document_.set_predicting({nullptr, samples, true});
}

void ProfileRunner::show_predictions(PredictionsPtr predictions, bool running) {
  if (!running) earlier_predictions_ = {};
  document_.set_predicting({std::move(predictions), document_.predicting().samples, running});
}

void ProfileRunner::predict(const ProfilePlan& plan, const AnswerFiles& files) {
  const auto show = [this](PredictionsPtr snapshot) {
    show_predictions(std::move(snapshot), true);
  };
  run_job_.start(
      tr("Predicting"),
      [model = document_.compiled(), plan, files, show](const JobContext& context) {
        Predictor predictor(model.model(), *plan.dataset,
                            kept_answers(plan.options.subgraph, files));
        predictor.on_snapshot = posting_to<PredictionsPtr>(context, show);
        predictor.run(model, {plan.options.threads, plan.options.keep_state},
                      reporting_to(context));
        return std::make_shared<const Predictions>(predictor.predictions());
      },
      [this, plan, files](const PredictionsPtr& predictions) {
        files_ = files;
        earlier_samples_ = {};
        show_predictions(predictions, false);
        warn_of(run_warnings(document_.model(), plan, nullptr, predictions.get()));
      },
      [this](const QString& why) {
        abandon();
        emit document_.jobs().failed(tr("The Run Stopped"), why);
      });
  begin_predictions(plan);
}

void ProfileRunner::profile(const ProfilePlan& plan) {
  const ProfileState state = document_.profiling().state;
  if (state == ProfileState::Finished || state == ProfileState::Imported) {
    earlier_ = document_.profiling();
  }
  const auto with = [plan](ProfileState now, ProfilePtr profile) {
    return DocumentProfile{now, std::move(profile), plan.dataset};
  };
  const auto show = [this, with](ProfilePtr snapshot) {
    document_.set_profiling(with(ProfileState::Running, std::move(snapshot)));
  };
  const auto show_answers = [this](PredictionsPtr snapshot) {
    show_predictions(std::move(snapshot), true);
  };
  QElapsedTimer clock;
  clock.start();
  run_job_.start(
      tr("Profiling"),
      [model = document_.compiled(), plan, files = files_, show,
       show_answers](const JobContext& context) {
        const RunListener run = reporting_to(context);
        return profile_and_predict(
            model, *plan.dataset, plan.options, files,
            {run.stop, run.on_progress, posting_to<ProfilePtr>(context, show)},
            posting_to<PredictionsPtr>(context, show_answers));
      },
      [this, plan, with, clock](const ProfileAndPredictions& results) {
        const auto& [profile, predictions] = results;
        unexported_ = profile;
        show_predictions(predictions, false);
        complete(with(ProfileState::Finished, profile));
        emit profiled();
        warn_of(run_warnings(document_.model(), plan, profile.get(), predictions.get()));
        document_.announce(tr("Profiled %1 on %2 in %3 s.")
                               .arg(qtext(counted(profile->tensors.size(), "tensor")),
                                    qtext(counted(profile->samples, "sample")),
                                    QString::number(double(clock.elapsed()) / 1000, 'f', 1)));
      },
      [this](const QString& why) {
        abandon();
        emit document_.jobs().failed(tr("Profiling Stopped"), why);
      });
  show(nullptr);
  begin_predictions(plan);
  choose_tensor_to_watch(plan.options.subgraph);
}

void ProfileRunner::choose_tensor_to_watch(int subgraph) {
  document_.select(subgraph,
                   subgraph == document_.subgraph() ? document_.selection() : Selection{});
  const std::vector<int> profiled = profiled_tensors(document_.graph());
  const auto is_profiled = [&](int tensor) { return std::ranges::binary_search(profiled, tensor); };
  const auto first_output_of = [&](const Operator& op) {
    const auto found = std::ranges::find_if(op.outputs, is_profiled);
    return found == op.outputs.end() ? kNone : *found;
  };
  const Selection selection = document_.selection();
  if (is_profiled(selection.tensor)) return;
  int tensor =
      selection.op == kNone ? kNone : first_output_of(document_.graph().operators[selection.op]);
  // After a ReLU most values are zero, which makes a dull first histogram.
  for (const bool any : {false, true}) {
    for (const Operator& op : document_.graph().operators) {
      const bool plain_layer =
          category_of(op) == Category::Layer && fused_activation_of(op).empty();
      if (tensor == kNone && (any || plain_layer)) tensor = first_output_of(op);
    }
  }
  if (tensor != kNone) document_.select_tensor(tensor);
}

void ProfileRunner::run_on_sample_data() {
  read_job_.start(
      tr("Reading the samples"),
      [model = document_.model_ptr(), path = sample_pictures()](const JobContext& context) {
        return std::make_shared<const Dataset>(
            input_specs(*model, 0), DatasetRequest{.sources = {{.path = path}}}, context);
      },
      // On many cores it would be over before anyone saw it.
      [this](const DatasetPtr& dataset) { run({dataset, {.threads = 1}}); });
}

void ProfileRunner::import_csv(const std::filesystem::path& path) {
  read_job_.start(
      tr("Import Profile"),
      [model = document_.model_ptr(), subgraph = document_.subgraph(), path](const JobContext&) {
        return std::make_shared<const Profile>(import_profile(path, *model, subgraph));
      },
      [this, path](const ProfilePtr& profile) {
        cancel();
        document_.set_samples({});
        complete({ProfileState::Imported, profile});
        QStringList warnings;
        for (const std::string& warning : profile->warnings) warnings << qlines(warning);
        warn_of(warnings);
        choose_tensor_to_watch(profile->subgraph);
        document_.announce(tr("Imported %1 from %2")
                               .arg(qtext(counted(profile->tensors.size(), "tensor")),
                                    qtext(path.filename().string())));
      });
}

void ProfileRunner::complete(DocumentProfile profiling) {
  earlier_ = {};
  earlier_samples_ = {};
  if (profiling.state == ProfileState::Imported) unexported_.reset();
  document_.set_profiling(std::move(profiling));
}

void ProfileRunner::warn_of(const QStringList& warnings) {
  if (!warnings.isEmpty()) emit warned(warnings);
}

// What was complete before the run comes back. Otherwise the results so far stay.
void ProfileRunner::abandon() {
  const bool was_profiling = document_.profiling().state == ProfileState::Running;
  DocumentProfile profiling = was_profiling ? std::exchange(earlier_, {}) : document_.profiling();
  DocumentPredictions predicting = std::exchange(earlier_predictions_, {});
  const bool stays = !predicting.predictions && !profiling.profile &&
                     (document_.profiling().profile || document_.predicting().predictions);
  if (stays) {
    predicting = document_.predicting();
    predicting.running = false;
  } else {
    document_.set_samples(std::exchange(earlier_samples_, {}));
  }
  if (!profiling.profile && document_.profiling().profile) {
    profiling = document_.profiling();
    profiling.state = ProfileState::Partial;
  }
  document_.set_predicting(std::move(predicting));
  document_.set_profiling(std::move(profiling));
}

void ProfileRunner::mark_exported(const ProfilePtr& profile) {
  if (unexported_.lock() == profile) unexported_.reset();
}

}  // namespace litelens::ui
