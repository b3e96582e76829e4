#pragma once

#include <QDialog>

#include "core/formats/open_model.h"
#include "ui/document/compare_runner.h"
#include "ui/document/document.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QTimer;
class QVBoxLayout;

namespace litelens::ui {

class DatasetForm;

// Asks for the other model and a dataset. It pairs the two in the background as soon as a file is
// named, so that what is wrong with it shows before any dataset is chosen.
class CompareDialog : public QDialog {
  Q_OBJECT
 public:
  explicit CompareDialog(Document& document, QWidget* parent = nullptr);

  ComparePlan plan() const;
  void accept() override;

 private:
  struct Pairing {
    std::vector<ModelEntry> entries;  // Of a file with several models.
    ComparisonPtr comparison;
    std::string refusal;  // Why there is no comparison, or why it cannot take a dataset.
    bool precision_differs = false;
  };

  static Pairing pair_with(const ModelPtr& model, int subgraph, const std::filesystem::path& path,
                           const std::string& entry, bool swapped, const Progress& progress);

  QWidget* make_model_row();
  void browse();
  void forget_pairing();
  void pair();
  void show_pairing(Pairing pairing);
  void set_status(const QString& text, const char* role);
  void rebuild_form();
  void update_buttons();

  ModelPtr model_;
  int subgraph_;
  Job job_;
  Pairing pairing_;
  bool swapped_ = false;
  bool dataset_was_decided_ = false;
  QTimer* pause_;
  QLineEdit* path_ = nullptr;
  QComboBox* entry_ = nullptr;
  QLabel* status_;
  QPushButton* swap_;
  QCheckBox* use_dataset_;
  QCheckBox* for_candidate_;
  QVBoxLayout* form_layout_;
  QWidget* hint_;
  DatasetForm* form_ = nullptr;
  QPushButton* run_ = nullptr;
};

// The model's entry, or else its file's name.
QString compared_name(const Model& model);

}  // namespace litelens::ui
