#include "ui/window/session.h"

#include <QCoreApplication>
#include <QMessageBox>
#include <QPushButton>
#include <QStatusBar>
#include <algorithm>

#include "ui/document/background_checks.h"
#include "ui/graph/graph_panel.h"
#include "ui/theme/text.h"
#include "ui/window/main_window.h"

namespace litelens::ui {
namespace {

QString address_name(const ModelAddress& address) {
  return qtext(Source{address.path.filename(), address.entry}.label());
}

// A tab that has not been in view has no graph to draw.
bool is_checked_and_drawn(ModelTab& tab) {
  const auto* graph = tab.built<GraphPanel>(PanelId::Graph);
  return tab.checks().graph_checked() &&
         (graph == nullptr || graph->isHidden() || graph->is_drawn());
}

// The weights are read once the graph has been drawn.
bool has_passed_trial(ModelTab& tab) {
  const auto* graph = tab.built<GraphPanel>(PanelId::Graph);
  return is_checked_and_drawn(tab) &&
         (graph == nullptr || !graph->is_drawn() || tab.document().checks_done());
}

}  // namespace

Session::Session(Workspace& workspace, MainWindow& window)
    : workspace_(workspace), window_(window) {
  for (const StoredTab& tab : store_.take_over()) {
    earlier_.push_back({tab, tab.on_trial ? Stage::Suspected : Stage::Waiting});
  }
  pause_.setSingleShot(true);
  pause_.setInterval(400);
  connect(&pause_, &QTimer::timeout, this, [this] {
    store_.write(snapshot());
    window_.store_layout();
  });
  step_.setInterval(20);
  connect(&step_, &QTimer::timeout, this, &Session::advance);
  connect(&workspace, &Workspace::tab_created, this, [this](ModelTab* tab) { adopt(*tab); });
  connect(&workspace, &Workspace::changed, this, &Session::save_soon);
  QCoreApplication::instance()->installEventFilter(this);
  // Afterwards, so that no dialog opens before the window.
  QTimer::singleShot(0, this, &Session::ask_about_suspects);
  step_.start();
  advance();
}

Session::~Session() {
  for (Earlier& earlier : earlier_) {
    if (earlier.stage == Stage::Opening) earlier.stage = Stage::Waiting;
    if (earlier.stage == Stage::OnTrial) earlier.stage = Stage::Done;
  }
  store_.write(snapshot());
}

bool Session::is_restoring() const { return step_.isActive(); }

// Views have no signal for each change, but every change follows some input.
bool Session::eventFilter(QObject* watched, QEvent* event) {
  const QEvent::Type type = event->type();
  if (type == QEvent::MouseButtonRelease || type == QEvent::KeyRelease || type == QEvent::Wheel ||
      type == QEvent::NativeGesture ||
      (watched == &window_ && (type == QEvent::Resize || type == QEvent::Move))) {
    save_soon();
  }
  return false;
}

// In a pause, since finding a large graph's viewpoint would make panning stutter.
void Session::save_soon() { pause_.start(); }

ModelTab* Session::tab_of(const Earlier& earlier) const {
  for (int index = 0; index < workspace_.count(); ++index) {
    if (workspace_.tab(index).origin() == earlier.stored.address) return &workspace_.tab(index);
  }
  return nullptr;
}

// Also for a model that the user opens before its turn.
void Session::adopt(ModelTab& tab) {
  connect(&tab.document(), &Document::selection_changed, this, &Session::save_soon);
  for (Earlier& earlier : earlier_) {
    const bool has_come = earlier.stage == Stage::OnTrial || earlier.stage == Stage::Done;
    if (has_come || earlier.stored.address != tab.origin()) continue;
    earlier.stage = Stage::OnTrial;
    store_.write(snapshot());
    step_.start();
    tab.restore_view(earlier.stored.view);
  }
}

void Session::ask_about_suspects() {
  QStringList names;
  for (const Earlier& earlier : earlier_) {
    if (earlier.stage == Stage::Suspected) names << address_name(earlier.stored.address);
  }
  if (names.isEmpty()) return;
  auto* box = new QMessageBox(&window_);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setIcon(QMessageBox::Warning);
  box->setWindowTitle(tr("Not Reopened"));
  box->setTextFormat(Qt::PlainText);
  box->setText(tr("LiteLens stopped last time while it was opening %1.").arg(names.join(", ")));
  const QPushButton* again = box->addButton(tr("&Open Again"), QMessageBox::AcceptRole);
  QPushButton* leave = box->addButton(tr("&Leave Closed"), QMessageBox::RejectRole);
  box->setDefaultButton(leave);
  connect(box, &QDialog::finished, this, [this, box, again] {
    for (Earlier& earlier : earlier_) {
      if (earlier.stage != Stage::Suspected) continue;
      earlier.stage = box->clickedButton() == again ? Stage::Waiting : Stage::Done;
    }
    step_.start();
  });
  box->open();
}

void Session::advance() {
  bool is_busy = workspace_.is_opening();
  bool any_on_trial = false;
  Earlier* next = nullptr;
  for (Earlier& earlier : earlier_) {
    // It was refused, or the user cancelled it.
    if (earlier.stage == Stage::Opening && !workspace_.is_opening()) earlier.stage = Stage::Done;
    if (earlier.stage == Stage::OnTrial) {
      ModelTab* tab = tab_of(earlier);
      if (tab == nullptr || has_passed_trial(*tab)) {
        earlier.stage = Stage::Done;
        store_.write(snapshot());
      } else {
        any_on_trial = true;
        is_busy = is_busy || !is_checked_and_drawn(*tab);
      }
    }
    const bool goes_first = next == nullptr || earlier.stored.in_front;
    if (earlier.stage == Stage::Waiting && goes_first) next = &earlier;
  }
  if (is_busy) return;
  if (next != nullptr) return reopen(*next);
  if (any_on_trial) return;
  step_.stop();
  store_.write(snapshot());
  tell_of_failures();
}

void Session::reopen(Earlier& earlier) {
  earlier.stage = Stage::Opening;
  store_.write(snapshot());
  // The workspace outlives the session.
  const QPointer<Session> alive(this);
  workspace_.reopen(
      earlier.stored.address,
      [alive](ModelTab& tab) {
        if (alive) alive->put_in_place(tab);
      },
      [alive, name = address_name(earlier.stored.address)](const QString& why) {
        if (!alive) return;
        alive->failed_names_ << name;
        alive->failures_ << why;
      });
}

// Before the first tab that came after it, or that is new.
void Session::put_in_place(ModelTab& tab) {
  const auto rank = [this](const ModelTab& one) {
    const ModelAddress origin = one.origin();
    return std::ranges::find_if(
        earlier_, [&](const Earlier& earlier) { return earlier.stored.address == origin; });
  };
  int place = 0;
  while (place < workspace_.index_of(&tab) && rank(workspace_.tab(place)) < rank(tab)) ++place;
  workspace_.move(workspace_.index_of(&tab), place);
  emit workspace_.changed();
}

void Session::tell_of_failures() {
  if (failures_.isEmpty()) return;
  const QString text =
      tr("Open last time, but now gone or unreadable: %1.").arg(failed_names_.join(", "));
  ModelTab* tab = workspace_.current();
  if (tab != nullptr && tab->notice().text.isEmpty()) {
    tab->set_notice({text, Notice::Offer::Details, failures_.join('\n')});
  } else {
    window_.statusBar()->showMessage(" " + text);
  }
  failed_names_.clear();
  failures_.clear();
}

QList<StoredTab> Session::snapshot() const {
  QList<StoredTab> tabs;
  for (int index = 0; index < workspace_.count(); ++index) {
    const ModelTab& tab = workspace_.tab(index);
    tabs.append({tab.origin(), tab.save_view(), &tab == workspace_.current()});
  }
  for (qsizetype place = 0; place < std::ssize(earlier_); ++place) {
    const auto& [stored, stage] = earlier_[place];
    if (stage == Stage::Done) continue;
    auto tab = std::ranges::find(tabs, stored.address, &StoredTab::address);
    if (tab == tabs.end()) {
      tab = tabs.insert(std::min(place, tabs.size()), stored);
      tab->in_front = stored.in_front && workspace_.current() == nullptr;
    }
    tab->on_trial = stage != Stage::Waiting;
  }
  return tabs;
}

}  // namespace litelens::ui
