#pragma once

#include "ui/tables/table_panel.h"

namespace litelens::ui {

// The operators of the current subgraph. Choosing a row selects its operator.
class OperatorTablePanel : public TablePanel {
  Q_OBJECT

 public:
  explicit OperatorTablePanel(Document& document, QWidget* parent = nullptr);

 protected:
  void refresh(Changes changes) override;

 private:
  Job costs_job_;
};

}  // namespace litelens::ui
