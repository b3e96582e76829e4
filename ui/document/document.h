#pragma once

#include <QObject>
#include <functional>
#include <memory>
#include <vector>

#include "core/analysis/health/edit_request.h"
#include "core/model/model.h"
#include "core/run/compiled_model.h"
#include "ui/document/job.h"

namespace litelens {
class Dataset;           // core/dataset/dataset.h
struct Finding;          // core/analysis/health/finding.h
struct Predictions;      // core/predict/predictor.h
struct Profile;          // core/profile/profile.h
struct Target;           // core/analysis/targets/target.h
struct Verdict;          // core/analysis/targets/verdict.h
class WorkedOutOutputs;  // core/analysis/inspect/port_shapes.h
}  // namespace litelens

namespace litelens::ui {

class CompareRunner;  // ui/document/compare_runner.h
class ProfileRunner;  // ui/document/profile_runner.h

// An operator or a tensor of the current subgraph, never both; or nothing.
struct Selection {
  int op = kNone;
  int tensor = kNone;

  bool empty() const { return op == kNone && tensor == kNone; }
  bool operator==(const Selection&) const = default;
};

enum class ProfileState {
  None,
  Running,  // The profile is null until the first snapshot.
  Partial,  // The last snapshot of a run that was cancelled or failed.
  Finished,
  Imported,
};

struct DocumentProfile {
  ProfileState state = ProfileState::None;
  std::shared_ptr<const Profile> profile;
  std::shared_ptr<const Dataset> dataset;  // What it was measured on; null if it was imported.
};

// The samples that the model can be run on.
struct DocumentDataset {
  std::shared_ptr<const Dataset> dataset;
  int subgraph = 0;  // Whose inputs it was opened for.
  bool keep_state = false;
};

struct DocumentPredictions {
  std::shared_ptr<const Predictions> predictions;  // Null until the first sample has run.
  DocumentDataset samples;
  bool running = false;
};

// Against another model: SQNR in dB by operator of this model, NaN where there is none.
struct OperatorErrors {
  int subgraph = 0;
  std::vector<double> own_db;
  std::vector<double> accumulated_db;
};

// One open model and all that is known of it. Panels meet here and nowhere else. The model never
// changes: a reload makes a new document with new panels. A document outlives its panels.
class Document : public QObject {
  Q_OBJECT
 public:
  explicit Document(ModelPtr model, QObject* parent = nullptr);
  ~Document() override;

  const Model& model() const { return *model_; }
  const ModelPtr& model_ptr() const { return model_; }

  // For running it: weights are packed once, however many samples are looked at.
  const CompiledModel& compiled() const { return compiled_; }

  // The file's name, or the entry's inside a container.
  QString name() const;

  // "<model stem><suffix>" beside the model, to suggest in a save dialog.
  std::filesystem::path suggested_path(std::string_view suffix) const;

  int subgraph() const { return subgraph_; }
  const Subgraph& graph() const { return model_->subgraphs[subgraph_]; }
  void set_subgraph(int subgraph) { select(subgraph, {}); }

  // Of the current subgraph, and never null: shapes that the file leaves out, once they are known.
  const std::shared_ptr<const WorkedOutOutputs>& worked_out() const { return worked_out_; }
  void set_worked_out(std::shared_ptr<const WorkedOutOutputs> outputs);
  const Tensor& shown_tensor(int index) const;

  // An index that is out of range selects nothing.
  const Selection& selection() const { return selection_; }
  void select(int subgraph, Selection selection);
  void select_operator(int op) { select(subgraph_, {.op = op}); }
  void select_tensor(int tensor) { select(subgraph_, {.tensor = tensor}); }
  void clear_selection() { select(subgraph_, {}); }

  // Fails for the path of a model or a sample that is in use now. It may be called on any thread.
  std::function<void(const std::filesystem::path&)> overwrite_guard() const;

  // For a Job's constructor.
  JobList& jobs() { return jobs_; }

  // They fill the profile and the comparison, whichever panels exist.
  ProfileRunner& profiler() const { return *profiler_; }
  CompareRunner& comparer() const { return *comparer_; }

  const DocumentDataset& samples() const { return samples_; }
  void set_samples(DocumentDataset samples);

  // Null unless it is for the current subgraph.
  std::shared_ptr<const Dataset> dataset() const;

  // Which of the samples panels show. It stays below their number, if there are any.
  std::size_t current_sample() const { return current_sample_; }
  void set_current_sample(std::size_t sample);

  // One of another dataset, which then becomes the current one.
  void choose_sample(const DocumentDataset& samples, std::size_t sample);

  // Of the last run, with or without a profile. A run that ended early leaves those so far.
  const DocumentPredictions& predicting() const { return predicting_; }
  void set_predicting(DocumentPredictions predicting);

  // Of whichever subgraph was profiled; see Profile::subgraph.
  const DocumentProfile& profiling() const { return profiling_; }
  void set_profiling(DocumentProfile profiling);

  // Null unless the current subgraph is the one that was profiled.
  const Profile* profile() const;

  // What the badges, the placement and the findings are about. At first, the one last chosen.
  const Target& target() const { return *target_; }
  void set_target(const Target& target);

  // The target's. Null until the checks have got that far.
  const std::shared_ptr<const Verdict>& verdict() const { return verdict_; }
  void set_verdict(std::shared_ptr<const Verdict> verdict);

  // Never null. The target's, the structure's, the weights' and the profile's, the worst first;
  // they grow until checks_done().
  const std::shared_ptr<const std::vector<Finding>>& findings() const { return findings_; }
  bool checks_done() const { return checks_done_; }
  void set_findings(std::vector<Finding> findings, bool done);

  // Null without a comparison.
  const std::shared_ptr<const OperatorErrors>& operator_errors() const { return errors_; }
  void set_operator_errors(std::shared_ptr<const OperatorErrors> errors);

  // A passing line in the status bar.
  void announce(const QString& message) { emit announced(message); }

  // As Profile > Run, for an empty panel's button.
  void request_profile() { emit profile_requested(); }
  void request_predictions() { emit predictions_requested(); }

 signals:
  // Both fire after the subgraph and the selection are set; selection_changed follows every
  // subgraph_changed.
  void subgraph_changed();
  void selection_changed();

  // Another dataset, or another current sample.
  void sample_changed();

  // About 15 times a second during a run, and whenever its state changes.
  void profile_changed();
  void predictions_changed();

  void shapes_changed();
  void target_changed();
  void verdict_changed();
  void findings_changed();
  void operator_errors_changed();
  void announced(const QString& message);
  void profile_requested();
  void predictions_requested();

  // A panel asks for Model > Edit or Quantize, of this model or of one that it is compared with.
  void edit_requested(const litelens::ModelPtr& model, const litelens::EditRequest& request);
  void quantize_requested(const litelens::ModelPtr& model, const std::vector<int>& keep_float);

 private:
  ModelPtr model_;
  CompiledModel compiled_{model_};
  int subgraph_ = 0;
  Selection selection_;
  std::shared_ptr<const WorkedOutOutputs> worked_out_;
  JobList jobs_;
  DocumentDataset samples_;
  std::size_t current_sample_ = 0;
  DocumentProfile profiling_;
  DocumentPredictions predicting_;
  const Target* target_;
  std::shared_ptr<const Verdict> verdict_;
  std::shared_ptr<const std::vector<Finding>> findings_;
  bool checks_done_ = false;
  std::shared_ptr<const OperatorErrors> errors_;
  std::unique_ptr<ProfileRunner> profiler_;
  std::unique_ptr<CompareRunner> comparer_;
};

}  // namespace litelens::ui
