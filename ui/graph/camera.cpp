#include "ui/graph/camera.h"

#include <cmath>

namespace litelens::ui {
namespace {

constexpr double kMostZoom = 4;
constexpr double kViewMargin = 28;

// On one axis, in scene units. It may already be out of range, after a zoom or a new layout.
double panned_origin(double from, double by, double view, double scene) {
  const auto [low, high] = std::minmax({-view / 2, scene - view / 2, from});
  return std::clamp(from + by, low, high);
}

double filling_origin(double origin, double view, double scene, double margin) {
  const auto [low, high] = std::minmax({-margin, scene + margin - view});
  return std::clamp(origin, low, high);
}

double revealing_origin(double origin, double view, double scene, double start, double length,
                        double margin) {
  margin = std::min(margin, view / 4);
  length = std::min(length, view - 2 * margin);
  if (start >= origin && start + length <= origin + view) return origin;
  const double nearest = std::max(start + length + margin - view, std::min(origin, start - margin));
  if (std::abs(nearest - origin) < view / 3) return nearest;
  return filling_origin(start + (length - view) / 2, view, scene, margin / 3);
}

}  // namespace

layout::Rect Camera::window() const {
  // On whole pixels, so that lines stay sharp.
  return {std::round(origin_.x * zoom_) / zoom_, std::round(origin_.y * zoom_) / zoom_,
          view_.width() / zoom_, view_.height() / zoom_};
}

layout::Point Camera::to_scene(QPointF screen) const {
  return {origin_.x + screen.x() / zoom_, origin_.y + screen.y() / zoom_};
}

QPointF Camera::to_screen(layout::Point point) const {
  return {(point.x - origin_.x) * zoom_, (point.y - origin_.y) * zoom_};
}

double Camera::fitting_zoom() const {
  const auto fitting = [](double view, double scene) {
    return std::max(view - 2 * kViewMargin, 16.0) / std::max(scene, 1.0);
  };
  return std::min(fitting(view_.width(), scene_.width), fitting(view_.height(), scene_.height));
}

double Camera::allowed(double zoom) const {
  return std::clamp(zoom, std::min({fitting_zoom(), 0.25, zoom_}), kMostZoom);
}

void Camera::place(layout::Point point, QPointF screen, double zoom) {
  zoom_ = allowed(zoom);
  origin_ = {point.x - screen.x() / zoom_, point.y - screen.y() / zoom_};
}

void Camera::pan(QPointF pixels) {
  origin_ = {panned_origin(origin_.x, pixels.x() / zoom_, view_.width() / zoom_, scene_.width),
             panned_origin(origin_.y, pixels.y() / zoom_, view_.height() / zoom_, scene_.height)};
}

void Camera::zoom_at(QPointF screen, double zoom) {
  // Zooming in beside a hairline of a graph would lose it, so aim at its nearest point instead.
  layout::Point point = to_scene(screen);
  if (zoom > zoom_) {
    point = {std::clamp(point.x, 0.0, scene_.width), std::clamp(point.y, 0.0, scene_.height)};
  }
  place(point, to_screen(point), zoom);
}

void Camera::fit() {
  place({scene_.width / 2, scene_.height / 2}, {view_.width() / 2, view_.height() / 2},
        std::min(fitting_zoom(), 1.0));
}

void Camera::centre_if_small() {
  const layout::Rect seen = window();
  if (scene_.width + kViewMargin <= seen.width) origin_.x = (scene_.width - seen.width) / 2;
  if (scene_.height + kViewMargin <= seen.height) origin_.y = (scene_.height - seen.height) / 2;
}

void Camera::fill_view() {
  const layout::Rect seen = window();
  origin_ = {filling_origin(origin_.x, seen.width, scene_.width, kViewMargin / zoom_),
             filling_origin(origin_.y, seen.height, scene_.height, kViewMargin / zoom_)};
}

void Camera::reveal(const layout::Rect& rect, double covered_width) {
  const layout::Rect seen = window();
  const double margin = 3 * kViewMargin / zoom_;
  const double covered = std::min(covered_width / zoom_, seen.width * 2 / 3);
  origin_ = {revealing_origin(origin_.x + covered, seen.width - covered, scene_.width, rect.x,
                              rect.width, margin) -
                 covered,
             revealing_origin(origin_.y, seen.height, scene_.height, rect.y, rect.height, margin)};
}

}  // namespace litelens::ui
