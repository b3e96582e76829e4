#pragma once

#include <QAbstractListModel>
#include <QStyledItemDelegate>

#include "core/analysis/navigation/search.h"

namespace litelens::ui {

// The results of a search. A row's text is made when it is asked for.
class MatchModel : public QAbstractListModel {
  Q_OBJECT
 public:
  static constexpr int kDetailRole = Qt::UserRole;

  explicit MatchModel(ModelPtr model, QObject* parent = nullptr);

  const std::vector<SearchMatch>& matches() const { return matches_; }
  void set_matches(std::vector<SearchMatch> matches);

  int rowCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;

 private:
  ModelPtr model_;
  std::vector<SearchMatch> matches_;
};

// What it is, and below that its name.
class MatchDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;
  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override;
};

}  // namespace litelens::ui
