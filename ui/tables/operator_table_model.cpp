#include "ui/tables/operator_table_model.h"

#include <fmt/format.h>

#include <QColor>
#include <cmath>
#include <numeric>

#include "core/analysis/navigation/scopes.h"
#include "core/analysis/targets/target.h"
#include "core/analysis/targets/verdict_text.h"
#include "core/base/text.h"
#include "core/model/capabilities.h"
#include "core/model/numbering.h"
#include "core/model/operator_table.h"
#include "ui/plots/brief_text.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

std::vector<ItemTableModel::Column> operator_columns() {
  using Kind = ItemTableModel::Column::Kind;
  const auto tr = [](const char* text) { return OperatorTableModel::tr(text); };
  return {
      {tr("Number"), Kind::Number, "node 00000"},
      {tr("Operator"), Kind::Text, "DepthwiseConv2D  "},
      {tr("Output name"), Kind::Text, "model/conv2d_1/BiasAdd"},
      {tr("Output shape"), Kind::Text, "1×112×112×160"},
      {tr("MACs"), Kind::Amount, "00.00 M", tr("Multiply-accumulates in one run")},
      {tr("Weights"), Kind::Amount, "1000.0 MiB", tr("The bytes of its constant inputs")},
      {tr("Time (ms)"), Kind::Amount, "000.000",
       tr("The fastest of all samples, measured on this computer while profiling")},
      {tr("Share"), Kind::Amount, "<0.01%", tr("Of the time of all operators")},
      {tr("Runs on"), Kind::Text, "CPU: stranded",
       tr("Predicted for the chosen target; only a run can vouch for a device")},
      {tr("Version"), Kind::Amount, "00"},
      {tr("Inputs"), Kind::Text, "T000, T000, T000"},
      {tr("Outputs"), Kind::Text, "T00000"},
  };
}

std::string index_list(const std::vector<int>& tensors) {
  std::string text;
  for (const int tensor : tensors) {
    if (!text.empty()) text += ", ";
    text += tensor == kNone ? "none" : tensor_number(tensor);
  }
  return text;
}

}  // namespace

OperatorTableModel::OperatorTableModel(QObject* parent)
    : ItemTableModel(operator_columns(), parent, TypedNumber::Of::Node) {}

void OperatorTableModel::set_graph(const Model& model, int subgraph) {
  beginResetModel();
  graph_ = &model.subgraphs[subgraph];
  worked_out_ = std::make_shared<WorkedOutOutputs>();
  subgraph_ = subgraph;
  has_macs_ = can(model, Capability::Costs);
  has_versions_ = graph_->operators.empty() || !graph_->operators.front().is_tensorflow;
  seconds_.clear();
  end_reset(static_cast<int>(graph_->operators.size()));
}

void OperatorTableModel::set_costs(std::vector<std::vector<OperatorCost>> costs) {
  costs_ = std::move(costs);
  columns_changed({kMacs, kWeights}, true);
}

OperatorCost OperatorTableModel::cost_of(int item) const {
  return costs_.empty() ? OperatorCost{} : costs_[subgraph_][item];
}

void OperatorTableModel::set_seconds(std::vector<double> seconds, bool settled) {
  if (seconds.empty() && seconds_.empty()) return;
  seconds_ = std::move(seconds);
  total_seconds_ = std::accumulate(seconds_.begin(), seconds_.end(), 0.0);
  columns_changed({kTime, kTimeShare}, settled);
}

void OperatorTableModel::set_verdict(const std::shared_ptr<const Verdict>& verdict) {
  if (std::exchange(verdict_, verdict) != verdict) columns_changed({kPlacement}, true);
}

void OperatorTableModel::set_worked_out(const std::shared_ptr<const WorkedOutOutputs>& outputs) {
  if (std::exchange(worked_out_, outputs) == outputs || outputs->empty()) return;
  texts_changed();
}

bool OperatorTableModel::has_column(int column) const {
  if (column == kTime || column == kTimeShare) return !seconds_.empty();
  if (column == kMacs) return has_macs_;
  if (column == kVersion) return has_versions_;
  return column != kPlacement || verdict_ != nullptr;
}

const NodeVerdict* OperatorTableModel::node_verdict(int item) const {
  if (!verdict_) return nullptr;
  const std::vector<NodeVerdict>& nodes = verdict_->subgraphs[subgraph_].nodes;
  return item < std::ssize(nodes) ? &nodes[item] : nullptr;
}

double OperatorTableModel::number(int item, int column) const {
  const OperatorCost cost = cost_of(item);
  const double seconds = item < std::ssize(seconds_) ? seconds_[item] : NAN;
  switch (column) {
    case kMacs:
      return static_cast<double>(cost.macs);
    case kWeights:
      return static_cast<double>(cost.weight_bytes);
    case kTime:
      return seconds * 1000;
    case kTimeShare:
      return seconds / total_seconds_;
    case kVersion:
      return graph_->operators[item].version;
    default:
      return item;
  }
}

std::string OperatorTableModel::sort_text(int item, int column) const {
  const Operator& op = graph_->operators[item];
  if (column == kOperator) return display_name(op);
  if (column == kInputs) return index_list(op.inputs);
  if (column == kOutputs) return index_list(op.outputs);
  if (column == kPlacement) {
    const NodeVerdict* node = node_verdict(item);
    return std::string(node != nullptr ? verdict_->target->placement_text(node->placement) : "");
  }
  if (op.outputs.empty()) return std::string(column == kName ? operator_label(*graph_, item) : "");
  const Tensor& output = worked_out_->tensor(*graph_, op.outputs.front());
  if (column == kName) return output.name;
  return output.is_shape_unknown ? "unknown" : shape_text_of(output);
}

QString OperatorTableModel::text(int item, int column) const {
  if (columns()[column].kind == Column::Kind::Text) return qtext(sort_text(item, column));
  if (column == kIndex) return qtext(node_number(item));
  const double value = number(item, column);
  if (std::isnan(value)) return {};
  const OperatorCost cost = cost_of(item);
  switch (column) {
    case kMacs:
      return value == 0 ? QString() : qtext(human_count(cost.macs));
    case kWeights:
      return value == 0 ? QString() : qtext(human_bytes(cost.weight_bytes));
    case kTime:
      return QString::number(value, 'f', 3);
    case kTimeShare:
      return share_text(value);
    default:
      return brief_number(value);
  }
}

std::string OperatorTableModel::search_text(int item) const {
  return fmt::format("{} {} {} {} {}", item, graph_->operators[item].name,
                     sort_text(item, kOperator), sort_text(item, kName), sort_text(item, kShape));
}

QString OperatorTableModel::tooltip(int item, int column) const {
  if (column == kOperator) {
    const Operator& op = graph_->operators[item];
    QString text = qtext(op.name);
    for (const Fault& fault : op.faults) text += '\n' + qtext(fault.message);
    return text;
  }
  if (column == kMacs) return qtext(counted(cost_of(item).macs, "MAC"));
  if (column == kWeights) return qtext(counted(cost_of(item).weight_bytes, "byte"));
  if (column == kPlacement && node_verdict(item) != nullptr) {
    return qtext(node_verdict_text(*verdict_, subgraph_, item));
  }
  return ItemTableModel::tooltip(item, column);
}

QColor OperatorTableModel::color(int item, int column) const {
  if (column == kOperator && !graph_->operators[item].faults.empty()) return colors().error;
  if (column == kInputs || column == kOutputs) return colors().muted;
  const NodeVerdict* node = column == kPlacement ? node_verdict(item) : nullptr;
  return node != nullptr && node->warning ? colors().warning : QColor();
}

}  // namespace litelens::ui
