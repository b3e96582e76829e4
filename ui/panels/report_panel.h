#pragma once

#include <QWidget>

#include "ui/document/document.h"

class QCheckBox;

namespace litelens::ui {

class TextView;

// The report of `litelens-cli analyze`.
class ReportPanel : public QWidget {
  Q_OBJECT
 public:
  explicit ReportPanel(Document& document, QWidget* parent = nullptr);

  QList<QAction*> menu_actions() const { return actions(); }

  // Asks where, and saves the report with or without GPU warnings, as it is shown.
  void save();

 private:
  void load();

  Document& document_;
  Job load_job_;
  Job save_job_;
  QCheckBox* with_gpu_;
  TextView* view_;
};

}  // namespace litelens::ui
