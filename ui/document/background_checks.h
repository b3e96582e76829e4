#pragma once

#include <memory>

#include "core/analysis/health/finding.h"
#include "ui/document/document.h"

namespace litelens::ui {

// Keeps a document's verdict and findings up to date, and belongs to it.
class BackgroundChecks : public QObject {
  Q_OBJECT
 public:
  // Starts the checks that read only the graph, and checks each profile as it is completed.
  explicit BackgroundChecks(Document& document);

  // Reads every weight, so the window leaves it until its first frame is up.
  void check_weights();

  bool graph_checked() const { return graph_checked_ && target_checked_; }

 private:
  void check_graph();
  void work_out_shapes();
  void check_target();
  void check_new_profile();
  void publish();

  Document& document_;
  Job graph_job_;
  Job shapes_job_;
  Job target_job_;
  Job weights_job_;
  Job profile_job_;
  Findings of_graph_;
  Findings of_target_;
  Findings of_weights_;
  Findings of_profile_;
  bool graph_checked_ = false;
  bool target_checked_ = false;
  bool weights_started_ = false;
  std::shared_ptr<const Profile> checked_profile_;
};

}  // namespace litelens::ui
