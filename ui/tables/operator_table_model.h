#pragma once

#include "core/analysis/inspect/costs.h"
#include "core/analysis/inspect/port_shapes.h"
#include "core/analysis/targets/verdict.h"
#include "ui/tables/item_table_model.h"

namespace litelens::ui {

// A subgraph's operators, with their costs, measured times and placement on the target.
class OperatorTableModel : public ItemTableModel {
  Q_OBJECT

 public:
  enum ColumnId {
    kIndex,
    kOperator,
    kName,
    kShape,
    kMacs,
    kWeights,
    kTime,
    kTimeShare,
    kPlacement,
    kVersion,
    kInputs,
    kOutputs,
  };

  explicit OperatorTableModel(QObject* parent = nullptr);

  // Always the same model, which must outlive its use here. Drops the times.
  void set_graph(const Model& model, int subgraph);

  // Their cells are blank until then.
  void set_costs(std::vector<std::vector<OperatorCost>> costs);

  // By operator; empty for none. `settled` once they no longer change.
  void set_seconds(std::vector<double> seconds, bool settled);
  void set_verdict(const std::shared_ptr<const Verdict>& verdict);

  bool has_column(int column) const override;

  // Of the current graph.
  void set_worked_out(const std::shared_ptr<const WorkedOutOutputs>& outputs);

 protected:
  QString text(int item, int column) const override;
  double number(int item, int column) const override;
  std::string sort_text(int item, int column) const override;
  std::string search_text(int item) const override;
  QString tooltip(int item, int column) const override;
  QColor color(int item, int column) const override;

 private:
  OperatorCost cost_of(int item) const;
  const NodeVerdict* node_verdict(int item) const;

  const Subgraph* graph_ = nullptr;
  std::shared_ptr<const WorkedOutOutputs> worked_out_ = std::make_shared<WorkedOutOutputs>();
  int subgraph_ = 0;
  bool has_macs_ = true;
  bool has_versions_ = true;
  std::vector<std::vector<OperatorCost>> costs_;
  std::vector<double> seconds_;
  double total_seconds_ = 0;
  std::shared_ptr<const Verdict> verdict_;
};

}  // namespace litelens::ui
