#include "ui/graph/scene_painter.h"

#include <QPainter>
#include <QPainterPath>
#include <cmath>
#include <unordered_set>

#include "ui/graph/miniature.h"

namespace litelens::ui {
namespace {

constexpr double kLeastZoomForShapes = 0.11;
constexpr std::size_t kMostBoxesWithText = 450;
constexpr std::size_t kMostItemsAsShapes = 3000;
constexpr std::size_t kMostCachedTexts = 4096;
constexpr double kFadedShare = 0.8;

// The top or bottom end of a rounded box.
QPainterPath rounded_end(const QRectF& rect, bool top) {
  const double outer = top ? rect.top() : rect.bottom();
  const double inner = top ? rect.bottom() : rect.top();
  const double bend = top ? outer + kCornerRadius : outer - kCornerRadius;
  QPainterPath path(QPointF(rect.left(), inner));
  path.lineTo(rect.left(), bend);
  path.quadTo(rect.left(), outer, rect.left() + kCornerRadius, outer);
  path.lineTo(rect.right() - kCornerRadius, outer);
  path.quadTo(rect.right(), outer, rect.right(), bend);
  path.lineTo(rect.right(), inner);
  path.closeSubpath();
  return path;
}

}  // namespace

double badge_radius(double zoom) { return std::clamp(7 * zoom, 4.5, 14.0); }

// One call of paint().
class ScenePainter::Frame {
 public:
  Frame(ScenePainter& owner, QPainter& painter, const Marks& marks, const PaintRequest& request)
      : owner_(owner),
        scene_(*owner.scene_),
        style_(owner.style_),
        painter_(painter),
        marks_(marks),
        request_(request) {}

  void paint() {
    if (request_.zoom >= kLeastZoomForShapes) {
      boxes_ = visible(scene_.boxes);
      wires_ = visible(scene_.wires);
    }
    painter_.setRenderHint(QPainter::Antialiasing);
    if (request_.zoom < kLeastZoomForShapes ||
        (!request_.for_export && boxes_.size() + wires_.size() > kMostItemsAsShapes)) {
      paint_miniature();
    } else {
      paint_shapes();
    }
    paint_badges();
  }

 private:
  bool is_ours(const layout::Rect& rect) const {
    if (!request_.each_item_once) return true;
    const layout::Rect& tile = request_.window;
    return rect.x >= tile.x && rect.x < tile.right() && rect.y >= tile.y && rect.y < tile.bottom();
  }

  std::vector<int> visible(const layout::RectIndex& index) const {
    std::vector<int> items;
    index.each_in(request_.window.grown(4), [&](int item, const layout::Rect& rect) {
      if (is_ours(rect)) items.push_back(item);
    });
    return items;
  }

  // Relative to the window, since the scene can be millions of pixels long.
  QPointF local(layout::Point p) const { return {p.x - request_.window.x, p.y - request_.window.y}; }
  QRectF local(const layout::Rect& r) const {
    return {local(layout::Point{r.x, r.y}), QSizeF(r.width, r.height)};
  }

  QColor shade(const QColor& color, bool faded) const {
    return faded ? QColor(blend(color.rgb(), style_.canvas.rgb(), kFadedShare)) : color;
  }

  // Pens of up to a pixel take Qt's fast path; thinner ones would fade away.
  QPen pen(const QColor& color, double width = 1) const {
    QPen pen(color, width, Qt::SolidLine, Qt::FlatCap);
    if (request_.zoom < 1) {
      pen.setCosmetic(true);
      if (width == 1) pen.setColor(blend(style_.canvas.rgb(), color.rgb(), 0.5 + request_.zoom / 2));
    }
    return pen;
  }

  bool is_lit(int tensor) const {
    return tensor != kNone &&
           (tensor == request_.selected.tensor || tensor == request_.hovered.tensor);
  }

  void paint_miniature() {
    const layout::Rect& window = request_.window;
    const layout::Rect all = layout::Rect{0, 0, scene_.layout.size.width, scene_.layout.size.height}
                                 .grown(1 / request_.zoom);
    const double left = std::max(window.x, all.x);
    const double top = std::max(window.y, all.y);
    const double scale = request_.zoom * painter_.device()->devicePixelRatioF();
    const QSize pixels(qCeil((std::min(window.right(), all.right()) - left) * scale),
                       qCeil((std::min(window.bottom(), all.bottom()) - top) * scale));
    if (pixels.isEmpty()) return;
    const layout::Rect part{left, top, pixels.width() / scale, pixels.height() / scale};
    QImage image = miniature(scene_, marks_, style_, part, pixels);
    image.setDevicePixelRatio(painter_.device()->devicePixelRatioF());
    painter_.drawImage((local(part).topLeft() * request_.zoom).toPoint(), image);

    int node = request_.selected.node;
    if (node == kNone && request_.selected.tensor != kNone) {
      node = scene_.node_of_tensor(request_.selected.tensor);
    }
    if (node == kNone || !scene_.layout.boxes[node].touches(window)) return;
    painter_.setPen(QPen(style_.accent, 2));
    painter_.setBrush(Qt::NoBrush);
    const QRectF box = local(scene_.layout.boxes[node]);
    painter_.drawRoundedRect(
        QRectF(box.topLeft() * request_.zoom, box.size() * request_.zoom).adjusted(-3, -3, 3, 3), 3, 3);
  }

  void paint_shapes() {
    with_text_ = request_.zoom >= kLeastZoomForText &&
                 (request_.for_export || boxes_.size() <= kMostBoxesWithText);
    painter_.save();
    painter_.scale(request_.zoom, request_.zoom);
    painter_.translate(0.5, 0.5);  // One-pixel lines then cover whole pixels.
    for (const int node : boxes_) {
      if (scene_.node(node).kind == NodeKind::OpenScope) paint_frame(node);
    }
    paint_wires();
    for (const int node : boxes_) {
      if (scene_.node(node).kind != NodeKind::OpenScope) paint_box(node);
      paint_highlight(node);
    }
    if (with_text_) {
      painter_.translate(-0.5, -0.5);
      painter_.setFont(style_.title_font);
      for (const int node : boxes_) paint_titles(node);
      painter_.setFont(style_.row_font);
      for (const int node : boxes_) paint_rows(node);
      paint_labels();
    }
    painter_.restore();
  }

  // Qt strokes the whole of a shape, even where it is far off the screen.
  QRectF clipped(const QRectF& rect) const {
    if (request_.each_item_once) return rect;
    const QRectF reach = local(request_.window.grown(40));
    return {QPointF(std::max(rect.left(), reach.left()), std::max(rect.top(), reach.top())),
            QPointF(std::min(rect.right(), reach.right()), std::min(rect.bottom(), reach.bottom()))};
  }

  void paint_frame(int node) {
    int depth = 0;
    for (int outer = scene_.node(node).parent; outer != kNone; outer = scene_.node(outer).parent) {
      ++depth;
    }
    const bool faded = marks_.is_faded(node);
    const QRectF box = local(scene_.layout.boxes[node]);
    painter_.setPen(pen(shade(blend(style_.scope.rgb(), style_.outline.rgb(), 0.6), faded)));
    painter_.setBrush(QColor(blend(style_.canvas.rgb(), style_.scope.rgb(), depth % 2 ? 0.1 : 0.35)));
    painter_.drawRoundedRect(clipped(box), kCornerRadius, kCornerRadius);
    const QRectF title(box.topLeft(), QSizeF(box.width(), kHeaderHeight));
    if (clipped(title).isValid()) {
      painter_.setBrush(shade(style_.scope, faded));
      painter_.drawPath(rounded_end(clipped(title), true));
    }
  }

  void paint_wires() {
    std::vector<int> plain;
    std::vector<int> faded;
    std::vector<int> lit;
    for (const int index : wires_) {
      const int link = scene_.layout.wires[index].net;
      const bool on = is_lit(scene_.visible.links[link].tensor);
      (on ? lit : marks_.is_link_faded(link) ? faded : plain).push_back(index);
    }
    paint_wires(faded, shade(style_.wire, true), 1);
    paint_wires(plain, style_.wire, 1);
    paint_wires(lit, style_.accent, 2);
  }

  void paint_wires(const std::vector<int>& wires, const QColor& color, double width) {
    if (wires.empty()) return;
    painter_.setPen(pen(color, width));
    painter_.setBrush(Qt::NoBrush);
    for (const int index : wires) {
      const layout::Curve& curve = scene_.layout.wires[index].curve;
      if (curve.is_line()) {
        const QRectF line = clipped(local(curve.bounds()));
        painter_.drawLine(line.topLeft(), line.bottomRight());
      } else {
        QPainterPath path(local(curve.from));
        path.cubicTo(local(curve.leave), local(curve.arrive), local(curve.to));
        painter_.drawPath(path);
      }
    }
    painter_.setBrush(painter_.pen().color());
    painter_.setPen(Qt::NoPen);
    const QPointF ahead = scene_.horizontal() ? QPointF(1, 0) : QPointF(0, 1);
    const QPointF aside = ahead.transposed() * (2.5 + width / 2);
    for (const int index : wires) {
      const layout::Wire& wire = scene_.layout.wires[index];
      const QPointF end = local(wire.curve.to);
      if (wire.target != layout::kNoBox) {
        const QPointF corners[] = {end - aside - ahead / 2, end + aside - ahead / 2,
                                   end + ahead * layout::kArrowLength};
        painter_.drawConvexPolygon(corners, 3);
      }
      if (wire.loose_from) painter_.drawEllipse(local(wire.curve.from), 3, 3);
      if (wire.loose_to) painter_.drawEllipse(end, 3, 3);
    }
  }

  QRgb footer_fill(int node) const {
    return marks_.by_category ? style_.category_color(Category::Activation).rgb()
                              : marks_.fills[node];
  }

  void paint_box(int node) {
    const bool faded = marks_.is_faded(node);
    const QRectF box = local(scene_.layout.boxes[node]);
    const QColor fill = shade(marks_.fills[node], faded);
    if (!with_text_) {
      painter_.fillRect(box, fill);
      if (scene_.node(node).kind == NodeKind::Operator) return;
      painter_.setPen(pen(shade(style_.outline, faded)));
      painter_.setBrush(Qt::NoBrush);
      painter_.drawRect(box);
      return;
    }
    const NodeText& text = owner_.text_of(node);
    const bool plain = text.rows.empty() && text.footer.empty();
    // A dark header needs no line round it, and looks cleaner without a pale one.
    const bool pale = text_color_on(marks_.fills[node]) != Qt::white ||
                      scene_.node(node).kind != NodeKind::Operator;
    const QColor edge = pale ? shade(style_.outline, faded) : fill;
    painter_.setPen(pen(edge));
    painter_.setBrush(plain ? fill : shade(style_.body, faded));
    painter_.drawRoundedRect(box, kCornerRadius, kCornerRadius);
    if (plain) return;
    painter_.setBrush(fill);
    const double header = text.rows.empty() ? box.height() - kHeaderHeight : kHeaderHeight;
    painter_.drawPath(rounded_end({box.topLeft(), QSizeF(box.width(), header)}, true));
    if (text.footer.empty()) return;
    const QColor footer = shade(footer_fill(node), faded);
    if (!pale) painter_.setPen(pen(footer));
    painter_.setBrush(footer);
    painter_.drawPath(rounded_end(
        {box.left(), box.bottom() - kHeaderHeight, box.width(), kHeaderHeight}, false));
  }

  void paint_highlight(int node) {
    const auto names = [&](const Highlight& highlight) {
      return highlight.node == node ||
             (scene_.node(node).is_tensor() && scene_.node(node).index == highlight.tensor);
    };
    const bool selected = names(request_.selected);
    if (!selected && !names(request_.hovered)) return;
    QPen ring(style_.accent, selected ? 2.5 : 1.25);
    ring.setCosmetic(request_.zoom < 1);
    painter_.setPen(ring);
    painter_.setBrush(Qt::NoBrush);
    const double apart = 2.75 / std::min(1.0, request_.zoom);
    painter_.drawRoundedRect(clipped(local(scene_.layout.boxes[node].grown(apart))),
                             kCornerRadius + apart, kCornerRadius + apart);
  }

  void write(double x, double baseline, const std::string& text, const QColor& color) {
    if (text.empty()) return;
    if (painter_.pen().color() != color || painter_.pen().style() == Qt::NoPen) painter_.setPen(color);
    painter_.drawText(QPointF(x, baseline), QString::fromStdString(text));
  }

  void paint_titles(int node) {
    const NodeText& text = owner_.text_of(node);
    const NodeKind kind = scene_.node(node).kind;
    const bool faded = marks_.is_faded(node);
    const QRectF box = local(scene_.layout.boxes[node]);
    const auto ink = [&](QRgb fill) {
      return faded ? QColor(blend(style_.canvas.rgb(), style_.text.rgb(), 0.4)) : text_color_on(fill);
    };
    const QColor color = ink(kind == NodeKind::OpenScope ? style_.scope.rgb() : marks_.fills[node]);
    const bool plain = text.rows.empty() && text.footer.empty() && kind != NodeKind::OpenScope;
    const double chevron = scene_.node(node).is_scope() ? kChevronWidth : 0;
    const double x = title_left(scene_, node, text) - request_.window.x;
    const double middle = plain ? box.center().y() : box.top() + kHeaderHeight / 2;
    if (chevron > 0) {
      const QPointF closed[] = {{x + 2, middle - 3}, {x + 5.5, middle + 0.5}, {x + 2, middle + 4}};
      const QPointF open[] = {{x, middle - 1}, {x + 3.5, middle + 2.5}, {x + 7, middle - 1}};
      painter_.setPen(QPen(color, 1.4, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
      painter_.drawPolyline(kind == NodeKind::OpenScope ? open : closed, 3);
    }
    write(x + chevron, middle + 5, text.title, color);
    write(box.left() + kTextInset, box.bottom() - kHeaderHeight / 2 + 5, text.footer,
          ink(footer_fill(node)));
  }

  void paint_rows(int node) {
    const bool faded = marks_.is_faded(node);
    const QRectF box = local(scene_.layout.boxes[node]);
    double top = box.top() + kHeaderHeight + kRowsPadding;
    for (const NodeRow& row : owner_.text_of(node).rows) {
      const bool lit = is_lit(row.tensor);
      if (lit) {
        painter_.fillRect(QRectF(box.left() + 1, top + 1, box.width() - 1, kRowHeight),
                          QColor(blend(style_.body.rgb(), style_.accent.rgb(), 0.22)));
      }
      double x = box.left() + kTextInset;
      write(x, top + 11, row.name, shade(style_.muted, faded));
      if (!row.name.empty()) x += scene_.request.row_ruler.width(row.name) + kRowSpacing;
      write(x, top + 11, row.value, shade(row.subgraph != kNone ? style_.accent : style_.text, faded));
      top += kRowHeight;
    }
  }

  void paint_labels() {
    for (const int index : visible(scene_.labels)) {
      const auto& [rect, link] = scene_.layout.labels[index];
      const int tensor = scene_.visible.links[link].tensor;
      const QRectF at = local(rect);
      write(at.left() + 1, at.top() + 11, wire_label(scene_.graph(), tensor),
            is_lit(tensor) ? style_.accent : shade(style_.muted, marks_.is_link_faded(link)));
    }
  }

  // In screen units. Badges that would hide one another are drawn once, and errors come first.
  void paint_badges() {
    const double radius = badge_radius(request_.zoom);
    const layout::Rect reach = request_.window.grown(radius / request_.zoom);
    std::unordered_set<std::int64_t> cells;
    for (const Badge& badge : marks_.badges) {
      const layout::Rect& box = scene_.layout.boxes[badge.node];
      const layout::Point corner{box.right(), box.y};
      if (!reach.contains(corner) || !is_ours({corner.x, corner.y})) continue;
      const auto cell = [&](double v) { return static_cast<std::int64_t>(v * request_.zoom / 8); };
      if (!cells.insert(cell(corner.x) << 32 | cell(corner.y)).second) continue;
      const QPointF at = local(corner) * request_.zoom;
      const QColor fill = badge.severity == Severity::Error ? style_.error : style_.warning;
      painter_.setPen(QPen(style_.canvas, 1));
      painter_.setBrush(fill);
      painter_.drawEllipse(at, radius, radius);
      if (radius < 5.5) continue;
      painter_.setPen(QPen(text_color_on(fill.rgb()), radius / 4, Qt::SolidLine, Qt::RoundCap));
      painter_.drawLine(at - QPointF(0, radius * 0.45), at + QPointF(0, radius * 0.05));
      painter_.drawLine(at + QPointF(0, radius * 0.45), at + QPointF(0, radius * 0.46));
    }
  }

  ScenePainter& owner_;
  const Scene& scene_;
  const GraphStyle& style_;
  QPainter& painter_;
  const Marks& marks_;
  const PaintRequest& request_;
  std::vector<int> boxes_;
  std::vector<int> wires_;
  bool with_text_ = false;
};

ScenePainter::ScenePainter(ScenePtr scene, GraphStyle style)
    : scene_(std::move(scene)), style_(std::move(style)) {}

void ScenePainter::paint(QPainter& painter, const Marks& marks, const PaintRequest& request) {
  if (texts_.size() > kMostCachedTexts) texts_.clear();
  Frame(*this, painter, marks, request).paint();
}

const NodeText& ScenePainter::text_of(int node) {
  const auto [entry, added] = texts_.try_emplace(node);
  if (added) entry->second = node_text(*scene_, node);
  return entry->second;
}

}  // namespace litelens::ui
