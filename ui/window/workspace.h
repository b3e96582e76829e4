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

  // In the background and in order. A model that is already open is brought to the front.
  void open(ModelAddress address, std::function<void(ModelTab&)> then = {});

  // For a file that was just written: it replaces a tab of the same address, unless that holds a
  // profile which is in no file.
  void open_anew(ModelAddress address, std::function<void(ModelTab&)> then);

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

 private:
  struct Request {
    ModelAddress address;
    std::function<void(ModelTab&)> then;
    bool replaces = false;
  };

  void enqueue(Request request);
  void open_next();
  void finish_opening(const Request& request, const LoadedModel& loaded);
  std::unique_ptr<ModelTab> make_tab(const LoadedModel& loaded);
  void replace(ModelTab& tab, const LoadedModel& loaded);

  JobList jobs_;
  Job open_job_{jobs_};
  std::deque<Request> waiting_;
  std::vector<std::unique_ptr<ModelTab>> tabs_;
  ModelTab* current_ = nullptr;
};

}  // namespace litelens::ui
