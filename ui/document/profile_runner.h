#pragma once

#include <QObject>
#include <optional>

#include "core/profile/profiler.h"
#include "ui/document/document.h"

namespace litelens::ui {

struct ProfilePlan {
  DatasetPtr dataset;
  ProfileOptions options;
};

// Fills a document's profile: live from a run, or from a file.
class ProfileRunner : public QObject {
  Q_OBJECT
 public:
  explicit ProfileRunner(Document& document);

  // If the run does not finish, an earlier complete profile comes back.
  void run(const ProfilePlan& plan);
  void run_on_sample_data();
  void import_csv(const std::filesystem::path& path);

  void cancel() { run_job_.cancel(); }
  bool is_running() const { return run_job_.is_running(); }
  const std::optional<ProfilePlan>& last_plan() const { return last_plan_; }

  // A finished run that is in no file yet, even while a new run is under way.
  ProfilePtr unexported() const { return unexported_.lock(); }
  void mark_exported(const ProfilePtr& profile);

 signals:
  void started();
  void warned(const QStringList& warnings);

 private:
  void choose_tensor_to_watch(int subgraph);
  void complete(DocumentProfile profiling);
  void abandon();

  Document& document_;
  Job run_job_;
  Job read_job_;
  std::optional<ProfilePlan> last_plan_;
  DocumentProfile earlier_;
  DocumentDataset earlier_samples_;
  std::weak_ptr<const Profile> unexported_;
};

}  // namespace litelens::ui
