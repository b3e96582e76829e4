#pragma once

#include <QObject>

#include "ui/rewrite/rewrite_runner.h"
#include "ui/window/workspace.h"

namespace litelens::ui {

class Workbench;

// Model > Quantize and Edit, from the dialog to the result's own tab.
class RewriteCommands : public QObject {
  Q_OBJECT
 public:
  RewriteCommands(Workspace& workspace, Workbench& workbench, QWidget* window);

  // Answers the requests of its panels, and opens what it writes.
  void adopt(ModelTab& tab);

  void ask_and_quantize(ModelTab& tab, const std::vector<int>& keep_float = {});
  void ask_and_edit(ModelTab& tab, const EditRequest& start);

 private:
  // In the model's own tab, which is opened if need be.
  void in_tab_of(const ModelPtr& model, ModelTab& asking, std::function<void(ModelTab&)> act);
  void show_written(const WrittenModel& written);

  Workspace& workspace_;
  Workbench& workbench_;
  QWidget* window_;
};

}  // namespace litelens::ui
