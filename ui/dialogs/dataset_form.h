#pragma once

#include <QVariantMap>
#include <QWidget>
#include <memory>
#include <vector>

#include "core/dataset/dataset.h"
#include "ui/document/job.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QSpinBox;
class QTimer;
class QVBoxLayout;

namespace litelens::ui {

class InputForm;
class SamplePreviewView;

// Asks where each input's samples are and how to prepare them. It opens the dataset in the
// background as the answers change, and shows a prepared sample or what is wrong.
class DatasetForm : public QWidget {
  Q_OBJECT
 public:
  // Starts from the last choice for this model.
  DatasetForm(ModelPtr model, int subgraph, QWidget* parent = nullptr);
  ~DatasetForm() override;

  // The inputs that `state_links` feed are not asked for.
  void set_subgraph(int subgraph, std::vector<StateLink> state_links = {});

  // For the first input, in place of random data or the last choice's path.
  void set_path(const std::filesystem::path& path);

  // The inputs of a second model, for samples that do not fit this one's.
  void set_twin_inputs(std::vector<InputSpec> inputs);
  bool dataset_is_for_twin() const { return is_for_twin_; }

  // Null until the answers make a dataset that has been checked.
  const DatasetPtr& dataset() const { return dataset_; }

  // Call it when the user goes ahead.
  void remember() const;

 signals:
  void dataset_changed();

  // The answers have been checked, whatever the outcome.
  void checked();

 private:
  QWidget* make_random_row();
  QWidget* make_picker_row();
  void show_inputs_from(std::size_t first);
  void use_for_all_inputs();
  void restore();
  void edited();
  void check();
  DatasetRequest request() const;
  void set_result(DatasetPtr dataset, const QString& text, const char* role);

  ModelPtr model_;
  int subgraph_ = 0;
  std::vector<StateLink> state_links_;
  std::vector<InputSpec> specs_;
  std::vector<InputSpec> twin_specs_;
  bool is_for_twin_ = false;
  std::vector<QVariantMap> choices_;  // One for each input.
  std::vector<InputForm*> cards_;     // For all inputs if they are few, or else for the picked one.
  DatasetPtr dataset_;
  JobList jobs_;
  Job job_{jobs_};
  QTimer* pause_;
  QVBoxLayout* inputs_layout_;
  QComboBox* picker_ = nullptr;
  QCheckBox* skip_bad_;
  QCheckBox* random_ = nullptr;
  QSpinBox* random_samples_ = nullptr;
  QLineEdit* random_min_ = nullptr;
  QLineEdit* random_max_ = nullptr;
  QLabel* status_;
  SamplePreviewView* preview_;
};

// Makes it the choice that a form for this model starts from.
void remember_dataset_choice(const Model& model, int subgraph, const DatasetRequest& request);

// Where the settings keep a remembered choice, such as one model's.
QString dataset_setting_key(const std::string& identity);

}  // namespace litelens::ui
