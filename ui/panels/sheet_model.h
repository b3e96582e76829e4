#pragma once

#include <QAbstractListModel>
#include <QHash>

#include "ui/panels/sheet.h"

namespace litelens::ui {

// A sheet's sections as one list: each heading, then its rows unless it is folded.
class SheetModel : public QAbstractListModel {
  Q_OBJECT
 public:
  struct Line {
    const SheetSection* section = nullptr;
    const SheetRow* row = nullptr;  // Null for a heading.
  };

  using QAbstractListModel::QAbstractListModel;

  // With as many lines as before, the view keeps its place and selection.
  void set_sections(std::vector<SheetSection> sections);

  const Line& line(const QModelIndex& index) const { return lines_[index.row()]; }
  bool is_folded(const SheetSection& section) const;
  void toggle(const QModelIndex& heading);

  // Folded sections too.
  QString all_text() const;

  int rowCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;

 private:
  std::vector<Line> lines_of(const std::vector<SheetSection>& sections) const;

  std::vector<SheetSection> sections_;
  std::vector<Line> lines_;
  QHash<QString, bool> folded_;  // By title, so that a choice holds for the next selection.
};

}  // namespace litelens::ui
