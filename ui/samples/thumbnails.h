#pragma once

#include <QCache>
#include <QPixmap>
#include <QTimer>

#include "core/dataset/dataset.h"
#include "ui/document/job.h"

namespace litelens::ui {

// Small pictures of the samples that are on the screen, read in the background.
class Thumbnails : public QObject {
  Q_OBJECT
 public:
  static constexpr QSize kSize{56, 40};

  Thumbnails(JobList& jobs, QObject* parent);

  void set_dataset(DatasetPtr dataset);

  // Blank until loaded() says that it has been read.
  QPixmap of(std::size_t sample);

 signals:
  void loaded();

 private:
  void load_wanted();

  DatasetPtr dataset_;
  QCache<std::size_t, QPixmap> cache_{512};
  QPixmap blank_{kSize};
  std::vector<std::size_t> wanted_;
  QTimer pause_;
  Job job_;
};

}  // namespace litelens::ui
