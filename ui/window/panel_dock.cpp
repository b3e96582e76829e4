#include "ui/window/panel_dock.h"

#include <QHBoxLayout>
#include <QPainter>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>
#include <algorithm>

#include "ui/theme/icons.h"
#include "ui/theme/theme.h"
#include "ui/window/model_tab.h"

namespace litelens::ui {

namespace {

const QColor kQuietIcon(0x7f899c);  // Reads on light and dark alike.

}  // namespace

QWidget* raise_panel(QStackedWidget& stack, ModelTab& tab, PanelId id) {
  QWidget* widget = tab.panel(id, &stack).widget;
  if (stack.indexOf(widget) < 0) stack.addWidget(widget);
  stack.setCurrentWidget(widget);
  return widget;
}

PanelDock::PanelDock(PanelPlace place, const QString& key, const QString& title, QWidget* parent)
    : QDockWidget(title, parent),
      bar_(new QTabBar(this)),
      stack_(new QStackedWidget(this)),
      maximize_(new QToolButton(this)) {
  setObjectName(key);
  setAccessibleName(title);
  bar_->setAccessibleName(tr("Panels of %1").arg(title));
  bar_->setExpanding(false);
  bar_->setDrawBase(false);
  for (const PanelKind& kind : panel_kinds()) {
    if (kind.place != place) continue;
    ids_.push_back(kind.id);
    bar_->addTab(tr(kind.title));
  }
  auto* hide = new QToolButton(this);
  hide->setIcon(icon("close", kQuietIcon));
  hide->setToolTip(tr("Hide"));
  hide->setAccessibleName(tr("Hide %1").arg(title));
  hide->setFocusPolicy(Qt::NoFocus);
  maximize_->setObjectName("maximize_" + key);
  maximize_->setFocusPolicy(Qt::NoFocus);
  show_as_maximized(false);

  // The room beside the tabs is the handle that the dock is dragged by.
  auto* header = new QWidget(this);
  set_role(header, "bar");
  auto* layout = new QHBoxLayout(header);
  layout->setContentsMargins(3, 0, 4, 0);
  layout->setSpacing(0);
  layout->addWidget(bar_);
  layout->addStretch();
  layout->addWidget(maximize_);
  layout->addWidget(hide);
  setTitleBarWidget(header);

  // Panels that are out of sight must not decide how small the dock can be.
  stack_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  stack_->setMinimumSize(280, 110);
  stack_->setAutoFillBackground(true);
  stack_->addWidget(new QWidget(stack_));
  setWidget(stack_);

  connect(maximize_, &QToolButton::clicked, this, &PanelDock::maximize_toggled);
  connect(this, &QDockWidget::topLevelChanged, maximize_, &QWidget::setHidden);
  connect(hide, &QToolButton::clicked, this, &QWidget::close);
  connect(bar_, &QTabBar::currentChanged, this, &PanelDock::refresh);
}

void PanelDock::show_as_maximized(bool maximized) {
  maximize_->setIcon(icon(maximized ? "restore" : "maximize", kQuietIcon));
  maximize_->setAccessibleName(maximized ? tr("Restore") : tr("Maximize"));
  maximize_->setToolTip(maximize_->accessibleName() + " (Ctrl+Shift+M)");
}

void PanelDock::show_tab(ModelTab* tab) {
  tab_ = tab;
  refresh();
}

int PanelDock::position_of(PanelId id) const {
  return static_cast<int>(std::ranges::find(ids_, id) - ids_.begin());
}

PanelId PanelDock::current_panel() const { return ids_[bar_->currentIndex()]; }

void PanelDock::set_current_panel(PanelId id) { bar_->setCurrentIndex(position_of(id)); }

const Panel& PanelDock::panel(PanelId id) {
  const Panel& panel = tab_->panel(id, stack_);
  if (stack_->indexOf(panel.widget) < 0) stack_->addWidget(panel.widget);
  return panel;
}

void PanelDock::set_count(PanelId id, int count) {
  bar_->setTabText(position_of(id), panel_title(id, count));
  bar_->updateGeometry();  // A hidden tab bar does not ask for the room by itself.
  titleBarWidget()->layout()->activate();
}

void PanelDock::refresh() {
  if (tab_ && isVisible()) {
    raise_panel(*stack_, *tab_, current_panel());
  } else {
    stack_->setCurrentIndex(0);
  }
}

// With a title bar of its own, a floating dock gets room for a frame but no frame.
void PanelDock::paintEvent(QPaintEvent* /*event*/) {
  if (isFloating()) QPainter(this).fillRect(rect(), colors().muted);
}

void PanelDock::closeEvent(QCloseEvent* event) {
  QDockWidget::closeEvent(event);
  emit closed();
}

void PanelDock::showEvent(QShowEvent* event) {
  QDockWidget::showEvent(event);
  refresh();
}

}  // namespace litelens::ui
