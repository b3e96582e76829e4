#pragma once

#include <QObject>
#include <map>

#include "ui/document/document.h"
#include "ui/document/profile_runner.h"
#include "ui/rewrite/rewrite_runner.h"
#include "ui/window/file_watch.h"
#include "ui/window/panel_catalog.h"
#include "ui/window/settings.h"

namespace litelens::ui {

class BackgroundChecks;

struct LoadedModel {
  ModelPtr model;
  FileStamp stamp;
};

// Runs on any thread.
LoadedModel load_model(const ModelAddress& address, const Progress& progress);

// A line above the graph, until it is dismissed.
struct Notice {
  enum class Offer { Nothing, Reload, ProfileSample, Details, Report };
  QString text;
  Offer offer = Offer::Nothing;
  QString details;
};

// One tab: a document, the panels built for it so far, and what keeps it up to date.
class ModelTab : public QObject {
  Q_OBJECT
 public:
  explicit ModelTab(const LoadedModel& loaded);
  ~ModelTab() override;

  Document& document() { return document_; }
  ProfileRunner& profiler() { return document_.profiler(); }
  RewriteRunner& rewriter() { return rewriter_; }
  BackgroundChecks& checks() { return *checks_; }
  ModelAddress address() const;

  // Builds it on first use.
  const Panel& panel(PanelId id, QWidget* parent);

  // Null if it has not been built.
  template <typename Widget>
  Widget* built(PanelId id) const {
    const auto found = panels_.find(id);
    return found == panels_.end() ? nullptr : static_cast<Widget*>(found->second.widget.data());
  }

  void discard_panels(const QList<PanelId>& except = {});

  // Reads the file again in the background; reloaded() then brings the model for a new tab.
  void reload();

  // From the tab that this one replaces.
  void take_view_from(const ModelTab& earlier);

  const Notice& notice() const { return notice_; }
  void set_notice(Notice notice);

 signals:
  void notice_changed();
  void panel_built(litelens::ui::PanelId id);
  void reloaded(const litelens::ui::LoadedModel& loaded);

 private:
  void on_file_changed();
  void deliver_reload();

  Document document_;
  RewriteRunner rewriter_{document_};
  BackgroundChecks* checks_;
  FileWatch watch_;
  Job reload_job_;
  LoadedModel reloaded_;
  bool reload_asked_for_ = false;
  Notice notice_;
  std::map<PanelId, Panel> panels_;
  std::map<PanelId, QVariantMap> inherited_views_;
};

}  // namespace litelens::ui
