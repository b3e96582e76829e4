#pragma once

#include <QTimer>
#include <QWidget>
#include <chrono>

#include "ui/document/document.h"

namespace litelens::ui {

// A panel that follows its document only while it is shown, and a running profile only every so
// often, which leaves the cores to the profiler.
class DocumentPanel : public QWidget {
  Q_OBJECT

 protected:
  // Since the last refresh. At the first one, and with another subgraph, everything has changed.
  struct Changes {
    bool subgraph = false;
    bool selection = false;
    bool profile = false;
  };

  DocumentPanel(Document& document, std::chrono::milliseconds live_interval, QWidget* parent);

  Document& document() const { return document_; }
  bool is_profiling() const { return document_.profiling().state == ProfileState::Running; }

  // The first profiled tensor that an operator computes, which is more telling than an input, for a
  // panel to show while nothing is selected. kNone without a profile.
  int first_activation() const;

  virtual void refresh(Changes changes) = 0;

  // For a change of the panel's own: refreshes now, or when it is next shown.
  void request_refresh();

  void showEvent(QShowEvent* event) override;

 private:
  void follow_profile();

  Document& document_;
  Changes pending_{true, true, true};
  QTimer live_pause_;
  bool showed_running_ = false;
};

}  // namespace litelens::ui
