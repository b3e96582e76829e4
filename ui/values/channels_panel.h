#pragma once

#include "ui/values/inspector_panel.h"

class QSplitter;

namespace litelens::ui {

class ChannelTableModel;
class ElidedLabel;
class ItemTableView;
class SeriesPlot;
class TensorChooser;

// The selected weights by output channel: a table of scales, zero points and ranges, and a chart of
// the ranges against what the integers could hold.
class ChannelsPanel : public InspectorPanel {
  Q_OBJECT

 public:
  explicit ChannelsPanel(Document& document, QWidget* parent = nullptr);

  QList<QAction*> menu_actions() const;

 protected:
  void refresh(Changes changes) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  void share_room();
  void read_channels(int tensor, int axis);
  void show_channels(int tensor, int axis);

  TensorChooser* chooser_;
  ElidedLabel* summary_;
  ChannelTableModel* model_;
  ItemTableView* table_;
  SeriesPlot* plot_;
  QSplitter* splitter_;
  QAction* scales_action_;
  QWidget* scales_button_;
  const Tensor* shown_ = nullptr;
};

}  // namespace litelens::ui
