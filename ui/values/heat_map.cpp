#include "ui/values/heat_map.h"

#include <QApplication>
#include <QKeyEvent>
#include <algorithm>
#include <cmath>

#include "ui/plots/brief_text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

constexpr double kLargestCell = 48;
constexpr std::int64_t kSlowHeatCells = 8'000'000;

QSizeF cell_counts(const CellMap& map) {
  return {static_cast<double>(map.across.size()), static_cast<double>(map.down.size())};
}

}  // namespace

HeatMap::HeatMap(JobList& jobs, QWidget* parent) : QWidget(parent), job_(jobs) {
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setAccessibleName(tr("Heat map"));
  pause_.setSingleShot(true);
  pause_.setInterval(40);
  connect(&pause_, &QTimer::timeout, this, &HeatMap::render);
  connect(&job_, &Job::cancelled, this, [this] {
    failure_ = tr("Cancelled. Click here to try again.");
    update();
  });
  connect(&Theme::instance(), &Theme::changed, this, [this] {
    outdated_ = true;
    render();
  });
}

void HeatMap::show_values(const ShownValues& values, const CellMap& map) {
  if (map.down != map_.down || map.across != map_.across) {
    clear();
    zoom_ = 1;
    centre_ = {0.5, 0.5};
  }
  // A quick picture replaces the old one without a flash; a slow one must not leave it standing.
  if (map.down.size() * map.across.size() > kSlowHeatCells) clear();
  shown_ = values;
  map_ = map;
  outdated_ = true;
  render();
}

void HeatMap::clear() {
  const QSignalBlocker not_by_the_user(job_);
  job_.cancel();
  shown_.reset();
  whole_.reset();
  part_.reset();
  update();
}

bool HeatMap::is_complete() const {
  return whole_ && !outdated_ && !job_.is_running() && !pause_.isActive();
}

QRectF HeatMap::room() const {
  const int legend = map_.is_color ? 0 : fontMetrics().horizontalAdvance("-3.403e38") + 26;
  return {8, 8, std::max(1.0, width() - 16.0 - legend), std::max(1.0, height() - 16.0)};
}

// Cells are square, unless that would make the picture a hairline.
QSizeF HeatMap::cell_size() const {
  const QSizeF cells = cell_counts(map_);
  QSizeF size(room().width() / cells.width(), room().height() / cells.height());
  const double square = std::min(size.width(), size.height());
  const double thinnest = square * std::min(cells.width(), cells.height());
  if (thinnest >= 40 || map_.tile_count > 1) size = {square, square};
  return (size * zoom_).boundedTo({kLargestCell, kLargestCell});
}

// Of the first cell. A picture smaller than the room is centred; a larger one fills it.
QPointF HeatMap::origin() const {
  const auto place = [](double start, double room, double size, double centre) {
    if (size <= room) return std::round(start + (room - size) / 2);
    return std::clamp(start + room / 2 - size * centre, start + room - size, start);
  };
  const QRectF area = room();
  const QSizeF cell = cell_size();
  const QSizeF cells = cell_counts(map_);
  return {place(area.left(), area.width(), cell.width() * cells.width(), centre_.x()),
          place(area.top(), area.height(), cell.height() * cells.height(), centre_.y())};
}

QRectF HeatMap::cell_rect(Cell cell) const {
  const QSizeF size = cell_size();
  return {origin() + QPointF(static_cast<double>(cell.column) * size.width(),
                             static_cast<double>(cell.row) * size.height()),
          size};
}

std::optional<Cell> HeatMap::cell_at(QPointF point) const {
  if (!shown_ || !room().contains(point)) return std::nullopt;
  const QPointF offset = point - origin();
  const Cell cell{static_cast<std::int64_t>(std::floor(offset.y() / cell_size().height())),
                  static_cast<std::int64_t>(std::floor(offset.x() / cell_size().width()))};
  const bool inside = cell.row >= 0 && cell.row < map_.down.size() && cell.column >= 0 &&
                      cell.column < map_.across.size();
  return inside && map_.index_of(cell) >= 0 ? std::optional(cell) : std::nullopt;
}

HeatRegion HeatMap::wanted_region() const {
  const QRectF view = room().translated(-origin());
  const double pixel = 1 / devicePixelRatioF();
  const auto span = [pixel](double from, double to, double cell, std::int64_t count) {
    const auto step = std::max<std::int64_t>(1, std::llround(std::ceil(pixel / cell - 1e-6)));
    const auto first = std::clamp<std::int64_t>(std::llround(from / cell) - 1, 0, count - 1);
    const auto end = std::clamp<std::int64_t>(std::llround(to / cell) + 1, first + 1, count);
    const std::int64_t start = first / step * step;
    return std::array{start, end - start, step};
  };
  const auto rows = span(view.top(), view.bottom(), cell_size().height(), map_.down.size());
  const auto columns = span(view.left(), view.right(), cell_size().width(), map_.across.size());
  return {{rows[0], columns[0]}, {rows[1], columns[1]}, {rows[2], columns[2]}};
}

void HeatMap::render() {
  pause_.stop();
  if (!shown_ || !isVisible()) return;
  HeatRegion region = wanted_region();
  const bool first = !whole_ || outdated_;
  if (first) {
    // The whole picture comes first, at any zoom, since its range sets the colours.
    const double zoom = std::exchange(zoom_, 1);
    region = wanted_region();
    zoom_ = zoom;
  } else if (whole_->region.covers(region) || (part_ && part_->region.covers(region))) {
    return;
  }
  failure_.clear();
  const std::int64_t cells = region.size.row * region.size.column;
  job_.start(
      cells > kSlowHeatCells ? tr("Drawing %1 values").arg(count_text(cells)) : QString(),
      [shown = *shown_, map = map_, region, scale = ColorScale(ColorScale::Use::Map),
       range = first ? std::nullopt : std::optional(whole_->range)](const JobContext& context) {
        HeatImage image = render_heat_image(shown, map, region, scale, range, context);
        shown.model->require_unchanged();
        return image;
      },
      [this, first](HeatImage image) {
        part_.reset();
        (first ? whole_ : part_) = std::move(image);
        outdated_ = false;
        update();
        render();
      },
      [this](const QString& message) {
        failure_ = message;
        whole_.reset();
        update();
      });
  update();
}

void HeatMap::view_changed() {
  if (isVisible()) pause_.start();
  update();
}

void HeatMap::pan(QPointF pixels) {
  const QPointF offset = room().center() - origin() - pixels;
  centre_ = {offset.x() / (cell_size().width() * cell_counts(map_).width()),
             offset.y() / (cell_size().height() * cell_counts(map_).height())};
  view_changed();
}

void HeatMap::zoom(double factor, QPointF fixed) {
  const QSizeF before = cell_size();
  const QPointF offset = fixed - origin();
  const double smallest = std::min(before.width(), before.height());
  zoom_ = std::max(1.0, zoom_ * std::min(factor, kLargestCell / smallest));
  const QSizeF after = cell_size();
  pan(fixed - origin() -
      QPointF(offset.x() * after.width() / before.width(),
              offset.y() * after.height() / before.height()));
}

void HeatMap::reset_zoom() { zoom(0, room().center()); }

void HeatMap::resizeEvent(QResizeEvent* /*event*/) { view_changed(); }

void HeatMap::showEvent(QShowEvent* /*event*/) { render(); }

void HeatMap::hideEvent(QHideEvent* /*event*/) {
  const QSignalBlocker not_by_the_user(job_);
  job_.cancel();
}

void HeatMap::leaveEvent(QEvent* /*event*/) {
  pointer_.reset();
  update();
}

void HeatMap::wheelEvent(QWheelEvent* event) {
  zoom(std::pow(1.3, event->angleDelta().y() / 120.0), event->position());
}

void HeatMap::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
    zoom(key == Qt::Key_Minus ? 1 / 1.5 : 1.5, room().center());
  } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
    pan({key == Qt::Key_Left ? 60.0 : -60.0, 0});
  } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
    pan({0, key == Qt::Key_Up ? 60.0 : -60.0});
  } else if (key == Qt::Key_Home) {
    reset_zoom();
  } else {
    QWidget::keyPressEvent(event);
  }
}

void HeatMap::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton) pointer_ = pressed_at_ = event->pos();
  if (!failure_.isEmpty()) render();
}

void HeatMap::mouseMoveEvent(QMouseEvent* event) {
  if (pressed_at_) {
    dragged_ = dragged_ ||
               (event->pos() - *pressed_at_).manhattanLength() >= QApplication::startDragDistance();
    if (dragged_) pan(event->pos() - pointer_.value_or(event->pos()));
  }
  pointer_ = event->pos();
  update();
}

void HeatMap::mouseReleaseEvent(QMouseEvent* event) {
  const auto cell = pressed_at_ && !dragged_ ? cell_at(event->position()) : std::nullopt;
  pressed_at_.reset();
  dragged_ = false;
  update();
  if (cell) emit value_chosen(map_.index_of(*cell));
}

void HeatMap::mouseDoubleClickEvent(QMouseEvent* event) {
  if (const auto cell = cell_at(event->position())) emit value_opened(map_.index_of(*cell));
}

}  // namespace litelens::ui
