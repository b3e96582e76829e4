#pragma once

#include "ui/tables/table_panel.h"

namespace litelens::ui {

// The tensors of the current subgraph. Choosing a row selects its tensor.
class TensorTablePanel : public TablePanel {
  Q_OBJECT

 public:
  explicit TensorTablePanel(Document& document, QWidget* parent = nullptr);

 protected:
  void refresh(Changes changes) override;
};

}  // namespace litelens::ui
