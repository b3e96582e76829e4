#include "ui/panels/sheet_model.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

QString sheet_row_text(const SheetRow& row) {
  QString text = row.label;
  if (!text.isEmpty() && !row.text.isEmpty()) text += ": ";
  text += row.text;
  return row.detail.isEmpty() ? text : text + " (" + row.detail + ")";
}

}  // namespace

std::vector<SheetModel::Line> SheetModel::lines_of(
    const std::vector<SheetSection>& sections) const {
  std::vector<Line> lines;
  for (const SheetSection& section : sections) {
    lines.push_back({&section, nullptr});
    if (is_folded(section)) continue;
    for (const SheetRow& row : section.rows) lines.push_back({&section, &row});
  }
  return lines;
}

void SheetModel::set_sections(std::vector<SheetSection> sections) {
  std::vector<Line> lines = lines_of(sections);
  const bool in_place = !lines.empty() && lines.size() == lines_.size();
  if (!in_place) beginResetModel();
  sections_ = std::move(sections);
  lines_ = std::move(lines);
  if (in_place) {
    emit dataChanged(index(0), index(rowCount() - 1));
  } else {
    endResetModel();
  }
}

bool SheetModel::is_folded(const SheetSection& section) const {
  return folded_.value(section.title, section.folded);
}

void SheetModel::toggle(const QModelIndex& heading) {
  const SheetSection& section = *line(heading).section;
  const bool fold = !is_folded(section);
  folded_[section.title] = fold;
  const int first = heading.row() + 1;
  const int count = static_cast<int>(section.rows.size());
  std::vector<Line> lines = lines_of(sections_);
  if (count == 0 || std::ssize(lines) != std::ssize(lines_) + (fold ? -count : count)) {
    // Sections that share a title fold together.
    beginResetModel();
    lines_ = std::move(lines);
    endResetModel();
    return;
  }
  if (fold) {
    beginRemoveRows({}, first, first + count - 1);
    lines_ = std::move(lines);
    endRemoveRows();
  } else {
    beginInsertRows({}, first, first + count - 1);
    lines_ = std::move(lines);
    endInsertRows();
  }
}

QString SheetModel::all_text() const {
  QString text;
  for (const SheetSection& section : sections_) {
    text += section.title + '\n';
    for (const SheetRow& row : section.rows) {
      text += QString(2 + 2 * row.depth, ' ') + sheet_row_text(row) + '\n';
    }
  }
  return text;
}

int SheetModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(lines_.size());
}

QVariant SheetModel::data(const QModelIndex& index, int role) const {
  if (role == Qt::ToolTipRole && index.isValid() && line(index).row != nullptr) {
    return plain_tooltip(line(index).row->tooltip);
  }
  if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::AccessibleTextRole)) return {};
  const Line& entry = line(index);
  return entry.row != nullptr ? sheet_row_text(*entry.row) : entry.section->title;
}

}  // namespace litelens::ui
