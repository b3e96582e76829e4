#pragma once

#include <string_view>

#include "core/analysis/inspect/port_shapes.h"
#include "core/model/model.h"
#include "core/profile/profile.h"
#include "ui/tables/item_table_model.h"

namespace litelens::ui {

// A subgraph's tensors, with what a profile knows of them.
class TensorTableModel : public ItemTableModel {
  Q_OBJECT

 public:
  enum ColumnId {
    kIndex,
    kName,
    kType,
    kShape,
    kMin,
    kMax,
    kHistogram,
    kClippedLow,
    kClippedHigh,
    kSteps,
    kBytes,
    kScale,
    kZeroPoint,
    kAxis,
    kRole,
  };

  explicit TensorTableModel(QObject* parent = nullptr);

  // The graph must outlive its use here. Drops the profile.
  void set_graph(const Subgraph& graph);

  // Null for none. `settled` once its numbers no longer change.
  void set_profile(ProfilePtr profile, bool settled);

  const Counts* counts(int item) const override;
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
  const TensorProfile* profile_of(int item) const;
  const TensorStatistics* statistics_of(int item) const;
  double profiled_number(int item, int column) const;
  QString quantization_text(const Tensor& tensor, int column) const;

  const Subgraph* graph_ = nullptr;
  std::shared_ptr<const WorkedOutOutputs> worked_out_ = std::make_shared<WorkedOutOutputs>();
  std::vector<std::string_view> roles_;
  ProfilePtr profile_;
  bool has_steps_ = false;
  bool has_quantization_ = false;
};

}  // namespace litelens::ui
