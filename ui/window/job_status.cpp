#include "ui/window/job_status.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {

JobStatus::JobStatus(QWidget* parent)
    : QWidget(parent), text_(plain_label({}, this)), bar_(new QProgressBar(this)) {
  bar_->setAccessibleName(tr("Progress"));
  bar_->setTextVisible(false);
  bar_->setFixedWidth(160);
  auto* cancel = new QPushButton(tr("Cancel"), this);
  cancel->setObjectName("cancel_job");
  set_role(cancel, "small");
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(0, 0, 6, 0);
  layout->setSpacing(10);
  layout->addWidget(text_);
  layout->addWidget(bar_);
  layout->addWidget(cancel);
  hide();
  timer_.setInterval(120);
  connect(&timer_, &QTimer::timeout, this, &JobStatus::refresh);
  connect(cancel, &QPushButton::clicked, this, [this] {
    if (shown_) shown_->cancel();
    refresh();
  });
}

void JobStatus::watch(const QList<JobList*>& lists) {
  for (const auto& list : std::exchange(lists_, {})) {
    if (list) list->disconnect(this);
  }
  for (JobList* list : lists) {
    lists_ << list;
    connect(list, &JobList::changed, this, &JobStatus::on_jobs_changed);
  }
  on_jobs_changed();
}

void JobStatus::on_jobs_changed() {
  if (!timer_.isActive()) timer_.start();
}

void JobStatus::refresh() {
  QList<Job*> jobs;
  for (const auto& list : lists_) {
    if (list) jobs += list->running();
  }
  shown_ = jobs.isEmpty() ? nullptr : jobs.last();
  setVisible(!jobs.isEmpty());
  if (jobs.isEmpty()) {
    timer_.stop();
    return;
  }
  QString text = fontMetrics().elidedText(shown_->title(), Qt::ElideMiddle, 320);
  if (const QString detail = shown_->detail(); !detail.isEmpty()) text += ": " + detail;
  if (jobs.size() > 1) text += tr("  (and %1 more)").arg(jobs.size() - 1);
  text_->setText(text);
  constexpr int kSteps = 1000;
  const double fraction = shown_->fraction();
  bar_->setRange(0, fraction < 0 ? 0 : kSteps);
  bar_->setValue(static_cast<int>(fraction * kSteps));
}

}  // namespace litelens::ui
