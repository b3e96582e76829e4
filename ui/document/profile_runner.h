#pragma once

#include <QObject>
#include <optional>

#include "core/predict/kept_run.h"
#include "ui/document/document.h"

namespace litelens::ui {

struct ProfilePlan {
  DatasetPtr dataset;
  ProfileOptions options;
  bool predict_only = false;
};

// Fills a document's profile and predictions live from a run, or its profile from a file.
class ProfileRunner : public QObject {
  Q_OBJECT
 public:
  explicit ProfileRunner(Document& document);

  // If the run does not finish, an earlier complete profile comes back.
  void run(const ProfilePlan& plan);
  void run_on_sample_data();

  // Predicts the same samples again. The files are kept for later runs only if they fit.
  void predict_with(const AnswerFiles& files);
  const AnswerFiles& answer_files() const { return files_; }

  void import_csv(const std::filesystem::path& path);

  // So that there is a histogram to see without a further click.
  void choose_tensor_to_watch(int subgraph);

  void cancel() { run_job_.cancel(); }
  bool is_running() const { return run_job_.is_running(); }
  const std::optional<ProfilePlan>& last_plan() const { return last_plan_; }

  // A finished run that is in no file yet, even while a new run is under way.
  ProfilePtr unexported() const { return unexported_.lock(); }
  void mark_exported(const ProfilePtr& profile);

 signals:
  void started();
  void profiled();
  void warned(const QStringList& warnings);

 private:
  void profile(const ProfilePlan& plan);
  void predict(const ProfilePlan& plan, const AnswerFiles& files);
  void begin_predictions(const ProfilePlan& plan);
  void show_predictions(std::shared_ptr<const Predictions> predictions, bool running);
  void complete(DocumentProfile profiling);
  void warn_of(const QStringList& warnings);
  void abandon();

  Document& document_;
  Job run_job_;
  Job read_job_;
  std::optional<ProfilePlan> last_plan_;
  AnswerFiles files_;
  DocumentPredictions earlier_predictions_;
  DocumentProfile earlier_;
  DocumentDataset earlier_samples_;
  std::weak_ptr<const Profile> unexported_;
};

}  // namespace litelens::ui
