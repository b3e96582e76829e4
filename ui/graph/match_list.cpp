#include "ui/graph/match_list.h"

#include <QPainter>

#include "core/model/numbering.h"
#include "ui/graph/descriptions.h"
#include "ui/graph/node_text.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {

MatchModel::MatchModel(ModelPtr model, QObject* parent)
    : QAbstractListModel(parent), model_(std::move(model)) {}

void MatchModel::set_matches(std::vector<SearchMatch> matches) {
  beginResetModel();
  matches_ = std::move(matches);
  endResetModel();
}

int MatchModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(matches_.size());
}

QVariant MatchModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const auto [subgraph, op, tensor] = matches_[index.row()];
  const Subgraph& graph = model_->subgraphs[subgraph];
  if (role == Qt::DecorationRole && op != kNone) {
    return GraphStyle::current().category_color(category_of(graph.operators[op]));
  }
  if (role == kDetailRole) {
    return qtext(shortened_name(
        op != kNone ? operator_label(graph, op) : std::string_view(graph.tensors[tensor].name),
        200));
  }
  if (role != Qt::DisplayRole) return {};
  std::string text = op != kNone ? operator_heading(graph, op) : "Tensor " + tensor_number(tensor);
  if (op == kNone || !graph.operators[op].outputs.empty()) {
    text += "  ·  " +
            type_and_shape(graph.tensors[op == kNone ? tensor : graph.operators[op].outputs[0]]);
  }
  if (model_->subgraphs.size() > 1)
    text += "  ·  " + shortened_name(subgraph_title(*model_, subgraph), 40);
  return qtext(text);
}

QSize MatchDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const {
  return {200, 2 * option.fontMetrics.height() + 9};
}

void MatchDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                          const QModelIndex& index) const {
  painter->save();
  if (option.state.testFlag(QStyle::State_Selected)) {
    painter->fillRect(option.rect, colors().selection);
  } else if (option.state.testFlag(QStyle::State_MouseOver)) {
    painter->fillRect(option.rect, colors().raised);
  }
  const QFontMetrics& metrics = option.fontMetrics;
  QRect line = option.rect.adjusted(26, 4, -8, 0);
  line.setHeight(metrics.height());

  const QVariant category = index.data(Qt::DecorationRole);
  const QRectF mark(option.rect.left() + 9, line.center().y() - 4, 10, 10);
  painter->setRenderHint(QPainter::Antialiasing);
  painter->setPen(Qt::NoPen);
  painter->setBrush(category.isValid() ? category.value<QColor>() : colors().muted);
  painter->drawRoundedRect(category.isValid() ? mark : mark.adjusted(0, 4, 0, -4), 2, 2);

  const auto write = [&](int role, const QColor& color, Qt::TextElideMode elide) {
    painter->setPen(color);
    painter->drawText(line, Qt::AlignVCenter | Qt::TextSingleLine,
                      metrics.elidedText(index.data(role).toString(), elide, line.width()));
    line.translate(0, metrics.height() + 1);
  };
  write(Qt::DisplayRole, colors().text, Qt::ElideRight);
  write(MatchModel::kDetailRole, colors().muted, Qt::ElideLeft);
  painter->restore();
}

}  // namespace litelens::ui
