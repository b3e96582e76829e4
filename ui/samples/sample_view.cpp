#include "ui/samples/sample_view.h"

#include <QPainter>
#include <algorithm>

#include "core/predict/answer_text.h"
#include "ui/dialogs/sample_picture.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

// Detectors fill their lists with guesses. Fainter boxes are not drawn, unless one is the best.
constexpr float kLeastDrawnScore = 0.5F;

// Steps by the golden angle keep neighbouring classes apart, and are the same in both themes.
QColor class_color(std::int32_t index) {
  return QColor::fromHsv(static_cast<int>((std::int64_t{index} * 137 + 200) % 360), 200, 235);
}

// Class 0 is the background, and stays clear.
QImage mask_image(const ClassMask& mask) {
  QImage image(mask.classes.data(), mask.width, mask.height, mask.width, QImage::Format_Indexed8);
  QList<QRgb> palette{0};
  while (palette.size() < 256) {
    palette << (class_color(static_cast<std::int32_t>(palette.size())).rgb() & 0x99ffffff);
  }
  image = image.copy();
  image.setColorTable(palette);
  return image.convertToFormat(QImage::Format_ARGB32_Premultiplied);
}

}  // namespace

SampleView::SampleView(Document& document, QWidget* parent)
    : QWidget(parent), document_(document), job_(document.jobs()) {
  setAccessibleName(tr("The chosen sample"));
  setMinimumWidth(160);
}

void SampleView::show_row(const SampleList& list, const SampleRow* row) {
  lines_.clear();
  boxes_.clear();
  if (row != nullptr) describe(list, *row);
  update();
  const DatasetPtr dataset =
      row != nullptr && !list.dataset->inputs().empty() ? list.dataset : nullptr;
  const bool wants_mask = dataset && list.predictions && row->answer->kind == OutputKind::Mask;
  if (dataset && dataset == dataset_ && row->sample == sample_ && wants_mask == wanted_mask_)
    return;
  job_.cancel();
  picture_ = {};
  dataset_ = dataset;
  wanted_mask_ = wants_mask;
  if (!dataset) return;
  sample_ = row->sample;
  job_.start(
      {},
      [model = document_.compiled(), dataset, sample = sample_,
       predictions = wants_mask ? list.predictions : nullptr,
       keep_state = document_.predicting().samples.keep_state](const JobContext& context) {
        Picture picture{preview_sample(*dataset, sample, 0)};
        if (!predictions) return picture;
        const auto mask =
            predict_mask(model, *predictions, *dataset, sample, keep_state, context.stop);
        if (mask) picture.mask = mask_image(*mask);
        return picture;
      },
      [this](Picture picture) {
        picture_ = std::move(picture);
        update();
      },
      [this](const QString& why) {
        picture_.trouble = why;
        update();
      });
}

void SampleView::describe(const SampleList& list, const SampleRow& row) {
  const Labels& labels = list.labels();
  for (const DetectedBox& box : row.answer->boxes) {
    if (box.found.score < kLeastDrawnScore && !boxes_.empty()) break;
    boxes_.emplace_back(
        box, qtext(fmt::format("{} {:.2f}", class_name(labels, box.found.index), box.found.score)));
  }
  std::ranges::reverse(boxes_);  // The best is drawn last, on top.
  add_scores(*row.answer, labels);
  if (row.other != nullptr) {
    lines_.push_back({tr("The other model:")});
    add_scores(*row.other, labels);
  }
  QStringList spoken;
  for (const Line& line : lines_) spoken << line.text + " " + line.figure;
  setAccessibleDescription(spoken.join(", "));
  if (!list.predictions || row.answer->kind == OutputKind::Detections) return;
  const AnswerReader& reader = *list.predictions->reader;
  const Answer& all =
      **std::ranges::lower_bound(list.predictions->answers, row.sample, {}, &Answer::sample);
  for (std::size_t output = 0; output < all.outputs.size(); ++output) {
    if (output == reader.main_output()) continue;
    lines_.push_back({qtext(reader.graph().tensors[reader.graph().outputs[output]].name) + ":"});
    lines_.push_back({.text = qtext(answer_text(all.outputs[output], reader.labels(output), 3)),
                      .color = Qt::transparent});
  }
}

void SampleView::add_scores(const OutputAnswer& answer, const Labels& labels) {
  if (answer.kind == OutputKind::Values || answer.top.empty()) {
    lines_.push_back({.text = qtext(answer_text(answer, labels, 4)), .color = Qt::transparent});
    return;
  }
  // Logits have no natural end, so their bars are relative to the best.
  const double whole = std::max(1.0F, answer.top[0].score);
  for (const auto [index, score] : answer.top) {
    const bool is_mask = answer.kind == OutputKind::Mask;
    const QColor color = answer.kind == OutputKind::Classes ? colors().accent
                         : is_mask && index == 0            ? colors().muted
                                                            : class_color(index);
    lines_.push_back(
        {qtext(class_name(labels, index)),
         is_mask ? QString::number(100 * score, 'f', 1) + "%" : QString::number(score, 'f', 3),
         std::max(score / whole, 0.0), color});
  }
}

void SampleView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), colors().surface);
  QRect picture = rect().adjusted(8, 8, -8, -8);
  QRect lines = picture;
  const int lines_height = static_cast<int>(lines_.size()) * (fontMetrics().height() + 5);
  constexpr int kLinesWidth = 170;
  if (picture.width() - kLinesWidth > picture.height() - lines_height) {
    picture.setWidth(
        std::max(picture.width() / 2, std::min(picture.height(), picture.width() - kLinesWidth)));
    lines.setLeft(picture.right() + 10);
  } else {
    picture.setHeight(std::max(picture.height() / 2, picture.height() - lines_height - 6));
    lines.setTop(picture.bottom() + 8);
  }
  paint_lines(painter, lines);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(colors().accent);
  const QRectF image = paint_sample(painter, picture, picture_.preview);
  if (!image.isEmpty()) {
    if (has_mask()) painter.drawImage(image, picture_.mask);
    paint_boxes(painter, image);
  } else if (picture_.preview.curve.empty()) {
    painter.setPen(colors().muted);
    painter.drawText(picture, Qt::AlignCenter | Qt::TextWordWrap,
                     picture_.trouble + qtext(picture_.preview.summary));
  }
}

void SampleView::paint_boxes(QPainter& painter, const QRectF& image) const {
  painter.setClipRect(image);
  for (const auto& [box, caption] : boxes_) {
    const auto at = [&](float x, float y) {
      return image.topLeft() + QPointF(std::clamp(x, 0.F, 1.F) * image.width(),
                                       std::clamp(y, 0.F, 1.F) * image.height());
    };
    const QRectF frame(at(box.left, box.top), at(box.right, box.bottom));
    const QColor color = class_color(box.found.index);
    painter.setPen(QPen(color, 2));
    painter.drawRect(frame);
    QRectF tag(frame.topLeft(), fontMetrics().size(Qt::TextSingleLine, caption) + QSize(6, 0));
    if (tag.right() > image.right()) tag.moveRight(image.right());
    painter.fillRect(tag, color);
    painter.setPen(qGray(color.rgb()) > 120 ? Qt::black : Qt::white);
    painter.drawText(tag, Qt::AlignCenter, caption);
  }
}

void SampleView::paint_lines(QPainter& painter, const QRect& area) const {
  QRect row(area.topLeft(), QSize(area.width(), fontMetrics().height() + 3));
  for (const Line& line : lines_) {
    if (row.bottom() > area.bottom() + 8) break;
    if (line.share > 0) {
      QColor bar = line.color;
      bar.setAlpha(80);
      painter.fillRect(QRectF(row.topLeft(), QSizeF(row.width() * line.share, row.height())), bar);
    }
    const QRect text = row.adjusted(4, 0, -4, 0);
    const int room = text.width() - fontMetrics().horizontalAdvance(line.figure + " ");
    painter.setPen(line.color.isValid() ? colors().text : colors().muted);
    painter.drawText(text, Qt::AlignVCenter,
                     fontMetrics().elidedText(line.text, Qt::ElideRight, room));
    painter.drawText(text, Qt::AlignVCenter | Qt::AlignRight, line.figure);
    row.translate(0, row.height() + 2);
  }
}

}  // namespace litelens::ui
