#pragma once

#include "ui/rewrite/rewrite_dialog.h"
#include "ui/rewrite/rewrite_runner.h"

class QCheckBox;
class QComboBox;

namespace litelens::ui {

class DatasetForm;

// Model > Quantize.
class QuantizeDialog : public RewriteDialog {
  Q_OBJECT
 public:
  // It starts from `last`, with `keep_float` added to its nodes.
  QuantizeDialog(Document& document, const QuantizePlan& last, const std::vector<int>& keep_float,
                 QWidget* parent = nullptr);

  // Fails on a node that the graph lacks.
  QuantizePlan plan() const;

  void accept() override;

 private:
  void add_rows(const QuantizeOptions& last);
  void follow_graph();
  void check();

  Document& document_;
  Job check_job_;
  QComboBox* graph_;
  DatasetForm* dataset_;
  QComboBox* scheme_ = nullptr;
  QComboBox* io_ = nullptr;
  QComboBox* method_ = nullptr;
  QLineEdit* keep_float_ = nullptr;
  QLineEdit* profile_ = nullptr;
  QCheckBox* keep_state_ = nullptr;
  QCheckBox* feed_state_ = nullptr;
};

}  // namespace litelens::ui
