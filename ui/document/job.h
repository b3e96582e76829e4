#pragma once

#include <QObject>
#include <QPointer>
#include <chrono>
#include <functional>
#include <memory>
#include <utility>

#include "core/base/progress.h"

namespace litelens::ui {

class Job;
struct JobRun;

// What work sees of its job: a Progress to hand to core, and a way back to the GUI thread.
class JobContext : public Progress {
 public:
  explicit JobContext(std::shared_ptr<JobRun> run);

  // Runs `update` on the GUI thread, unless the run was cancelled or replaced by then.
  void post(std::function<void()> update) const;

  // Shown beside the progress bar, such as "pass 2 of 2".
  void set_detail(const QString& detail) const;

 private:
  std::shared_ptr<JobRun> run_;
};

// The jobs that the status bar shows, with progress and Cancel.
class JobList : public QObject {
  Q_OBJECT
 public:
  using QObject::QObject;
  const QList<Job*>& running() const { return running_; }

 signals:
  void changed();

  // From a job that was given no handler of its own.
  void failed(const QString& title, const QString& message);

 private:
  friend class Job;
  QList<Job*> running_;
};

// One line of background work, such as "the statistics of the selected tensor". Starting it again,
// cancelling or destroying it stops the earlier run and drops its results, and never waits. So
// `work` may outlive everything: it must own what it uses (capture the ModelPtr, not `this`).
// `done`, `failed` and posted updates run on the GUI thread while the job lives, and may use
// `this`.
class Job : public QObject {
  Q_OBJECT
 public:
  using Failed = std::function<void(const QString& message)>;

  explicit Job(JobList& list, QObject* parent = nullptr);
  ~Job() override;

  // `work(const JobContext&)` returns a value, which `done` receives. An empty title keeps the job
  // out of the status bar.
  template <typename Work, typename Done>
  void start(const QString& title, Work work, Done done, Failed failed = {}) {
    launch(
        title,
        [work = std::move(work), done = std::move(done)](const JobContext& context) mutable {
          auto result = std::make_shared<decltype(work(context))>(work(context));
          return std::function<void()>([done, result]() mutable { done(std::move(*result)); });
        },
        std::move(failed));
  }

  void cancel();
  bool is_running() const { return run_ != nullptr; }
  const QString& title() const { return title_; }
  QString detail() const;

  // From 0 to 1; negative until the work has reported.
  double fraction() const;

  // Before the process ends: gives stopped runs time to clean up. False if some are still going.
  static bool wait_for_all(std::chrono::milliseconds patience);

 signals:
  // After cancel() of a running job, whoever called it.
  void cancelled();

 private:
  using Task = std::function<std::function<void()>(const JobContext&)>;
  void launch(const QString& title, Task task, Failed failed);
  void retire();

  QPointer<JobList> list_;
  QString title_;
  std::shared_ptr<JobRun> run_;
};

}  // namespace litelens::ui
