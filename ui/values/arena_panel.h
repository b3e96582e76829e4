#pragma once

#include "ui/values/inspector_panel.h"

class QLabel;

namespace litelens {
struct MicroVerdict;  // core/analysis/targets/micro/micro.h
}

namespace litelens::ui {

class ArenaPlot;

// How TFLite Micro would lay out its arena, whichever target is chosen.
class ArenaPanel : public InspectorPanel {
  Q_OBJECT

 public:
  explicit ArenaPanel(Document& document, QWidget* parent = nullptr);

  QList<QAction*> menu_actions() const;

 protected:
  void refresh(Changes changes) override;

 private:
  void take_verdict(std::shared_ptr<const MicroVerdict> verdict);
  void show_refusal();

  QLabel* title_;
  ArenaPlot* plot_;
  QAction* peak_action_;
  std::shared_ptr<const MicroVerdict> verdict_;
};

}  // namespace litelens::ui
