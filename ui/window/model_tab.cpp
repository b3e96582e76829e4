#include "ui/window/model_tab.h"

#include <QApplication>

#include "core/formats/open_model.h"
#include "ui/document/background_checks.h"
#include "ui/document/compare_runner.h"
#include "ui/document/sample.h"

namespace litelens::ui {

LoadedModel load_model(const ModelAddress& address, const Progress& progress) {
  const FileStamp stamp = FileStamp::of(address.path);
  return {open_model(address.path, address.entry, progress), stamp};
}

ModelTab::ModelTab(const LoadedModel& loaded)
    : document_(loaded.model),
      checks_(new BackgroundChecks(document_)),
      watch_(loaded.model->source.path, loaded.stamp),
      reload_job_(document_.jobs()) {
  if (is_sample(*loaded.model)) {
    notice_ = {tr("The sample is a small CNN that tells shapes apart, with a dataset to run on."),
               Notice::Offer::ProfileSample};
  }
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
}

ModelTab::~ModelTab() { discard_panels(); }

ModelAddress ModelTab::address() const {
  return {document_.model().source.path, document_.model().source.entry};
}

const Panel& ModelTab::panel(PanelId id, QWidget* parent) {
  Panel& panel = panels_[id];
  if (panel.widget) return panel;
  const PanelKind& kind = panel_kind(id);
  panel = kind.build(document_, parent);
  if (panel.widget->accessibleName().isEmpty()) panel.widget->setAccessibleName(tr(kind.title));
  if (const auto view = inherited_views_.extract(id)) panel.restore_view(view.mapped());
  emit panel_built(id);
  return panel;
}

void ModelTab::discard_panels(const QList<PanelId>& except) {
  for (const auto& [id, panel] : panels_) {
    if (!except.contains(id)) delete panel.widget.data();
  }
}

void ModelTab::take_view_from(const ModelTab& earlier) {
  inherited_views_ = earlier.inherited_views_;
  for (const auto& [id, panel] : earlier.panels_) {
    if (panel.widget && panel.save_view) inherited_views_[id] = panel.save_view();
  }
  document_.select_as_in(earlier.document_);
  notice_ = {};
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
                             rewriter_.is_running() || document_.comparer().plan().dataset;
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
