#include "ui/compare/change_list_model.h"

#include <QGuiApplication>
#include <QPainter>
#include <QPixmap>
#include <utility>

#include "ui/compare/change_marks.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

QPixmap change_mark_picture(NodePair::State state) {
  constexpr int kSide = kChangeMarkSize + 2;
  QPixmap picture(QSize(kSide, kSide) * qGuiApp->devicePixelRatio());
  picture.setDevicePixelRatio(qGuiApp->devicePixelRatio());
  picture.fill(Qt::transparent);
  QPainter painter(&picture);
  paint_change_mark(painter, {kSide / 2.0, kSide / 2.0}, state);
  return picture;
}

}  // namespace

void ChangeListModel::set_pairs(ComparisonPtr comparison, NodePairsPtr pairs, bool with_values) {
  beginResetModel();
  comparison_ = std::move(comparison);
  pairs_ = std::move(pairs);
  listed_.clear();
  for (int index = 0; pairs_ && index < std::ssize(*pairs_); ++index) {
    const NodePair& pair = (*pairs_)[index];
    if (with_values ? pair.state != NodePair::State::Same : pair.is_structural_change()) {
      listed_.push_back(index);
    }
  }
  endResetModel();
}

int ChangeListModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(listed_.size());
}

QVariant ChangeListModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const NodePair& pair = (*pairs_)[listed_[index.row()]];
  if (role == Qt::DecorationRole) return change_mark_picture(pair.state);
  if (role != Qt::DisplayRole) return {};
  return qtext(node_pair_heading(*comparison_, pair));
}

}  // namespace litelens::ui
