// bench_graph MODEL...: the time of each model's layout, and of frames while panning and zooming.
// Frames are driven by wheel events and painted by the raster engine, overview strip included.

#include <QApplication>
#include <QElapsedTimer>
#include <QSettings>
#include <QTemporaryDir>
#include <QWheelEvent>
#include <cmath>

#include "core/formats/open_model.h"
#include "ui/document/document.h"
#include "ui/graph/graph_panel.h"
#include "ui/graph/graph_view.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

constexpr int kLayoutRuns = 7;
constexpr int kPanFrames = 120;

template <typename Work>
double milliseconds_of(const Work& work) {
  QElapsedTimer timer;
  timer.start();
  work();
  return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

double quantile(std::vector<double> times, double share) {
  std::ranges::sort(times);
  return times[std::lround(share * static_cast<double>(times.size() - 1))];
}

double wheel_frame(GraphView& view, int delta, Qt::KeyboardModifiers modifiers) {
  const QPointF middle = view.rect().center();
  QWheelEvent wheel(middle, middle, {}, {0, delta}, {}, modifiers, Qt::NoScrollPhase, false);
  const Camera before = view.camera();
  bool painted = false;
  const QObject listener;
  QObject::connect(&view, &GraphView::painted, &listener, [&] { painted = true; });
  const double time = milliseconds_of([&] {
    QApplication::sendEvent(&view, &wheel);
    QApplication::sendPostedEvents();
  });
  require(painted || view.camera() == before, "a frame was not painted");
  return time;
}

void print_frames(const std::string& what, const std::vector<double>& times) {
  fmt::print("  {:<18} median {:5.1f} ms, 95% {:5.1f} ms, worst {:5.1f} ms\n", what,
             quantile(times, 0.5), quantile(times, 0.95), quantile(times, 1));
}

void measure(const char* file) {
  Document document(open_model(file));
  GraphPanel panel(document);
  panel.resize(1920, 1080);
  panel.show();
  QEventLoop until_drawn;
  QObject::connect(&panel, &GraphPanel::drawn, &until_drawn, &QEventLoop::quit);
  until_drawn.exec();
  GraphView& view = panel.view();
  require(view.scene() != nullptr, "{} could not be laid out", file);
  const Scene& scene = *view.scene();

  std::vector<double> times(kLayoutRuns);
  for (double& time : times) time = milliseconds_of([&] { const Scene again(scene.request, {}); });
  fmt::print("{}: {} nodes, layout {:.1f} ms, {:.1f} µs a node\n", file, scene.node_count(),
             quantile(times, 0.5), quantile(times, 0.5) * 1e3 / scene.node_count());

  const auto look_at_middle = [&](double zoom) {
    Camera camera = view.camera();
    camera.place(scene.handle(scene.node_count() / 2), view.rect().center(), zoom);
    view.set_camera(camera);
  };
  for (const double zoom : {1.0, 0.37, 0.12, 0.01, 0.0}) {
    look_at_middle(zoom);
    times.resize(kPanFrames);
    for (int frame = 0; frame < kPanFrames; ++frame) {
      times[frame] = wheel_frame(view, frame / 10 % 2 == 0 ? -30 : 30, {});
    }
    print_frames(fmt::format("pan at {:.3g}%", view.camera().zoom() * 100), times);
  }

  look_at_middle(4);
  times.clear();
  for (const int delta : {-40, 40}) {
    for (double before = 0; before != view.camera().zoom();) {
      before = view.camera().zoom();
      times.push_back(wheel_frame(view, delta, Qt::ControlModifier));
    }
  }
  print_frames("zoom out and in", times);
}

}  // namespace
}  // namespace litelens::ui

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  // The user's own toggles would change what is drawn.
  const QTemporaryDir settings;
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings.path());
  litelens::ui::Theme::instance().apply(litelens::ui::ThemeMode::Light);
  try {
    litelens::require(argc > 1, "usage: bench_graph MODEL...");
    for (int i = 1; i < argc; ++i) litelens::ui::measure(argv[i]);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
