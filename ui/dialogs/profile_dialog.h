#pragma once

#include <QDialog>

#include "ui/document/document.h"
#include "ui/document/profile_runner.h"

class QCheckBox;
class QComboBox;
class QPlainTextEdit;
class QPushButton;
class QSpinBox;

namespace litelens::ui {

class DatasetForm;

// Profile > Run and Predict. It can be accepted only with a dataset that fits and a graph that can
// run.
class ProfileDialog : public QDialog {
  Q_OBJECT
 public:
  ProfileDialog(Document& document, QWidget* parent = nullptr, bool predict_only = false);

  // In place of open(): accepts itself for these samples if the last choices serve for them, and
  // opens only if something must be asked.
  void try_samples(const std::filesystem::path& path);

  ProfilePlan plan() const;
  void accept() override;

 signals:
  void raw_files_requested(const litelens::DatasetPtr& dataset);

 private:
  QWidget* make_options_row();
  void follow_graph();
  void check_operators();
  void update_buttons();

  ModelPtr model_;
  Job operators_job_;
  bool predict_only_;
  bool runnable_ = false;
  QComboBox* graph_;
  QPlainTextEdit* refusals_;
  DatasetForm* form_;
  QSpinBox* bins_ = nullptr;
  QSpinBox* threads_ = nullptr;
  QCheckBox* single_pass_ = nullptr;
  QCheckBox* keep_state_ = nullptr;
  QCheckBox* feed_state_ = nullptr;
  QPushButton* save_raw_ = nullptr;
  QPushButton* run_ = nullptr;
};

// So that the dialog offers to run these samples again, as they were run.
void remember_run_choice(const Model& model, const DocumentDataset& samples);

}  // namespace litelens::ui
