#include "ui/graph/miniature.h"

#include <cmath>
#include <vector>

namespace litelens::ui {
namespace {

class PixelGrid {
 public:
  PixelGrid(QImage& image, const layout::Rect& window)
      : pixels_(reinterpret_cast<QRgb*>(image.bits())),
        width_(image.width()),
        height_(image.height()),
        window_(window),
        scale_x_(width_ / window.width),
        scale_y_(height_ / window.height),
        ranks_(static_cast<std::size_t>(width_) * height_) {}

  // At least one pixel, but none that something of a higher rank has taken.
  void fill(const layout::Rect& rect, QRgb color, std::uint8_t rank = 0) {
    const int left = column(rect.x);
    const int top = row(rect.y);
    const int right = std::max(left + 1, column(rect.right()));
    const int bottom = std::max(top + 1, row(rect.bottom()));
    for (int y = top; y < bottom; ++y) {
      for (int at = y * width_ + left; at < y * width_ + right; ++at) {
        if (ranks_[at] > rank) continue;
        ranks_[at] = rank;
        pixels_[at] = color;
      }
    }
  }

  // A bend is a sideways run halfway along, at this size.
  void wire(const layout::Curve& curve, bool horizontal, QRgb color) {
    const layout::Rect span = layout::Curve::line(curve.from, curve.to).bounds();
    const auto stroke = [&](layout::Rect rect) {
      if (rect.touches(window_)) fill(rect, color);
    };
    if (curve.is_line()) {
      stroke(span);
    } else if (horizontal) {
      stroke({span.x, curve.from.y, span.width / 2, 0});
      stroke({span.centre().x, span.y, 0, span.height});
      stroke({span.centre().x, curve.to.y, span.width / 2, 0});
    } else {
      stroke({curve.from.x, span.y, 0, span.height / 2});
      stroke({span.x, span.centre().y, span.width, 0});
      stroke({curve.to.x, span.centre().y, 0, span.height / 2});
    }
  }

  // Whether a typical gap between boxes is as much as a pixel either way.
  bool shows_wires() const { return std::min(scale_x_, scale_y_) > 0.012; }

 private:
  int column(double x) const {
    return static_cast<int>(std::clamp((x - window_.x) * scale_x_, 0.0, width_ - 1.0));
  }
  int row(double y) const {
    return static_cast<int>(std::clamp((y - window_.y) * scale_y_, 0.0, height_ - 1.0));
  }

  QRgb* pixels_;
  int width_;
  int height_;
  layout::Rect window_;
  double scale_x_;
  double scale_y_;
  std::vector<std::uint8_t> ranks_;
};

}  // namespace

QImage miniature(const Scene& scene, const Marks& marks, const GraphStyle& style,
                 const layout::Rect& window, QSize pixels) {
  QImage image(pixels, QImage::Format_ARGB32_Premultiplied);
  if (image.isNull() || window.width <= 0 || window.height <= 0) return {};
  image.fill(Qt::transparent);
  PixelGrid grid(image, window);
  const QRgb canvas = style.canvas.rgb();
  const QRgb faded = blend(canvas, style.wire.rgb(), 0.18);

  if (scene.request.open_scopes) {
    const QRgb frame = blend(canvas, style.scope.rgb(), 0.6);
    scene.boxes.each_in(window, [&](int node, const layout::Rect& box) {
      if (scene.node(node).kind == NodeKind::OpenScope) grid.fill(box, frame);
    });
  }
  if (grid.shows_wires()) {
    const QRgb color = blend(canvas, style.wire.rgb(), 0.45);
    scene.wires.each_in(window, [&](int index, const layout::Rect&) {
      const layout::Wire& wire = scene.layout.wires[index];
      grid.wire(wire.curve(), scene.horizontal(), marks.is_link_faded(wire.net) ? faded : color);
    });
  }
  const QRgb pale = style.outline.rgb();
  scene.boxes.each_in(window, [&](int node, const layout::Rect& box) {
    if (scene.node(node).kind == NodeKind::OpenScope) return;
    const NodeColors& colors = marks.colors;
    if (marks.is_faded(node)) {
      grid.fill(box, faded);
    } else if (colors.by_category()) {
      grid.fill(box, scene.node(node).kind == NodeKind::Operator ? colors.fills[node] : pale, 1);
    } else {
      grid.fill(box, colors.fills[node], 1 + colors.heat[node]);
    }
  });
  return image;
}

}  // namespace litelens::ui
