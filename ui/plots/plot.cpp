#include "ui/plots/plot.h"

#include <QAction>
#include <QApplication>
#include <QKeyEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>

#include "ui/plots/pictures.h"
#include "ui/plots/plot_canvas.h"
#include "ui/theme/theme.h"

namespace litelens::ui {

Plot::Plot(QWidget* parent)
    : QWidget(parent),
      log_action_(new QAction(tr("&Log Scale"), this)),
      reset_zoom_action_(new QAction(tr("Reset &Zoom"), this)),
      save_action_(new QAction(tr("&Save Picture…"), this)) {
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  setContextMenuPolicy(Qt::ActionsContextMenu);
  addActions({log_action_, reset_zoom_action_, save_action_});

  log_action_->setCheckable(true);
  reset_zoom_action_->setEnabled(false);
  save_action_->setEnabled(false);
  connect(&Theme::instance(), &Theme::changed, this, &Plot::invalidate);
  connect(log_action_, &QAction::toggled, this, &Plot::invalidate);
  connect(reset_zoom_action_, &QAction::triggered, this, [this] {
    zoom_.reset();
    invalidate();
  });
  connect(save_action_, &QAction::triggered, this, &Plot::ask_and_save);
}

Plot::~Plot() = default;

QSize Plot::sizeHint() const { return {420, 200}; }
QSize Plot::minimumSizeHint() const { return {140, 70}; }

void Plot::set_empty_text(const QString& text) {
  if (std::exchange(empty_text_, text) != text) invalidate();
}

void Plot::set_axis_titles(const QString& x, const QString& y) {
  x_title_ = x;
  y_title_ = y;
  invalidate();
}

void Plot::set_save_check(std::function<void(const std::filesystem::path&)> check) {
  save_check_ = std::move(check);
}

void Plot::invalidate() {
  stale_ = true;
  reset_zoom_action_->setEnabled(zoom_.has_value());
  save_action_->setEnabled(!is_empty());
  setAccessibleDescription(is_empty() ? empty_text_ : QString());
  update();
}

Interval Plot::visible_x() const {
  if (is_empty()) return {0, 1};
  const Interval full = full_x();
  if (!zoom_) return full;
  // The data can have moved since the zoom was chosen.
  const double whole = full.high - full.low;
  const double span = std::min(std::max(zoom_->high - zoom_->low, smallest_span()), whole);
  const double low = std::max(full.low, std::min(zoom_->low, full.high - span));
  return {low, low + span};
}

void Plot::show_x(Interval x) {
  const Interval full = full_x();
  zoom_ = x.high - x.low < (full.high - full.low) * 0.999 ? std::optional(x) : std::nullopt;
  invalidate();
}

void Plot::zoom(double factor, double centre) {
  const Interval x = visible_x();
  factor = std::max(factor, smallest_span() / (x.high - x.low));
  show_x({centre - (centre - x.low) * factor, centre + (x.high - centre) * factor});
}

void Plot::reveal(double x) {
  const Interval shown = visible_x();
  if (!zoom_ || (x >= shown.low && x <= shown.high)) return;
  const double half = (shown.high - shown.low) / 2;
  show_x({x - half, x + half});
}

double Plot::units_per_pixel() const {
  const Interval x = visible_x();
  return (x.high - x.low) / std::max(area_.width(), 1);
}

double Plot::x_at(double pixel) const {
  return visible_x().low + (pixel - area_.left()) * units_per_pixel();
}

double Plot::pointer_height() const {
  return pointer_ ? (area_.bottom() + 0.5 - pointer_->y()) / std::max(area_.height(), 1) : 0;
}

QPoint Plot::position_of(double x) {
  refresh_picture();
  const double pixel = area_.left() + (x - visible_x().low) / units_per_pixel();
  return {qRound(std::clamp(pixel, -1e6, 1e6)), area_.center().y()};
}

PlotCanvas& Plot::prepared_canvas(QSize size) {
  if (!canvas_) canvas_ = std::make_unique<PlotCanvas>();
  canvas_->begin(size, font());
  canvas_->set_titles(x_title_, y_title_);
  draw(*canvas_, visible_x());
  return *canvas_;
}

bool Plot::refresh_picture() {
  const QSize pixels = size() * devicePixelRatioF();
  if (is_empty() || (!stale_ && picture_.size() == pixels)) return false;
  if (picture_.size() != pixels) picture_ = QPixmap(pixels);
  picture_.setDevicePixelRatio(devicePixelRatioF());
  area_ = prepared_canvas(size()).render(picture_);
  stale_ = false;
  return true;
}

void Plot::save_picture(const std::filesystem::path& path) {
  if (save_check_) save_check_(path);
  const QSize picture = size().expandedTo({800, 450});
  write_picture(path, picture, [&](QPaintDevice& to) { prepared_canvas(picture).render(to); });
}

void Plot::ask_and_save() {
  ask_to_save_picture(this, picture_path_, [this](const auto& path) { save_picture(path); });
}

void Plot::paintEvent(QPaintEvent* /*event*/) {
  const bool redrawn = refresh_picture();
  QPainter painter(this);
  read_out_.clear();
  if (is_empty()) {
    paint_empty_text(painter, *this, empty_text_);
    return;
  }
  painter.drawPixmap(0, 0, picture_);
  paint_read_out(painter);
  if (redrawn) emit drawn();
}

void Plot::paint_read_out(QPainter& painter) {
  if (!pointer_ || dragged_ || !area_.contains(*pointer_)) return;
  const auto found = read_out_at(x_at(pointer_->x() + 0.5), units_per_pixel());
  if (!found) return;
  read_out_ = found->text;
  const int left = std::max(position_of(found->x.low).x(), area_.left());
  const int right = std::min(position_of(found->x.high).x(), area_.right() + 1);
  QColor shade = colors().text;
  shade.setAlpha(right - left > 2 ? 28 : 90);
  painter.fillRect(left, area_.top(), std::max(right - left, 1), area_.height(), shade);
  paint_callout(painter, *this, *pointer_, read_out_);
}

void Plot::resizeEvent(QResizeEvent* /*event*/) { stale_ = true; }

void Plot::leaveEvent(QEvent* /*event*/) {
  pointer_.reset();
  update();
}

void Plot::wheelEvent(QWheelEvent* event) {
  if (is_empty()) return;
  const Interval x = visible_x();
  const QPoint turn = event->angleDelta();
  if (std::abs(turn.x()) > std::abs(turn.y())) {
    const double shift = -turn.x() * units_per_pixel() / 2;
    show_x({x.low + shift, x.high + shift});
  } else {
    zoom(std::pow(0.8, turn.y() / 120.0), std::clamp(x_at(event->position().x()), x.low, x.high));
  }
}

void Plot::keyPressEvent(QKeyEvent* event) {
  const Interval x = visible_x();
  const double span = x.high - x.low;
  const int key = is_empty() ? 0 : event->key();
  if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
    zoom(key == Qt::Key_Minus ? 1.5 : 1 / 1.5, x.low + span / 2);
  } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
    const double shift = span * (key == Qt::Key_Left ? -0.1 : 0.1);
    show_x({x.low + shift, x.high + shift});
  } else if (key == Qt::Key_Home) {
    reset_zoom_action_->trigger();
  } else {
    QWidget::keyPressEvent(event);
  }
}

void Plot::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton || is_empty()) return;
  pressed_at_ = event->pos();
  pressed_x_ = visible_x();
}

void Plot::mouseMoveEvent(QMouseEvent* event) {
  pointer_ = event->pos();
  if (pressed_at_ && zoom_ && !is_empty()) {
    const int moved = event->pos().x() - pressed_at_->x();
    dragged_ = dragged_ || std::abs(moved) >= QApplication::startDragDistance();
    if (dragged_) {
      setCursor(Qt::ClosedHandCursor);
      const double shift = -moved * units_per_pixel();
      show_x({pressed_x_.low + shift, pressed_x_.high + shift});
    }
  }
  update();
}

void Plot::mouseReleaseEvent(QMouseEvent* event) {
  const bool clicked = pressed_at_ && !dragged_ && !is_empty();
  pointer_ = event->pos();
  pressed_at_.reset();
  dragged_ = false;
  unsetCursor();
  update();
  if (clicked && area_.contains(event->pos())) {
    click_at(x_at(event->position().x() + 0.5), units_per_pixel());
  }
}

void Plot::mouseDoubleClickEvent(QMouseEvent* /*event*/) { reset_zoom_action_->trigger(); }

}  // namespace litelens::ui
