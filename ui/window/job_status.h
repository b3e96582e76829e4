#pragma once

#include <QPointer>
#include <QTimer>
#include <QWidget>

#include "ui/document/job.h"

class QLabel;
class QProgressBar;

namespace litelens::ui {

// The latest running job, with its progress and Cancel. Jobs that end at once never show.
class JobStatus : public QWidget {
  Q_OBJECT
 public:
  explicit JobStatus(QWidget* parent);

  void watch(const QList<JobList*>& lists);

 private:
  void on_jobs_changed();
  void refresh();

  QList<QPointer<JobList>> lists_;
  QPointer<Job> shown_;
  QTimer timer_;
  QLabel* text_;
  QProgressBar* bar_;
};

}  // namespace litelens::ui
