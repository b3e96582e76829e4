#include "ui/tables/tensor_table_model.h"

#include <fmt/format.h>

#include <QColor>
#include <cmath>

#include "core/analysis/inspect/overview.h"
#include "core/analysis/inspect/tensor_table.h"
#include "core/base/text.h"
#include "core/model/affine.h"
#include "core/model/numbering.h"
#include "ui/plots/brief_text.h"
#include "ui/tables/profile_rows.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

std::vector<ItemTableModel::Column> tensor_columns() {
  using Kind = ItemTableModel::Column::Kind;
  const auto tr = [](const char* text) { return TensorTableModel::tr(text); };
  return {
      {tr("Number"), Kind::Number, "T00000"},
      {tr("Name"), Kind::Text, "model/conv2d_1/BiasAdd"},
      {tr("Type"), Kind::Text, "bfloat16"},
      {tr("Shape"), Kind::Text, "1×112×112×160"},
      {tr("Min"), Kind::Number, "-0.000000", tr("The lowest real value over the dataset")},
      {tr("Max"), Kind::Amount, "-0.000000", tr("The highest real value over the dataset")},
      {tr("Histogram"), Kind::Sparkline, "0000000000",
       tr("From min to max, with square-root heights. Sorts by the width of the range.")},
      {tr("Clip low"), Kind::Amount, "<0.01%",
       tr("The share of values at the lowest integer. After a ReLU these are its zeros.")},
      {tr("Clip high"), Kind::Amount, "<0.01%", tr("The share of values at the highest integer")},
      {tr("Steps"), Kind::Number, "00000", tr("How many different integers occurred")},
      {tr("Bytes"), Kind::Amount, "1000.0 MiB"},
      {tr("Scale"), Kind::Number, "0.000392157", tr("real = scale × (stored − zero point)")},
      {tr("Zero point"), Kind::Number, "-32768"},
      {tr("Axis"), Kind::Number, "0, 1", tr("The quantized axis, with a scale for each channel")},
      {tr("Role"), Kind::Text, "activation"},
  };
}

bool has_own_scales(const Quantization& quantization) {
  using Kind = Quantization::Kind;
  return (quantization.kind == Kind::PerTensor || quantization.kind == Kind::PerAxis) &&
         !quantization.scales.empty();
}

}  // namespace

TensorTableModel::TensorTableModel(QObject* parent)
    : ItemTableModel(tensor_columns(), parent, TypedNumber::Of::Tensor) {}

void TensorTableModel::set_graph(const Subgraph& graph) {
  beginResetModel();
  graph_ = &graph;
  worked_out_ = std::make_shared<WorkedOutOutputs>();
  roles_ = tensor_roles(graph);
  profile_ = nullptr;
  has_steps_ = false;
  has_quantization_ = std::ranges::any_of(graph.tensors, &Tensor::is_quantized);
  end_reset(static_cast<int>(graph.tensors.size()));
}

void TensorTableModel::set_profile(ProfilePtr profile, bool settled) {
  if (!profile && !profile_) return;
  profile_ = std::move(profile);
  has_steps_ = profile_ && std::ranges::any_of(profile_->tensors, [](const TensorProfile& row) {
                 return row.statistics && row.statistics->steps;
               });
  columns_changed({kMin, kMax, kHistogram, kClippedLow, kClippedHigh, kSteps}, settled);
}

void TensorTableModel::set_worked_out(const std::shared_ptr<const WorkedOutOutputs>& outputs) {
  if (std::exchange(worked_out_, outputs) == outputs || outputs->empty()) return;
  texts_changed();
}

bool TensorTableModel::has_column(int column) const {
  if (column >= kMin && column <= kHistogram) return profile_ != nullptr;
  if (column >= kClippedLow && column <= kSteps) return has_steps_;
  return has_quantization_ || column < kScale || column > kAxis;
}

const TensorProfile* TensorTableModel::profile_of(int item) const {
  return profile_ ? profile_->find(item) : nullptr;
}

const TensorStatistics* TensorTableModel::statistics_of(int item) const {
  const TensorProfile* row = profile_row(profile_.get(), item);
  return row != nullptr && row->statistics ? &*row->statistics : nullptr;
}

const Counts* TensorTableModel::counts(int item) const {
  const TensorProfile* row = profile_of(item);
  return row != nullptr ? &row->counts : nullptr;
}

double TensorTableModel::profiled_number(int item, int column) const {
  const TensorProfile* row = profile_of(item);
  if (row == nullptr) return NAN;
  if (column == kMin) return row->min;
  if (column == kMax) return row->max;
  if (column == kHistogram) return row->max - row->min;
  if (!row->statistics || !row->statistics->steps) return NAN;
  const StepUse& steps = *row->statistics->steps;
  if (column == kSteps) return static_cast<double>(steps.used);
  return static_cast<double>(column == kClippedLow ? steps.at_lowest : steps.at_highest) /
         static_cast<double>(row->total);
}

double TensorTableModel::number(int item, int column) const {
  const Tensor& tensor = worked_out_->tensor(*graph_, item);
  const Quantization& quantization = tensor.quantization;
  switch (column) {
    case kIndex:
      return item;
    case kBytes:
      return static_cast<double>(tensor.bytes());
    case kScale:
      return has_own_scales(quantization) && quantization.scales.size() == 1
                 ? quantization.scales.front()
                 : NAN;
    case kZeroPoint: {
      const auto& points = quantization.zero_points;
      const bool alike = std::ranges::adjacent_find(points, std::not_equal_to()) == points.end();
      return has_own_scales(quantization) && alike ? affine_of(quantization).zero_point : NAN;
    }
    case kAxis:
      return quantization.kind == Quantization::Kind::PerAxis ? quantization.axis : double{NAN};
    default:
      return profiled_number(item, column);
  }
}

// For parameters that no single number can stand for.
QString TensorTableModel::quantization_text(const Tensor& tensor, int column) const {
  const Quantization& quantization = tensor.quantization;
  if (column == kAxis) {
    QStringList axes;
    for (const int axis : quantization.axes) axes << QString::number(axis);
    return axes.join(", ");
  }
  if (has_own_scales(quantization)) {
    return column == kScale ? qtext(counted(quantization.scales.size(), "scale")) : tr("varies");
  }
  return column == kScale && tensor.is_quantized()
             ? qtext(quantization_kind_name(quantization.kind))
             : QString();
}

std::string TensorTableModel::sort_text(int item, int column) const {
  const Tensor& tensor = worked_out_->tensor(*graph_, item);
  if (column == kName) return tensor.name;
  if (column == kShape) return tensor.is_shape_unknown ? "unknown" : shape_text_of(tensor);
  return std::string(column == kType ? type_name(tensor.type) : roles_[item]);
}

QString TensorTableModel::text(int item, int column) const {
  if (columns()[column].kind == Column::Kind::Text) return qtext(sort_text(item, column));
  if (column == kIndex) return qtext(tensor_number(item));
  if (column == kHistogram) return {};
  if ((column == kMin || column == kMax) && profile_of(item) == nullptr) {
    return statistics_of(item) != nullptr ? tr("none") : QString();
  }
  const Tensor& tensor = worked_out_->tensor(*graph_, item);
  if (column == kBytes)
    return tensor.is_shape_unknown ? QString() : qtext(human_bytes(tensor.bytes()));
  const double value = number(item, column);
  if (std::isnan(value)) return column >= kScale ? quantization_text(tensor, column) : QString();
  if (column == kClippedLow || column == kClippedHigh) return share_text(value);
  return brief_number(value, column == kScale ? 5 : 4);
}

std::string TensorTableModel::search_text(int item) const {
  const Tensor& tensor = worked_out_->tensor(*graph_, item);
  return fmt::format("{} {} {} {} {} {}{}", item, tensor.name, type_name(tensor.type),
                     shape_text_of(tensor), roles_[item],
                     tensor.is_quantized() ? quantization_kind_name(tensor.quantization->kind) : "",
                     tensor.sparsity ? " sparse" : "");
}

QString TensorTableModel::tooltip(int item, int column) const {
  const Tensor& tensor = worked_out_->tensor(*graph_, item);
  if (column == kName) {
    QString text = qtext(tensor.name);
    for (const Fault& fault : tensor.faults) text += '\n' + qtext(fault.message);
    return text;
  }
  if (column == kBytes && !tensor.is_shape_unknown) return qtext(counted(tensor.bytes(), "byte"));
  if (column >= kScale && column <= kAxis) return qtext(quantization_summary(tensor));
  const TensorProfile* row = profile_of(item);
  if (column < kMin || column > kSteps || row == nullptr) {
    return ItemTableModel::tooltip(item, column);
  }
  QString text =
      tr("%1 values from %2 to %3")
          .arg(count_text(row->total), brief_number(row->min, 8), brief_number(row->max, 8));
  const TensorStatistics* statistics = statistics_of(item);
  if (statistics != nullptr && statistics->nans + statistics->infinities > 0) {
    text += tr("\nLeft out: %1 NaN, %2 infinite")
                .arg(count_text(statistics->nans), count_text(statistics->infinities));
  }
  if (statistics != nullptr && statistics->steps) {
    const StepUse& steps = *statistics->steps;
    text += tr("\n%1 of %2 steps in use\n%3 values at the lowest, %4 at the highest")
                .arg(count_text(steps.used), count_text(steps.available),
                     count_text(steps.at_lowest), count_text(steps.at_highest));
  }
  return text;
}

QColor TensorTableModel::color(int item, int column) const {
  if (column == kName && !graph_->tensors[item].faults.empty()) return colors().error;
  if (column == kRole) return colors().muted;
  if (column != kMin && column != kMax) return {};
  const TensorStatistics* statistics = statistics_of(item);
  const bool spoiled = statistics != nullptr && statistics->nans + statistics->infinities > 0;
  return spoiled ? colors().error : QColor();
}

}  // namespace litelens::ui
