#pragma once

#include <map>
#include <tuple>

#include "ui/values/inspector_panel.h"

namespace litelens {
struct ValueStatistics;
}

namespace litelens::ui {

class FigureFrame;
class HistogramPlot;
class TensorChooser;
struct Distribution;

// The histogram and statistics of the selected constant or profiled activation. Pinned tensors stay
// overlaid while others are selected.
class HistogramPanel : public InspectorPanel {
  Q_OBJECT

 public:
  explicit HistogramPanel(Document& document, QWidget* parent = nullptr);

  QList<QAction*> menu_actions() const;

 protected:
  void refresh(Changes changes) override;

 private:
  using Key = std::tuple<int, int, Reading>;  // Subgraph and tensor.

  void choose_tensor();
  void show_tensors(int tensor);
  Key key_of(int tensor) const;
  bool has_statistics(int tensor);
  std::optional<Distribution> distribution_of(int tensor) const;
  void explain_absence(int tensor);
  void set_pinned(bool pinned);

  TensorChooser* chooser_;
  HistogramPlot* plot_;
  FigureFrame* frame_;
  QWidget* reading_buttons_;
  QWidget* unpin_button_ = nullptr;
  QAction* pin_action_;
  QAction* unpin_all_action_;
  QAction* markers_action_;
  QAction* copy_action_;

  std::vector<int> pinned_;
  std::map<Key, std::shared_ptr<const ValueStatistics>> statistics_;
  std::optional<Key> plotted_;
  bool had_profile_ = false;
};

}  // namespace litelens::ui
