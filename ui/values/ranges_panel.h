#pragma once

#include "ui/values/inspector_panel.h"

namespace litelens::ui {

class ElidedLabel;
class SeriesPlot;

// Every profiled activation's range, in the order in which the network computes them. A click
// selects the tensor.
class RangesPanel : public InspectorPanel {
  Q_OBJECT

 public:
  explicit RangesPanel(Document& document, QWidget* parent = nullptr);

  QList<QAction*> menu_actions() const;

 protected:
  void refresh(Changes changes) override;

 private:
  void show_profile(const Profile& profile);
  void show_selection();
  QString describe(int position) const;

  ElidedLabel* title_;
  SeriesPlot* plot_;
  std::vector<int> tensors_;  // By position.
};

}  // namespace litelens::ui
