#include "ui/samples/thumbnails.h"

#include <QGuiApplication>
#include <QPainter>
#include <algorithm>

#include "ui/dialogs/sample_picture.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

// About a screenful. Rows that were asked for earlier have scrolled away.
constexpr std::size_t kMostWantedThumbnails = 48;

QImage draw_thumbnail(const Dataset& dataset, std::size_t sample, const QColor& line,
                      double ratio) {
  QImage image(Thumbnails::kSize * ratio, QImage::Format_ARGB32_Premultiplied);
  image.setDevicePixelRatio(ratio);
  image.fill(Qt::transparent);
  try {
    const SamplePreview preview = preview_sample(dataset, sample, 0);
    QPainter painter(&image);
    painter.setPen(line);
    paint_sample(painter, QRectF({}, Thumbnails::kSize), preview);
  } catch (const Error&) {
    image.fill(Qt::transparent);  // Choosing the row tells what became of its file.
  }
  return image;
}

}  // namespace

Thumbnails::Thumbnails(JobList& jobs, QObject* parent) : QObject(parent), job_(jobs) {
  blank_.fill(Qt::transparent);
  pause_.setSingleShot(true);
  pause_.setInterval(30);
  connect(&pause_, &QTimer::timeout, this, &Thumbnails::load_wanted);
  connect(&Theme::instance(), &Theme::changed, this, [this] { cache_.clear(); });
}

void Thumbnails::set_dataset(DatasetPtr dataset) {
  if (dataset == dataset_) return;
  dataset_ = std::move(dataset);
  job_.cancel();
  cache_.clear();
  wanted_.clear();
}

QPixmap Thumbnails::of(std::size_t sample) {
  if (const QPixmap* known = cache_.object(sample)) return *known;
  if (dataset_->inputs().empty()) return blank_;
  std::erase(wanted_, sample);
  if (wanted_.size() == kMostWantedThumbnails) wanted_.erase(wanted_.begin());
  wanted_.push_back(sample);
  if (!pause_.isActive()) pause_.start();
  return blank_;
}

void Thumbnails::load_wanted() {
  std::erase_if(wanted_, [this](std::size_t sample) { return cache_.contains(sample); });
  if (job_.is_running() || wanted_.empty()) return;
  // A few at a time, so that the rows that are in view now never wait long.
  const auto first = wanted_.end() - std::min<std::ptrdiff_t>(std::ssize(wanted_), 8);
  using Drawn = std::vector<std::pair<std::size_t, QImage>>;
  job_.start(
      {},
      [dataset = dataset_, samples = std::vector(first, wanted_.end()), line = colors().accent,
       ratio = qGuiApp->devicePixelRatio()](const JobContext& context) {
        Drawn drawn;
        for (const std::size_t sample : samples) {
          context.check();
          drawn.emplace_back(sample, draw_thumbnail(*dataset, sample, line, ratio));
        }
        return drawn;
      },
      [this](const Drawn& drawn) {
        for (const auto& [sample, image] : drawn) {
          cache_.insert(sample, new QPixmap(QPixmap::fromImage(image)));
        }
        emit loaded();
        load_wanted();
      });
}

}  // namespace litelens::ui
