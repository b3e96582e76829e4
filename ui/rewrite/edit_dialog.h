#pragma once

#include "core/analysis/health/edit_request.h"
#include "ui/document/document.h"
#include "ui/rewrite/rewrite_dialog.h"

class QCheckBox;
class QComboBox;

namespace litelens::ui {

// Model > Edit, and a finding's Fix.
class EditDialog : public RewriteDialog {
  Q_OBJECT
 public:
  EditDialog(Document& document, const EditRequest& start, QWidget* parent = nullptr);

  EditRequest request() const;

 private:
  QLineEdit* add_cut_row(const QString& label, const char* name, const QString& hint,
                         const std::vector<std::string>& words, int selected);
  void check();

  ModelPtr model_;
  int subgraph_;
  QLineEdit* inputs_ = nullptr;
  QLineEdit* outputs_ = nullptr;
  QLineEdit* shapes_ = nullptr;
  QComboBox* io_ = nullptr;
  QCheckBox* split_ = nullptr;
  QCheckBox* for_gpu_ = nullptr;
};

}  // namespace litelens::ui
