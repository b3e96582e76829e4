#pragma once

#include <QObject>
#include <deque>
#include <memory>
#include <vector>

#include "core/formats/open_model.h"
#include "ui/window/model_tab.h"

namespace litelens::ui {

// The open tabs, and the files on their way to becoming tabs.
class Workspace : public QObject {
  Q_OBJECT
 public:
  Workspace();
  ~Workspace() override;

  // In the background and in order. A model that is already open is brought to the front. The
  // file may also be a saved analysis.
  void open(ModelAddress address, std::function<void(ModelTab&)> then = {});

  // For a file that was just written: it replaces a tab of the same address, unless that holds a
  // profile which is in no file.
  void open_anew(ModelAddress address, std::function<void(ModelTab&)> then);

  // It takes the place of its own earlier tab, or its model's, unless that has new results.
  void open_analysis(const AnalysisAddress& address);

  // From an earlier session. It stays behind the current tab, and only `failed` hears of trouble.
  void reopen(ModelAddress address, std::function<void(ModelTab&)> then, Job::Failed failed);

  bool is_opening() const { return open_job_.is_running(); }

  int count() const { return static_cast<int>(tabs_.size()); }
  ModelTab& tab(int index) const { return *tabs_[index]; }
  int index_of(const ModelTab* tab) const;

  // Null without tabs.
  ModelTab* current() const { return current_; }
  void set_current(ModelTab* tab);

  void move(int from, int to);
  void close(ModelTab& tab);

  // Those that belong to no tab.
  JobList& jobs() { return jobs_; }

 signals:
  // Before it becomes current.
  void tab_created(litelens::ui::ModelTab* tab);

  // The tabs, their order, the current one or is_opening(). A tab that leaves is still alive.
  void changed();

  void opened(const litelens::ui::ModelAddress& address);
  void open_failed(const litelens::ui::ModelAddress& address, const QString& message);
  void choice_needed(const std::filesystem::path& container, const litelens::SeveralModels& models);
  void model_needed(const litelens::ui::AnalysisAddress& analysis, const QString& why);

  // The user has opened it, and it is the current tab.
  void analysis_opened(litelens::ui::ModelTab* tab);

 private:
  struct Request {
    ModelAddress address;
    std::function<void(ModelTab&)> then;
    bool replaces = false;
    AnalysisAddress found;  // Only its models count.
    Job::Failed failed;     // Only for a tab of an earlier session.
  };

  void enqueue(Request request);
  void open_next();
  ModelTab* tab_to_reuse(const LoadedModel& loaded) const;
  void finish_opening(const Request& request, const LoadedModel& loaded);
  std::unique_ptr<ModelTab> make_tab(const LoadedModel& loaded);
  ModelTab& replace(ModelTab& tab, const LoadedModel& loaded);

  JobList jobs_;
  Job open_job_{jobs_};
  std::deque<Request> waiting_;
  std::vector<std::unique_ptr<ModelTab>> tabs_;
  ModelTab* current_ = nullptr;
};

}  // namespace litelens::ui
