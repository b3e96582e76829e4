#pragma once

#include <QObject>
#include <map>
#include <memory>
#include <vector>

#include "ui/document/document.h"
#include "ui/document/profile_runner.h"
#include "ui/rewrite/rewrite_runner.h"
#include "ui/window/file_watch.h"
#include "ui/window/opening.h"
#include "ui/window/panel_catalog.h"
#include "ui/window/settings.h"

namespace litelens::ui {

class BackgroundChecks;

// A line above the graph, until it is dismissed.
struct Notice {
  enum class Offer {
    Nothing,
    Reload,
    ProfileSample,
    NextSteps,
    Details,
    Report,
    FindModel,
    FindOther
  };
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

  // What to open to get this tab again: its analysis, or else its model.
  ModelAddress origin() const;

  // The file that it was opened from or last saved as; an empty path without one.
  const AnalysisAddress& analysis_address() const { return analysis_address_; }

  Analysis analysis() const;
  void mark_saved(const Analysis& analysis, const std::filesystem::path& path);

  // It is at work, or has results that its analysis lacks.
  bool has_new_results() const;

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

  // The selection, the target and what each panel shows. Restore it before any panel is built.
  QVariantMap save_view() const;
  void restore_view(const QVariantMap& view);

  const Notice& notice() const { return notice_; }
  void set_notice(Notice notice);

 signals:
  void notice_changed();
  void panel_built(litelens::ui::PanelId id);
  void reloaded(const litelens::ui::LoadedModel& loaded);

 private:
  void take_analysis(const LoadedModel& loaded);
  bool is_saved(const std::shared_ptr<const void>& part) const;
  void lead_through_sample();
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
  QVariantMap waiting_views_;  // By the key of a panel that is not built yet.
  AnalysisAddress analysis_address_;
  std::vector<std::weak_ptr<const void>> saved_parts_;
  std::vector<std::pair<ModelPtr, Fingerprint>> measured_on_;
};

}  // namespace litelens::ui
