#include "ui/window/model_tab.h"

#include <QApplication>
#include <algorithm>

#include "core/analysis/targets/target.h"
#include "core/base/text.h"
#include "ui/document/background_checks.h"
#include "ui/document/compare_runner.h"
#include "ui/document/document_analysis.h"
#include "ui/document/sample.h"
#include "ui/document/selection_by_name.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

std::vector<std::shared_ptr<const void>> parts_of(const Analysis& analysis) {
  return {analysis.profile, analysis.predictions, analysis.comparison, analysis.measurement};
}

}  // namespace

ModelTab::ModelTab(const LoadedModel& loaded)
    : document_(loaded.model),
      checks_(new BackgroundChecks(document_)),
      watch_(loaded.model->source.path, loaded.stamp),
      reload_job_(document_.jobs()) {
  connect(&watch_, &FileWatch::changed, this, &ModelTab::on_file_changed);
  connect(&watch_, &FileWatch::removed, this, [this] {
    set_notice({tr("The file was removed. This is the model as it was last read.")});
  });
  connect(&profiler(), &ProfileRunner::started, this, [this] {
    if (notice_.offer != Notice::Offer::Reload) set_notice({});
  });
  connect(&profiler(), &ProfileRunner::warned, this, [this](const QStringList& warnings) {
    set_notice({warnings[0].section('\n', 0, 1).simplified(), Notice::Offer::Details,
                warnings.join('\n')});
  });
  if (is_sample(*loaded.model)) lead_through_sample();
  if (loaded.analysis) take_analysis(loaded);
}

void ModelTab::lead_through_sample() {
  notice_ = {tr("The sample is a small CNN that tells shapes apart, with pictures to run on."),
             Notice::Offer::ProfileSample};
  connect(&profiler(), &ProfileRunner::profiled, this, [this] {
    const DocumentProfile& profiling = document_.profiling();
    if (!are_sample_pictures(*profiling.dataset)) return;
    set_notice({tr("%1 are profiled. Select any layer for its histogram, or go on:")
                    .arg(qtext(counted(profiling.profile->samples, "picture"))),
                Notice::Offer::NextSteps});
  });
}

void ModelTab::take_analysis(const LoadedModel& loaded) {
  const auto& [analysis, model, other] = *loaded.analysis;
  show_analysis(document_, analysis);
  mark_saved(analysis, loaded.address.path);
  analysis_address_ = loaded.address;
  QStringList lines;
  if (!model.trouble.empty()) lines << qtext(model.trouble);
  if (!other.trouble.empty()) {
    lines << (other.model ? QString() : tr("The comparison is not shown. ")) + qtext(other.trouble);
  }
  notice_ = {lines.join(' '),
             model.trouble.empty() ? Notice::Offer::FindOther : Notice::Offer::FindModel};
  if (lines.isEmpty()) notice_ = {};
}

Analysis ModelTab::analysis() const {
  Analysis analysis = analysis_of(document_);
  if (std::ranges::any_of(parts_of(analysis),
                          [this](const auto& part) { return is_saved(part); })) {
    analysis.measured_on = measured_on_;
  }
  return analysis;
}

void ModelTab::mark_saved(const Analysis& analysis, const std::filesystem::path& path) {
  const auto parts = parts_of(analysis);
  saved_parts_.assign(parts.begin(), parts.end());
  measured_on_ = analysis.measured_on;
  analysis_address_ = {path};
  profiler().mark_exported(analysis.profile);
}

bool ModelTab::is_saved(const std::shared_ptr<const void>& part) const {
  return part &&
         std::ranges::any_of(saved_parts_, [&](const auto& saved) { return saved.lock() == part; });
}

bool ModelTab::has_new_results() const {
  return document_.profiler().is_running() || document_.comparer().is_running() ||
         rewriter_.is_running() ||
         std::ranges::any_of(parts_of(analysis_of(document_)),
                             [this](const auto& part) { return part && !is_saved(part); });
}

ModelAddress ModelTab::origin() const {
  return analysis_address_.path.empty() ? address() : ModelAddress{analysis_address_.path};
}

ModelTab::~ModelTab() { discard_panels(); }

ModelAddress ModelTab::address() const {
  return {document_.model().source.path, document_.model().source.entry};
}

const Panel& ModelTab::panel(PanelId id, QWidget* parent) {
  Panel& panel = panels_[id];
  if (panel.widget) return panel;
  const PanelKind& kind = panel_kind(id);
  panel = make_panel(kind, document_, parent);
  if (panel.widget->accessibleName().isEmpty()) panel.widget->setAccessibleName(tr(kind.title));
  const QVariant view = waiting_views_.take(kind.key);
  if (view.isValid() && panel.restore_view) panel.restore_view(view.toMap());
  if (applies_to(kind, document_.model())) emit panel_built(id);
  return panel;
}

void ModelTab::discard_panels(const QList<PanelId>& except) {
  for (const auto& [id, panel] : panels_) {
    if (!except.contains(id)) delete panel.widget.data();
  }
}

QVariantMap ModelTab::save_view() const {
  QVariantMap panels = waiting_views_;
  for (const auto& [id, panel] : panels_) {
    if (panel.widget && panel.save_view) panels[panel_kind(id).key] = panel.save_view();
  }
  return {{"selection", save_selection(document_)},
          {"target", qtext(document_.target().id)},
          {"panels", panels}};
}

void ModelTab::restore_view(const QVariantMap& view) {
  waiting_views_ = view["panels"].toMap();
  restore_selection(document_, view["selection"].toMap());
  if (const Target* target = find_target(view["target"].toString().toStdString())) {
    document_.set_target(*target);
  }
}

void ModelTab::set_notice(Notice notice) {
  notice_ = std::move(notice);
  emit notice_changed();
}

void ModelTab::on_file_changed() {
  reload();
  reload_asked_for_ = false;
}

void ModelTab::reload() {
  reload_asked_for_ = true;
  reloaded_ = {};
  reload_job_.start(
      tr("Reloading"),
      [address = address()](const JobContext& context) { return load_model(address, context); },
      [this](LoadedModel loaded) {
        reloaded_ = std::move(loaded);
        deliver_reload();
      },
      [this](const QString& why) {
        const auto& file = document_.model().source.bytes.file;
        set_notice({file && file->was_modified()
                        ? tr("The file changed and cannot be read. The graph is the earlier "
                             "model's; do not trust its values.")
                        : tr("The file changed and cannot be read. This is the earlier model."),
                    Notice::Offer::Details, why});
      });
}

void ModelTab::deliver_reload() {
  if (!reloaded_.model) return;
  // An open dialog or menu may be in the middle of using this tab's panels.
  if (QApplication::activeModalWidget() != nullptr ||
      QApplication::activePopupWidget() != nullptr) {
    QTimer::singleShot(200, this, &ModelTab::deliver_reload);
    return;
  }
  const LoadedModel loaded = std::exchange(reloaded_, {});
  const bool holds_results = profiler().unexported() || profiler().is_running() ||
                             rewriter_.is_running() || document_.comparer().plan().dataset ||
                             !analysis_address_.path.empty();
  if (holds_results && !reload_asked_for_) {
    const auto& file = document_.model().source.bytes.file;
    const QString change = file && file->was_modified()
                               ? tr("The file was overwritten; do not trust the values shown.")
                               : tr("The file changed.");
    set_notice({change + tr(" Reloading will discard this tab's profile or comparison."),
                Notice::Offer::Reload});
    return;
  }
  emit reloaded(loaded);
}

}  // namespace litelens::ui
