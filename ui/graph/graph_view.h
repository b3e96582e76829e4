#pragma once

#include <QWidget>
#include <functional>
#include <optional>

#include "ui/graph/camera.h"
#include "ui/graph/hit_test.h"
#include "ui/graph/legend.h"
#include "ui/graph/scene_painter.h"

namespace litelens::ui {

// Paints a scene, moves the camera, and reports what the user points at. It knows no document.
class GraphView : public QWidget {
  Q_OBJECT
 public:
  explicit GraphView(QWidget* parent = nullptr);

  // Null until the first layout is done.
  const ScenePtr& scene() const { return scene_; }
  const Marks& marks() const { return marks_; }
  const Legend& legend() const { return legend_; }
  const GraphStyle& graph_style() const { return style_; }
  const Camera& camera() const { return camera_; }
  const Highlight& selected() const { return selected_; }

  // Those who answer scene_changed() supply its marks and move the camera.
  void set_scene(ScenePtr scene);
  void set_colors(NodeColors colors, Legend legend);
  void set_badges(std::vector<Badge> badges);
  void set_faded(std::vector<bool> nodes, std::vector<bool> links);
  void set_selected(Highlight selected);
  void set_wheel_zooms(bool on) { wheel_zooms_ = on; }
  void set_describer(std::function<QString(const Hit&)> describe) {
    describe_ = std::move(describe);
  }

  void set_camera(const Camera& camera);

  // How much of the left side lies under the list of matches.
  int covered_width() const { return covered_width_; }
  void set_covered_width(int width) { covered_width_ = width; }

  // At 100% on the inputs. Until the camera is moved, it stays there when the view is resized.
  void go_home();
  bool is_home() const { return home_; }

  // Round the selection, or else the middle of the view.
  void set_zoom(double zoom);
  void zoom_by_steps(int steps);
  void fit();

  // Where a node is on the screen.
  QRectF node_rect(int node) const;
  Hit hit_at(QPointF screen) const;

  // In the lower left corner, unless the selected node is there.
  QRect legend_rect() const;

 signals:
  void scene_changed();
  void marks_changed();
  void selected_changed();
  void camera_changed();
  void painted();
  void clicked(const Hit& hit);
  void double_clicked(const Hit& hit);
  void menu_requested(const Hit& hit, QPoint global);
  void walked(Qt::Key arrow);
  void activated();
  void escaped();
  void back_requested();
  void forward_requested();

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  void restyle();
  void pan(QPointF pixels);
  void zoom_at(QPointF screen, double zoom);
  void hover(const Hit& hit);

  ScenePtr scene_;
  GraphStyle style_;
  std::optional<ScenePainter> painter_;
  Marks marks_;
  Legend legend_;
  Camera camera_;
  Highlight selected_;
  Highlight hovered_;
  std::function<QString(const Hit&)> describe_;
  std::optional<QPointF> grip_;  // Where the held button last was.
  int covered_width_ = 0;
  bool dragging_ = false;
  bool click_acted_ = false;  // It changed the scene, so a second click must not.
  bool home_ = true;
  bool wheel_zooms_ = false;
};

}  // namespace litelens::ui
