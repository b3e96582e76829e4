#pragma once

#include "core/analysis/inspect/statistics.h"
#include "ui/tables/item_table_model.h"

namespace litelens::ui {

// A constant's channels: the scale and zero point of each, and the real values that it holds.
class ChannelTableModel : public ItemTableModel {
  Q_OBJECT

 public:
  enum ColumnId { kChannel, kScale, kZeroPoint, kMin, kMax, kSteps };

  explicit ChannelTableModel(QObject* parent = nullptr);

  // The tensor must outlive its use here.
  void set_channels(const Tensor& tensor, std::vector<ValueRange> ranges);
  const std::vector<ValueRange>& ranges() const { return ranges_; }

  bool has_column(int column) const override;

 protected:
  QString text(int item, int column) const override;
  double number(int item, int column) const override;

 private:
  const Quantization* quantization_ = nullptr;  // Null unless it lists its own scales.
  std::vector<ValueRange> ranges_;
};

}  // namespace litelens::ui
