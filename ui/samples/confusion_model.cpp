#include "ui/samples/confusion_model.h"

#include <set>

#include "core/base/text.h"
#include "core/predict/answer_text.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {

void ConfusionModel::set_predictions(PredictionsPtr predictions) {
  if (predictions == predictions_) return;
  beginResetModel();
  predictions_ = std::move(predictions);
  truths_.clear();
  totals_.clear();
  std::set<std::int32_t> others;
  for (const auto& [cell, samples] : predictions_->accuracy.confusion) {
    if (truths_.empty() || truths_.back() != cell.first) {
      truths_.push_back(cell.first);
      totals_.push_back(0);
    }
    totals_.back() += samples;
    others.insert(cell.second);
  }
  for (const std::int32_t truth : truths_) others.erase(truth);
  answers_ = truths_;
  answers_.insert(answers_.end(), others.begin(), others.end());
  endResetModel();
}

ConfusionCell ConfusionModel::cell_at(const QModelIndex& index) const {
  return {truths_[index.row()], answers_[index.column()]};
}

int ConfusionModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(truths_.size());
}

int ConfusionModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(answers_.size());
}

QString ConfusionModel::name_of(std::int32_t index) const {
  const AnswerReader& reader = *predictions_->reader;
  return index == kNoClass ? "NaN" : qtext(class_name(reader.labels(reader.main_output()), index));
}

QVariant ConfusionModel::data(const QModelIndex& index, int role) const {
  const ConfusionCell cell = cell_at(index);
  const auto found = predictions_->accuracy.confusion.find(cell);
  if (found == predictions_->accuracy.confusion.end()) return {};
  if (role == Qt::DisplayRole) return qtext(with_commas(found->second));
  if (role == Qt::TextAlignmentRole) return Qt::AlignCenter;
  if (role == Qt::ToolTipRole) {
    return plain_tooltip(tr("%1 of %2, answered as %3")
                             .arg(qtext(counted(found->second, "sample")), name_of(cell.first),
                                  name_of(cell.second)));
  }
  if (role != Qt::BackgroundRole) return {};
  QColor shade = cell.first == cell.second ? colors().success : colors().error;
  shade.setAlphaF(0.12F + 0.45F * static_cast<float>(found->second) /
                              static_cast<float>(totals_[index.row()]));
  return shade;
}

QVariant ConfusionModel::headerData(int section, Qt::Orientation orientation, int role) const {
  const bool is_truth = orientation == Qt::Vertical;
  const std::vector<std::int32_t>& classes = is_truth ? truths_ : answers_;
  if (section < 0 || section >= std::ssize(classes)) return {};
  const QString name = name_of(classes[section]);
  if (role == Qt::ToolTipRole) {
    return plain_tooltip((is_truth ? tr("Truly %1") : tr("Answered as %1")).arg(name));
  }
  return role == Qt::DisplayRole ? name : QVariant();
}

}  // namespace litelens::ui
