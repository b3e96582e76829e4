#include "ui/window/model_tab_bar.h"

#include <QMouseEvent>
#include <QScopedValueRollback>

#include "ui/theme/text.h"
#include "ui/window/workspace.h"

namespace litelens::ui {
namespace {

constexpr QLatin1String kModelSuffix(".tflite");

}  // namespace

ModelTabBar::ModelTabBar(Workspace& workspace, QWidget* parent)
    : QTabBar(parent), workspace_(workspace) {
  setObjectName("model_tabs");
  setAccessibleName(tr("Open models"));
  setTabsClosable(true);
  setMovable(true);
  setExpanding(false);
  setDrawBase(false);
  setElideMode(Qt::ElideMiddle);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  connect(&workspace, &Workspace::changed, this, &ModelTabBar::follow_workspace);
  connect(this, &QTabBar::tabMoved, &workspace, &Workspace::move);
  connect(this, &QTabBar::currentChanged, this, [this](int index) {
    if (!following_ && index >= 0) workspace_.set_current(&workspace_.tab(index));
  });
}

// Converters call every file model.tflite, so equal names get their folder's too.
QString ModelTabBar::title_of(int index) const {
  ModelTab& tab = workspace_.tab(index);
  const std::filesystem::path& analysis = tab.analysis_address().path;
  if (!analysis.empty()) return qtext(analysis.filename().string());
  QString name = tab.document().name();
  for (int other = 0; other < workspace_.count(); ++other) {
    ModelTab& that = workspace_.tab(other);
    if (that.address() == tab.address() || that.document().name() != name) continue;
    const ModelAddress address = tab.address();
    const auto holder = address.entry.empty() ? address.path.parent_path() : address.path;
    return qtext(holder.filename().string()) + "/" + name;
  }
  return name;
}

void ModelTabBar::follow_workspace() {
  const QScopedValueRollback following(following_, true);
  while (count() > workspace_.count()) removeTab(count() - 1);
  while (count() < workspace_.count()) {
    QWidget* close = tabButton(addTab({}), RightSide);
    if (close != nullptr) close->setAccessibleName(tr("Close the tab"));
  }
  for (int index = 0; index < count(); ++index) {
    // A crowded tab loses its middle, and the end of the stem is what tells f32 from int8.
    QString title = without_mnemonics(title_of(index));
    if (title.size() > kModelSuffix.size() && title.endsWith(kModelSuffix)) {
      title.chop(kModelSuffix.size());
    }
    if (tabText(index) != title) setTabText(index, title);
    setTabToolTip(index,
                  plain_tooltip(qtext(workspace_.tab(index).document().model().source.label())));
  }
  setCurrentIndex(workspace_.index_of(workspace_.current()));
}

QSize ModelTabBar::tabSizeHint(int index) const {
  return QTabBar::tabSizeHint(index).boundedTo({300, 100});
}

QSize ModelTabBar::minimumTabSizeHint(int index) const {
  return tabSizeHint(index).boundedTo({130, 100});
}

void ModelTabBar::mouseReleaseEvent(QMouseEvent* event) {
  const int index = tabAt(event->position().toPoint());
  if (event->button() == Qt::MiddleButton && index >= 0) {
    emit tabCloseRequested(index);
  } else {
    QTabBar::mouseReleaseEvent(event);
  }
}

}  // namespace litelens::ui
