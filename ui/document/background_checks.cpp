#include "ui/document/background_checks.h"

#include <utility>

#include "core/analysis/health/health.h"
#include "core/analysis/inspect/port_shapes.h"
#include "core/analysis/targets/target.h"
#include "core/edit/fixes.h"
#include "core/model/capabilities.h"
#include "core/profile/profile.h"

namespace litelens::ui {
namespace {

struct TargetChecks {
  std::shared_ptr<const Verdict> verdict;
  Findings findings;
};

// An empty list would pass for a clean bill of health.
Findings unfinished_check(FindingKind kind, const std::string& what, const std::string& why) {
  return {{.kind = kind,
           .id = "check-incomplete",
           .severity = Severity::Note,
           .title = what + " not checked",
           .advice = "Reload the model to check again.",
           .occurrences = {{.detail = why}}}};
}

}  // namespace

BackgroundChecks::BackgroundChecks(Document& document)
    : QObject(&document),
      document_(document),
      graph_job_(document.jobs()),
      shapes_job_(document.jobs()),
      target_job_(document.jobs()),
      weights_job_(document.jobs()),
      profile_job_(document.jobs()) {
  if (!can(document.model(), Capability::Check)) {
    graph_checked_ = target_checked_ = weights_started_ = true;
    publish();
    return;
  }
  connect(&document, &Document::profile_changed, this, &BackgroundChecks::check_new_profile);
  connect(&weights_job_, &Job::cancelled, this, [this] {
    of_weights_ =
        unfinished_check(FindingKind::Weights, "The weights were", "The check was cancelled.");
    publish();
  });
  connect(&document, &Document::target_changed, this, [this] {
    check_target();
    publish();
  });
  connect(&document, &Document::subgraph_changed, this, &BackgroundChecks::work_out_shapes);
  work_out_shapes();
  check_target();
}

void BackgroundChecks::work_out_shapes() {
  shapes_job_.start(
      {},
      [model = document_.model_ptr(), subgraph = document_.subgraph()](const JobContext&) {
        return std::make_shared<const WorkedOutOutputs>(*model, subgraph);
      },
      [this](std::shared_ptr<const WorkedOutOutputs> outputs) {
        document_.set_worked_out(std::move(outputs));
      },
      [](const QString&) {});  // The file's own shapes stay, and the overview says why.
}

void BackgroundChecks::check_graph() {
  const auto finish = [this](Findings findings) {
    of_graph_ = std::move(findings);
    graph_checked_ = true;
    publish();
  };
  graph_job_.start(
      {},
      [model = document_.model_ptr()](const JobContext& context) {
        Findings findings = check_structure(*model, context);
        offer_split(*model, findings);
        return findings;
      },
      finish,
      [finish](const QString& why) {
        finish(unfinished_check(FindingKind::Structure, "The graph was", why.toStdString()));
      });
}

void BackgroundChecks::check_target() {
  of_target_.clear();
  target_checked_ = false;
  const auto finish = [this](TargetChecks checks) {
    of_target_ = std::move(checks.findings);
    target_checked_ = true;
    // One after the other, which leaves a second core to the layout.
    if (!graph_checked_ && !graph_job_.is_running()) check_graph();
    document_.set_verdict(std::move(checks.verdict));
    publish();
  };
  target_job_.start(
      {},
      [model = document_.model_ptr(), target = &document_.target()](const JobContext& context) {
        const VerdictPtr verdict = target->judge(*model, {}, context);
        Findings findings = target_findings(*model, *verdict);
        offer_target_fixes(model, *target, findings, context);
        return TargetChecks{verdict, std::move(findings)};
      },
      finish,
      [finish](const QString& why) {
        finish({.findings =
                    unfinished_check(FindingKind::Target, "The target was", why.toStdString())});
      });
}

void BackgroundChecks::check_weights() {
  if (std::exchange(weights_started_, true)) return;
  const auto finish = [this](Findings findings) {
    of_weights_ = std::move(findings);
    publish();
  };
  weights_job_.start(
      tr("Checking the weights"),
      [model = document_.model_ptr()](const JobContext& context) {
        return litelens::check_weights(*model, context);
      },
      finish,
      [finish](const QString& why) {
        finish(unfinished_check(FindingKind::Weights, "The weights were", why.toStdString()));
      });
}

void BackgroundChecks::check_new_profile() {
  const DocumentProfile& profiling = document_.profiling();
  const bool complete =
      profiling.state == ProfileState::Finished || profiling.state == ProfileState::Imported;
  const ProfilePtr profile = complete ? profiling.profile : nullptr;
  if (profile == checked_profile_) return;
  checked_profile_ = profile;
  const auto finish = [this](Findings findings) {
    of_profile_ = std::move(findings);
    publish();
  };
  if (!profile) {
    profile_job_.cancel();
    finish({});
    return;
  }
  profile_job_.start(
      {},
      [model = document_.model_ptr(), profile](const JobContext&) {
        Findings findings = check_profile(*model, *profile);
        offer_split(*model, findings);
        return findings;
      },
      finish,
      [finish](const QString& why) {
        finish(unfinished_check(FindingKind::Profile, "The profile was", why.toStdString()));
      });
}

void BackgroundChecks::publish() {
  Findings all = of_graph_;
  merge_findings(all, of_target_);
  merge_findings(all, of_weights_);
  merge_findings(all, of_profile_);
  document_.set_findings(std::move(all), graph_checked() && weights_started_ &&
                                             !weights_job_.is_running() &&
                                             !profile_job_.is_running());
}

}  // namespace litelens::ui
