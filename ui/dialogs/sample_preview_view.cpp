#include "ui/dialogs/sample_preview_view.h"

#include <QComboBox>
#include <QLabel>
#include <QPainter>
#include <QSpinBox>
#include <QVBoxLayout>
#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/text.h"
#include "core/dataset/preview.h"
#include "ui/dialogs/sample_picture.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {

class SamplePicture : public QWidget {
 public:
  using QWidget::QWidget;

  void set_preview(SamplePreview preview) {
    preview_ = std::move(preview);
    update();
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(colors().grid);
    painter.setBrush(colors().canvas);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);
    const QRectF area = QRectF(rect()).adjusted(8, 8, -8, -8);
    painter.setPen(colors().accent);
    paint_sample(painter, area, preview_);
    if (preview_.rgb.empty() && preview_.curve.empty()) {
      painter.setPen(colors().muted);
      painter.drawText(area, Qt::AlignCenter, tr("A prepared sample\nwill show here."));
    }
  }

 private:
  SamplePreview preview_;
};

SamplePreviewView::SamplePreviewView(JobList& jobs, QWidget* parent)
    : QWidget(parent),
      job_(jobs),
      picture_(new SamplePicture(this)),
      sample_(new QSpinBox(this)),
      input_(new QComboBox(this)),
      caption_(plain_label({}, this, "muted")) {
  constexpr int kSide = 200;
  setFixedWidth(kSide);
  setMinimumHeight(kSide + 110);
  picture_->setFixedHeight(kSide);
  picture_->setAccessibleName(tr("Prepared sample"));
  sample_->setAccessibleName(tr("Sample to preview"));
  sample_->setPrefix(tr("Sample "));
  input_->setAccessibleName(tr("Input to preview"));
  caption_->setObjectName("preview_caption");
  caption_->setWordWrap(true);
  caption_->setAlignment(Qt::AlignTop);
  caption_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(picture_);
  layout->addWidget(input_);
  layout->addWidget(sample_);
  layout->addWidget(caption_, 1);
  connect(sample_, &QSpinBox::valueChanged, this, &SamplePreviewView::load);
  connect(input_, &QComboBox::activated, this, &SamplePreviewView::load);
  set_dataset(nullptr);
}

void SamplePreviewView::set_dataset(DatasetPtr dataset) {
  dataset_ = std::move(dataset);
  const bool usable = dataset_ && dataset_->size() > 0 && !dataset_->inputs().empty();
  sample_->setVisible(usable);
  input_->setVisible(usable && dataset_->inputs().size() > 1);
  if (!usable) {
    dataset_ = nullptr;
    job_.cancel();
    picture_->set_preview({});
    caption_->clear();
    return;
  }
  const int input = input_->currentIndex();
  input_->clear();
  QStringList names;
  for (const InputSpec& spec : dataset_->inputs()) names << qtext(spec.name);
  input_->addItems(names);
  input_->setCurrentIndex(std::clamp(input, 0, input_->count() - 1));
  const QSignalBlocker blocker(sample_);
  sample_->setRange(1, static_cast<int>(std::min<std::size_t>(dataset_->size(),
                                                              std::numeric_limits<int>::max())));
  sample_->setSuffix(qtext(" of " + with_commas(dataset_->size())));
  load();
}

void SamplePreviewView::load() {
  if (!dataset_) return;
  job_.start(
      {},
      [dataset = dataset_, sample = sample_->value() - 1, input = input_->currentIndex()](
          const JobContext&) { return preview_sample(*dataset, sample, input); },
      [this](SamplePreview preview) {
        set_role(caption_, "muted");
        caption_->setText(qtext(preview.name) + '\n' + qtext(preview.summary));
        picture_->set_preview(std::move(preview));
      },
      [this](const QString& why) {
        set_role(caption_, "error");
        caption_->setText(why);
        picture_->set_preview({});
      });
}

}  // namespace litelens::ui
