#include "ui/document/profile_runner.h"

#include <QElapsedTimer>
#include <algorithm>
#include <atomic>
#include <cmath>

#include "core/base/text.h"
#include "core/model/operator_table.h"
#include "core/profile/profile_csv.h"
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

}  // namespace

ProfileRunner::ProfileRunner(Document& document)
    : document_(document), run_job_(document.jobs()), read_job_(document.jobs()) {
  connect(&run_job_, &Job::cancelled, this, [this] {
    abandon();
    document_.announce(tr("Profiling was cancelled."));
  });
}

void ProfileRunner::run(const ProfilePlan& plan) {
  read_job_.cancel();
  last_plan_ = plan;
  const ProfileState state = document_.profiling().state;
  if (state == ProfileState::Finished || state == ProfileState::Imported) {
    earlier_ = document_.profiling();
    earlier_samples_ = document_.samples();
  }
  const auto with = [plan](ProfileState now, ProfilePtr profile) {
    return DocumentProfile{now, std::move(profile), plan.dataset};
  };
  const auto show = [this, with](ProfilePtr snapshot) {
    document_.set_profiling(with(ProfileState::Running, std::move(snapshot)));
  };
  QElapsedTimer clock;
  clock.start();
  run_job_.start(
      tr("Profiling"),
      [model = document_.compiled(), plan, show](const JobContext& context) {
        // Snapshots are dropped, not queued, while the window is busy with an earlier one.
        const auto waiting = std::make_shared<std::atomic<bool>>(false);
        const ProfileListener listener{context.stop,
                                       [&](const RunProgress& progress) {
                                         context.report(progress.done, progress.total);
                                         context.set_detail(run_progress_text(progress));
                                       },
                                       [&](const ProfilePtr& snapshot) {
                                         if (waiting->exchange(true)) return;
                                         context.post([show, waiting, snapshot] {
                                           show(snapshot);
                                           *waiting = false;
                                         });
                                       }};
        Profile profile = run_profile(model, *plan.dataset, plan.options, listener);
        return std::make_shared<const Profile>(std::move(profile));
      },
      [this, with, clock](const ProfilePtr& profile) {
        unexported_ = profile;
        complete(with(ProfileState::Finished, profile));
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
  document_.set_samples({plan.dataset, plan.options.subgraph, plan.options.keep_state});
  choose_tensor_to_watch(plan.options.subgraph);
  emit started();
}

// So that there is a histogram to see without a further click.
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
      [model = document_.model_ptr()](const JobContext& context) {
        return std::make_shared<const Dataset>(
            input_specs(*model, 0), DatasetRequest{.sources = {{.path = sample_data()}}}, context);
      },
      [this](const DatasetPtr& dataset) { run({dataset, {}}); });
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
  QStringList warnings;
  for (const std::string& warning : profiling.profile->warnings) warnings << qlines(warning);
  document_.set_profiling(std::move(profiling));
  if (!warnings.isEmpty()) emit warned(warnings);
}

void ProfileRunner::abandon() {
  DocumentProfile profiling = std::exchange(earlier_, {});
  if (!profiling.profile && document_.profiling().profile) {
    profiling = document_.profiling();
    profiling.state = ProfileState::Partial;
  } else {
    document_.set_samples(std::exchange(earlier_samples_, {}));
  }
  document_.set_profiling(std::move(profiling));
}

void ProfileRunner::mark_exported(const ProfilePtr& profile) {
  if (unexported_.lock() == profile) unexported_.reset();
}

}  // namespace litelens::ui
