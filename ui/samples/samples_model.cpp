#include "ui/samples/samples_model.h"

#include <algorithm>
#include <cmath>

#include "core/model/numbering.h"
#include "core/predict/answer_text.h"
#include "ui/document/compare_runner.h"
#include "ui/samples/thumbnails.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {

SamplesModel::SamplesModel(Document& document, QObject* parent)
    : QAbstractTableModel(parent),
      document_(document),
      thumbnails_(new Thumbnails(document.jobs(), this)) {
  connect(thumbnails_, &Thumbnails::loaded, this, [this] {
    if (rowCount() == 0) return;
    emit dataChanged(index(0, kSample), index(rowCount() - 1, kSample), {Qt::DecorationRole});
  });
}

void SamplesModel::set_list(SampleList list) {
  const int before = rowCount();
  const bool continues = before > 0 && list.dataset == list_.dataset &&
                         std::ssize(list.rows) >= before &&
                         std::ranges::equal(list_.rows, std::span(list.rows).first(before), {},
                                            &SampleRow::answer, &SampleRow::answer);
  const bool grows = continues && std::ssize(list.rows) > before;
  if (!continues) beginResetModel();
  if (grows) beginInsertRows({}, before, static_cast<int>(list.rows.size()) - 1);
  list_ = std::move(list);
  thumbnails_->set_dataset(list_.dataset);
  if (!continues) return endResetModel();
  if (grows) endInsertRows();
  emit dataChanged(index(0, kStretch), index(before - 1, kStretch));
}

bool SamplesModel::has_column(int column) const {
  if (column == kOther) return list_.measurement != nullptr;
  if (column == kTruth) return list_.predictions && !list_.predictions->truth->classes.empty();
  return column != kStretch || (list_.predictions && !list_.predictions->stretches.empty());
}

int SamplesModel::row_of(std::size_t sample) const {
  const auto row = std::ranges::find(list_.rows, sample, &SampleRow::sample);
  return row == list_.rows.end() ? -1 : static_cast<int>(row - list_.rows.begin());
}

int SamplesModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(list_.rows.size());
}

int SamplesModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : kColumns;
}

QString SamplesModel::text_of(const SampleRow& row, int column) const {
  constexpr std::size_t kShown = 3;
  if (column == kSample) return qtext(list_.dataset->sample_name(row.sample));
  if (column == kTruth) {
    return row.truth == kNoClass ? QString() : qtext(class_name(list_.labels(), row.truth));
  }
  if (column == kStretch) {
    if (row.stretch == nullptr) return {};
    return std::isinf(row.stretch->factor) ? tr("NaN, inf")
                                           : number_text(row.stretch->factor, 3) + " ×";
  }
  const OutputAnswer* answer = column == kAnswer ? row.answer : row.other;
  return answer != nullptr ? QString::fromStdString(answer_text(*answer, list_.labels(), kShown))
                           : QString();
}

QString SamplesModel::stretch_tooltip(const SampleRow& row) const {
  if (row.stretch == nullptr) return tr("It stretches no range.");
  const Tensor& tensor = list_.predictions->reader->graph().tensors[row.stretch->tensor];
  return tr("Most in tensor %1, %2. Double-click or press Enter to see it.")
      .arg(qtext(tensor_number(row.stretch->tensor)), qtext(tensor.name));
}

QVariant SamplesModel::data(const QModelIndex& index, int role) const {
  const SampleRow& row = list_.rows[index.row()];
  const int column = index.column();
  if (role == Qt::DisplayRole) return text_of(row, column);
  if (role == Qt::DecorationRole && column == kSample) return thumbnails_->of(row.sample);
  if (role == Qt::ToolTipRole) {
    return plain_tooltip(column == kStretch ? stretch_tooltip(row) : text_of(row, column));
  }
  if (role != Qt::ForegroundRole) return {};
  constexpr double kStrikingStretch = 2;
  const bool differs = (column == kTruth && row.is_wrong()) ||
                       (column == kOther && row.other != nullptr &&
                        !answers_agree(*row.answer, *row.other).value_or(true));
  if (differs) return colors().error;
  if (column != kStretch || row.stretch == nullptr) return {};
  return row.stretch->factor >= kStrikingStretch ? colors().warning : colors().muted;
}

QVariant SamplesModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal) return {};
  if (role == Qt::ToolTipRole && section == kStretch) {
    return plain_tooltip(
        tr("How many times wider than usual this sample makes an activation's range"));
  }
  const ComparisonPtr& comparison = document_.comparer().plan().comparison;
  if (list_.measurement && comparison && (section == kAnswer || section == kOther)) {
    // Twins' names are long and differ in a few letters, so the heading has the role.
    const Model& model = section == kAnswer ? *comparison->reference : *comparison->candidate;
    if (role == Qt::ToolTipRole) return plain_tooltip(qtext(model.source.label()));
    if (role != Qt::DisplayRole) return {};
    const bool own = &model == &document_.model();
    return own ? tr("This model") : section == kAnswer ? tr("Reference") : tr("Candidate");
  }
  if (role != Qt::DisplayRole) return {};
  return QStringList{tr("Sample"), tr("Answer"), {}, tr("Truth"), tr("Stretch")}.value(section);
}

}  // namespace litelens::ui
