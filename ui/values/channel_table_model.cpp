#include "ui/values/channel_table_model.h"

#include <cmath>

#include "core/model/affine.h"
#include "ui/plots/brief_text.h"

namespace litelens::ui {

ChannelTableModel::ChannelTableModel(QObject* parent)
    : ItemTableModel(
          {{tr("Channel"), Column::Kind::Number, "000000"},
           {tr("Scale"), Column::Kind::Number, "0.00039216"},
           {tr("Zero point"), Column::Kind::Number, "-32768"},
           {tr("Min"), Column::Kind::Number, "-0.0001234", tr("The channel's lowest real value")},
           {tr("Max"), Column::Kind::Amount, "-0.0001234", tr("The channel's highest real value")},
           {tr("Steps"), Column::Kind::Number, "00000",
            tr("The integers from min to max. A channel with few has lost its precision.")}},
          parent) {}

void ChannelTableModel::set_channels(const Tensor& tensor, std::vector<ValueRange> ranges) {
  beginResetModel();
  const Quantization& quantization = tensor.quantization;
  const bool listed = quantization.kind == Quantization::Kind::PerTensor ||
                      (quantization.kind == Quantization::Kind::PerAxis &&
                       quantization.scales.size() == ranges.size());
  quantization_ = listed ? &quantization : nullptr;
  ranges_ = std::move(ranges);
  end_reset(static_cast<int>(ranges_.size()));
}

bool ChannelTableModel::has_column(int column) const {
  return quantization_ != nullptr || column == kChannel || column == kMin || column == kMax;
}

double ChannelTableModel::number(int item, int column) const {
  const ValueRange& range = ranges_[item];
  if (column == kChannel) return item;
  if (column == kMin) return range.min;
  if (column == kMax) return range.max;
  if (quantization_ == nullptr) return NAN;
  const int own = quantization_->scales.size() == 1 ? 0 : item;
  const double scale = quantization_->scales[own];
  if (column == kScale) return scale;
  if (column == kZeroPoint) return affine_of(*quantization_, own).zero_point;
  return std::round((range.max - range.min) / std::abs(scale)) + 1;
}

QString ChannelTableModel::text(int item, int column) const {
  const double value = number(item, column);
  if (!has_column(column) || (std::isnan(value) && column != kScale)) return {};
  return brief_number(value, column == kScale ? 5 : 4);
}

}  // namespace litelens::ui
