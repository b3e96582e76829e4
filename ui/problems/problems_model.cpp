#include "ui/problems/problems_model.h"

#include <QFont>

#include "core/analysis/health/place_text.h"
#include "core/base/text.h"
#include "ui/theme/icons.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

// An index's id is its finding's row plus one, or this for a finding itself.
constexpr quintptr kFindingRow = 0;

// The panel's headline is the verdict, which is also the title of the finding on placement.
bool repeats_the_verdict(const Finding& finding, const Occurrence& occurrence) {
  return finding.kind == FindingKind::Placement && occurrence.place.subgraph == 0 &&
         occurrence.detail.starts_with(finding.title);
}

}  // namespace

ProblemsModel::ProblemsModel(ModelPtr model, QObject* parent)
    : QAbstractItemModel(parent), model_(std::move(model)) {
  make_icons();
  connect(&Theme::instance(), &Theme::changed, this, &ProblemsModel::make_icons);
}

void ProblemsModel::make_icons() {
  icons_ = {icon("info", colors().muted), icon("warning", colors().warning),
            icon("error", colors().error)};
}

void ProblemsModel::show_findings(std::shared_ptr<const Findings> findings,
                                  const ProblemsFilter& filter) {
  beginResetModel();
  findings_ = std::move(findings);
  groups_.clear();
  const std::string wanted = ascii_lower(filter.text.trimmed().toStdString());
  const auto matches = [&](const std::string& text) {
    return ascii_lower(text).find(wanted) != std::string::npos;
  };
  for (const Finding& finding : *findings_) {
    if (!filter.gpu && finding.is_about_target()) continue;
    if (!filter.notes && finding.severity == Severity::Note) continue;
    const bool takes_all = matches(finding.title) || matches(finding.id);
    Group group{&finding, {}};
    for (const Occurrence& occurrence : finding.occurrences) {
      if (repeats_the_verdict(finding, occurrence)) continue;
      if (takes_all || matches(occurrence.detail) ||
          matches(place_text(*model_, occurrence.place))) {
        group.occurrences.push_back(&occurrence);
      }
    }
    if (takes_all || !group.occurrences.empty()) groups_.push_back(std::move(group));
  }
  endResetModel();
}

const ProblemsModel::Group& ProblemsModel::group_at(const QModelIndex& index) const {
  return groups_[index.internalId() == kFindingRow ? index.row() : index.internalId() - 1];
}

const Finding* ProblemsModel::finding_at(const QModelIndex& index) const {
  return index.isValid() ? group_at(index).finding : nullptr;
}

const Occurrence* ProblemsModel::occurrence_at(const QModelIndex& index) const {
  if (!index.isValid() || group_at(index).occurrences.empty()) return nullptr;
  return group_at(index).occurrences[index.internalId() == kFindingRow ? 0 : index.row()];
}

QModelIndex ProblemsModel::index(int row, int column, const QModelIndex& parent) const {
  if (!hasIndex(row, column, parent)) return {};
  return createIndex(row, column, parent.isValid() ? parent.row() + 1 : kFindingRow);
}

QModelIndex ProblemsModel::parent(const QModelIndex& index) const {
  if (!index.isValid() || index.internalId() == kFindingRow) return {};
  return createIndex(static_cast<int>(index.internalId()) - 1, 0, kFindingRow);
}

int ProblemsModel::rowCount(const QModelIndex& parent) const {
  if (!parent.isValid()) return static_cast<int>(groups_.size());
  if (parent.internalId() != kFindingRow || parent.column() != 0) return 0;
  return static_cast<int>(group_at(parent).occurrences.size());
}

int ProblemsModel::columnCount(const QModelIndex& /*parent*/) const { return kColumns; }

QString ProblemsModel::text_at(const QModelIndex& index) const {
  const Group& group = group_at(index);
  if (index.internalId() != kFindingRow) {
    const Occurrence& occurrence = *occurrence_at(index);
    const std::string place = place_text(*model_, occurrence.place);
    if (place.empty()) return index.column() == kWhere ? qtext(occurrence.detail) : QString();
    return qtext(index.column() == kWhere ? place : occurrence.detail);
  }
  if (group.finding->kind == FindingKind::Placement) {
    return index.column() == kWhere ? tr("About the verdict") : QString();
  }
  if (index.column() == kWhere) return qtext(group.finding->title);
  const std::size_t count = group.occurrences.size();
  return count > 1 ? qtext(counted(count, "place")) : QString();
}

QVariant ProblemsModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const Finding& finding = *finding_at(index);
  const bool is_finding = index.internalId() == kFindingRow;
  const bool is_title = is_finding && index.column() == kWhere;
  if (role == Qt::DisplayRole) return text_at(index);
  if (role == Qt::ToolTipRole) {
    return plain_tooltip(is_finding ? qtext(finding.title) + " [" + qtext(finding.id) + "]\n" +
                                          qtext(finding.advice)
                                    : text_at(index));
  }
  if (role == Qt::AccessibleTextRole && is_title) {
    return qtext(severity_name(finding.severity)) + ": " + text_at(index);
  }
  if (role == Qt::DecorationRole && is_title)
    return icons_[static_cast<std::size_t>(finding.severity)];
  if (role == Qt::ForegroundRole && is_finding && !is_title) return colors().muted;
  if (role == Qt::FontRole && is_title) {
    QFont font;
    font.setWeight(QFont::DemiBold);
    return font;
  }
  return {};
}

QVariant ProblemsModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || role != Qt::DisplayRole) return {};
  return section == kWhere ? tr("Problem") : tr("Detail");
}

}  // namespace litelens::ui
