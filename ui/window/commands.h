#pragma once

#include <QObject>
#include <functional>

#include "ui/dialogs/profile_dialog.h"
#include "ui/window/workspace.h"

namespace litelens::ui {

// What menu items and buttons do where that takes a question to the user.
class Commands : public QObject {
  Q_OBJECT
 public:
  Commands(Workspace& workspace, QWidget* window);

  void choose_files();
  void open_sample(bool and_profile);
  void choose_entries(const std::filesystem::path& container, const SeveralModels& models);

  // A .csv is taken for a profile of the current model, and a photo, a sound or a folder for its
  // samples.
  void open_dropped(const std::filesystem::path& path);

  void reload(ModelTab& tab);
  void close(ModelTab& tab);

  // False if the user wants to stay, or to export first; the window is then closed afterwards.
  bool may_quit();

  void ask_and_profile(ModelTab& tab) { make_run_dialog(tab, false)->open(); }
  void ask_and_predict(ModelTab& tab) { make_run_dialog(tab, true)->open(); }
  void import_profile(ModelTab& tab, std::optional<std::filesystem::path> path = {});
  void export_profile(ModelTab& tab, std::function<void()> then = {});
  void save_analysis(ModelTab& tab, std::function<void()> then = {});
  void offer_to_find_model(const AnalysisAddress& analysis, const QString& why);
  void accept_notice(ModelTab& tab);
  void show_about();

 private:
  ProfileDialog* make_run_dialog(ModelTab& tab, bool predict_only);

  void find_model(AnalysisAddress analysis, std::filesystem::path AnalysisAddress::* which);

  // Later and on another object, since `then` may delete the tab and the job that calls this.
  void continue_later(ModelTab& tab, std::function<void()> then);

  // Asks if the tab has a profile that is in no file. `retry` runs after an export.
  bool may_discard_profile(ModelTab& tab, const QString& verb, std::function<void()> retry);

  Workspace& workspace_;
  QWidget* window_;
};

}  // namespace litelens::ui
