#include "ui/panels/sheet_view.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QScrollBar>
#include <algorithm>

#include "ui/panels/sheet_delegate.h"

namespace litelens::ui {

SheetView::SheetView(QWidget* parent) : QListView(parent), model_(new SheetModel(this)) {
  setModel(model_);
  setItemDelegate(new SheetDelegate(*model_, this));
  setWordWrap(true);
  setResizeMode(Adjust);
  setSelectionMode(ExtendedSelection);
  setVerticalScrollMode(ScrollPerPixel);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  // Heights depend on the width, so a bar that came and went would change them back and forth.
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
  verticalScrollBar()->setSingleStep(20);
  setMouseTracking(true);
  viewport()->setAttribute(Qt::WA_Hover);
  connect(this, &QListView::clicked, this, [this](const QModelIndex& index) {
    if (QGuiApplication::keyboardModifiers() == Qt::NoModifier) follow(index);
  });

  auto* copy = new QAction(tr("&Copy"), this);
  copy->setShortcut(QKeySequence::Copy);
  copy->setShortcutContext(Qt::WidgetShortcut);
  connect(copy, &QAction::triggered, this, &SheetView::copy_selection);
  addAction(copy);
  setContextMenuPolicy(Qt::ActionsContextMenu);
}

void SheetView::set_sections(std::vector<SheetSection> sections) {
  const int position = verticalScrollBar()->value();
  model_->set_sections(std::move(sections));
  constexpr int kLaidOutAtOnce = 500;
  setLayoutMode(model_->rowCount() > kLaidOutAtOnce ? Batched : SinglePass);
  if (position == 0) {
    scheduleDelayedItemsLayout();
    return;
  }
  doItemsLayout();
  verticalScrollBar()->setValue(position);
}

void SheetView::follow(const QModelIndex& index) {
  if (!index.isValid()) return;
  const SheetRow* row = model_->line(index).row;
  if (row == nullptr) {
    model_->toggle(index);
    setLayoutMode(Batched);
  } else if (const SheetLink link = row->link; link.kind != SheetLink::Kind::None) {
    emit link_followed(link);
  }
}

void SheetView::copy_selection() const {
  QModelIndexList chosen = selectedIndexes();
  std::sort(chosen.begin(), chosen.end());
  QStringList lines;
  for (const QModelIndex& index : chosen) {
    // One row alone is wanted for its value, such as a name to paste into code.
    const SheetRow* row = model_->line(index).row;
    lines << (chosen.size() == 1 && row != nullptr ? row->text : index.data().toString());
  }
  if (!lines.isEmpty()) QGuiApplication::clipboard()->setText(lines.join('\n'));
}

void SheetView::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  if (key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Space) {
    follow(currentIndex());
  } else {
    QListView::keyPressEvent(event);
  }
}

void SheetView::mouseMoveEvent(QMouseEvent* event) {
  const QModelIndex index = indexAt(event->position().toPoint());
  const SheetRow* row = index.isValid() ? model_->line(index).row : nullptr;
  const bool clickable =
      index.isValid() && (row == nullptr || row->link.kind != SheetLink::Kind::None);
  viewport()->setCursor(clickable ? Qt::PointingHandCursor : Qt::ArrowCursor);
  QListView::mouseMoveEvent(event);
}

}  // namespace litelens::ui
