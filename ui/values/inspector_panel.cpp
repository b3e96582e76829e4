#include "ui/values/inspector_panel.h"

#include <QAction>
#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QHideEvent>
#include <QStackedLayout>

#include "core/model/capabilities.h"
#include "core/profile/profile.h"
#include "ui/plots/plot.h"
#include "ui/theme/empty_state.h"
#include "ui/theme/icons.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"
#include "ui/values/controls.h"
#include "ui/values/flow_layout.h"

namespace litelens::ui {

InspectorPanel::InspectorPanel(Document& document, std::chrono::milliseconds live_interval,
                               QWidget* parent)
    : DocumentPanel(document, live_interval, parent),
      strip_(new QWidget(this)),
      pages_(new QStackedLayout),
      message_(new EmptyState({}, {}, this)),
      job_(document.jobs()) {
  set_role(strip_, "bar");
  strip_->setLayout(new FlowLayout);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(strip_);
  layout->addLayout(pages_, 1);
  pages_->addWidget(message_);
  connect(message_, &EmptyState::clicked, this, [this] {
    // A copy, since what it does may show another message.
    if (const auto action = on_click_) action();
  });
  patience_.setSingleShot(true);
  patience_.setInterval(200);
  connect(&patience_, &QTimer::timeout, this, [this] {
    if (is_busy()) show_message(job_title_ + "…", tr("The window stays usable meanwhile."));
  });
  connect(&job_, &Job::cancelled, this,
          [this] { offer_retry(tr("Cancelled"), tr("The values were not read to the end.")); });
}

QLayout& InspectorPanel::strip() const { return *strip_->layout(); }

void InspectorPanel::show_strip(bool shown) {
  // Qt would pass the focus on to another panel.
  if (!shown && strip_->isAncestorOf(QApplication::focusWidget())) message_->setFocus();
  if (strip_->isHidden() == shown) strip_->setVisible(shown);
}

void InspectorPanel::set_content(QWidget* content) { pages_->addWidget(content); }

void InspectorPanel::show_content() { pages_->setCurrentIndex(1); }

void InspectorPanel::show_message(const QString& title, const QString& hint, const QString& button,
                                  std::function<void()> on_click) {
  message_->set_text(title, hint, button);
  on_click_ = std::move(on_click);
  pages_->setCurrentWidget(message_);
}

void InspectorPanel::ask_for_profile(const QString& title, const QString& hint) {
  if (const Unavailable why = why_unavailable(document().model(), Capability::Run);
      !why.reason.empty()) {
    show_message(tr("The file holds no values for this tensor"), qlines(why.text()),
                 tr("Copy the Call"),
                 [call = qtext(why.call)] { QGuiApplication::clipboard()->setText(call); });
  } else if (is_profiling() && document().profiling().profile == nullptr) {
    show_message(tr("Profiling…"), tr("This fills in after the first sample."));
  } else if (is_profiling()) {
    show_message(title, tr("Another subgraph is being profiled."));
  } else if (const auto& other = document().profiling().profile;
             other && other->subgraph != document().subgraph()) {
    show_message(
        title,
        tr("The profile covers subgraph %1 alone. To profile this one, choose it in the dialog.")
            .arg(other->subgraph),
        tr("Run Profile…"), [this] { document().request_profile(); });
  } else {
    show_message(title, hint, tr("Run Profile…"), [this] { document().request_profile(); });
  }
}

std::optional<TensorValues> InspectorPanel::open_constant(int tensor) {
  try {
    document().model().require_unchanged();
    return TensorValues(document().graph(), tensor);
  } catch (const Error& error) {
    drop_job();
    show_message(tr("These values cannot be read"), qlines(error.what()));
    return std::nullopt;
  }
}

bool InspectorPanel::begin_job(const QString& key, const QString& title) {
  if (std::exchange(job_key_, key) == key) return false;
  job_title_ = title;
  if (!patience_.isActive()) patience_.start();
  return true;
}

void InspectorPanel::drop_job() {
  job_key_.clear();
  patience_.stop();
  const QSignalBlocker not_by_the_user(job_);
  job_.cancel();
}

void InspectorPanel::offer_retry(const QString& title, const QString& hint) {
  show_message(title, hint, tr("Try Again"), [this] {
    job_key_.clear();
    request_refresh();
  });
}

void InspectorPanel::hideEvent(QHideEvent* event) {
  // Someone who switches to another desktop during a long job expects it done on their return.
  if (job_.is_running() && !event->spontaneous()) drop_job();
}

QWidget* InspectorPanel::plot_buttons(Plot& plot, const QString& setting,
                                      const QList<QAction*>& between) {
  remember_checked(plot.log_action(), setting, false);
  with_button_text(plot.log_action(), tr("Log"), tr("Logarithmic vertical axis"));
  with_button_text(plot.save_action(), tr("Save"), tr("Save the chart as a picture"));
  plot.save_action()->setIcon(icon("export"));
  plot.set_save_check([this](const auto& path) { document().overwrite_guard()(path); });
  QList<QAction*> actions = between + QList{plot.save_action()};
  if (plot.log_action()->isVisible()) actions.prepend(plot.log_action());
  return action_buttons(actions);
}

}  // namespace litelens::ui
