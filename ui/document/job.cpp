#include "ui/document/job.h"

#include <QCoreApplication>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <new>
#include <system_error>

#include "core/base/text.h"
#include "ui/document/detached.h"

namespace litelens::ui {

// One start() of a job, shared with its thread. Being the job's current run is its serial number.
struct JobRun {
  std::stop_source stop;
  std::atomic<double> fraction = -1;
  std::mutex mutex;
  QObject* mailbox = nullptr;  // Null once retired. Only the GUI thread writes it.
  std::deque<std::function<void()>> updates;
  QString detail;

  // The event only wakes the GUI thread. The update crosses under our own mutex, since
  // ThreadSanitizer cannot see Qt's.
  void post(std::function<void()> update) {
    const std::scoped_lock lock(mutex);
    if (mailbox == nullptr) return;
    updates.push_back(std::move(update));
    QCoreApplication::postEvent(mailbox, new QEvent(QEvent::User));
  }
};

namespace {

// Runs one of a run's updates on the GUI thread for each event.
class JobMailbox : public QObject {
 public:
  JobMailbox(std::shared_ptr<JobRun> run, Job* job) : QObject(job), run_(std::move(run)) {}

 private:
  void customEvent(QEvent* /*wake_up*/) override {
    std::unique_lock lock(run_->mutex);
    if (run_->updates.empty()) return;
    const std::function<void()> update = std::move(run_->updates.front());
    run_->updates.pop_front();
    lock.unlock();
    update();
  }

  std::shared_ptr<JobRun> run_;
};

class JobThreadCount {
 public:
  // Never destroyed: a thread may still end after main() has returned.
  static JobThreadCount& instance() {
    static auto* count = new JobThreadCount;
    return *count;
  }

  void add(int change) {
    const std::scoped_lock lock(mutex_);
    threads_ += change;
    changed_.notify_all();
  }

  bool wait_for_none(std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, patience, [this] { return threads_ == 0; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  int threads_ = 0;
};

}  // namespace

JobContext::JobContext(std::shared_ptr<JobRun> run) : run_(std::move(run)) {
  stop = run_->stop.get_token();
  report = [run = run_](std::uint64_t done, std::uint64_t total) {
    run->fraction = total == 0 ? -1 : static_cast<double>(done) / static_cast<double>(total);
  };
}

void JobContext::post(std::function<void()> update) const { run_->post(std::move(update)); }

void JobContext::set_detail(const QString& detail) const {
  const std::scoped_lock lock(run_->mutex);
  run_->detail = detail;
}

Job::Job(JobList& list, QObject* parent) : QObject(parent), list_(&list) {}

Job::~Job() { retire(); }

void Job::launch(const QString& title, Task task, Failed failed) {
  retire();
  title_ = title;
  run_ = std::make_shared<JobRun>();
  run_->mailbox = new JobMailbox(run_, this);
  if (!failed) {
    failed = [list = list_, title](const QString& message) {
      if (list) emit list->failed(title, message);
    };
  }
  // The closures that name `this` run only while it lives; see JobRun::post.
  const auto finish = [this, run = run_](std::function<void()> last) {
    run->post([this, last = std::move(last)] {
      retire();
      last();
    });
  };
  const auto give_up = [finish, failed = std::move(failed)](std::string_view why) {
    finish([failed, text = QString::fromStdString(printable_lines(why))] { failed(text); });
  };
  auto body = [run = run_, task = std::move(task), finish, give_up]() mutable {
    try {
      finish(task(JobContext(run)));
    } catch (const Cancelled&) {
      finish([] {});
    } catch (const std::bad_alloc&) {
      give_up("There is not enough memory for this. Close other models or programs and try again.");
    } catch (const std::exception& error) {
      give_up(error.what());
    }
    task = nullptr;
    JobThreadCount::instance().add(-1);
  };
  JobThreadCount::instance().add(1);
  try {
    run_detached(std::move(body));
  } catch (const std::system_error& error) {
    JobThreadCount::instance().add(-1);
    give_up(std::string("Could not start a thread: ") + error.what());
  }
  if (list_ && !title.isEmpty()) {
    list_->running_.append(this);
    emit list_->changed();
  }
}

void Job::retire() {
  if (!run_) return;
  const std::shared_ptr<JobRun> run = std::exchange(run_, nullptr);
  std::deque<std::function<void()>> dropped;
  {
    const std::scoped_lock lock(run->mutex);
    std::exchange(run->mailbox, nullptr)->deleteLater();
    dropped.swap(run->updates);
  }
  run->stop.request_stop();
  if (list_ && list_->running_.removeOne(this)) emit list_->changed();
}

void Job::cancel() {
  if (!run_) return;
  retire();
  emit cancelled();
}

QString Job::detail() const {
  if (!run_) return {};
  const std::scoped_lock lock(run_->mutex);
  return run_->detail;
}

double Job::fraction() const { return run_ ? run_->fraction.load() : -1; }

bool Job::wait_for_all(std::chrono::milliseconds patience) {
  return JobThreadCount::instance().wait_for_none(patience);
}

}  // namespace litelens::ui
