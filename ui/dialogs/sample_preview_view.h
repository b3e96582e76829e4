#pragma once

#include <QWidget>

#include "core/dataset/dataset.h"
#include "ui/document/job.h"

class QComboBox;
class QLabel;
class QSpinBox;

namespace litelens::ui {

class SamplePicture;

// One sample as the model will get it, with a way to step through the others.
class SamplePreviewView : public QWidget {
  Q_OBJECT
 public:
  SamplePreviewView(JobList& jobs, QWidget* parent);

  // Null empties the view.
  void set_dataset(DatasetPtr dataset);

 private:
  void load();

  Job job_;
  DatasetPtr dataset_;
  SamplePicture* picture_;
  QSpinBox* sample_;
  QComboBox* input_;
  QLabel* caption_;
};

}  // namespace litelens::ui
