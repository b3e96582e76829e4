#include "ui/window/unattended.h"

#include <QBuffer>
#include <QCoreApplication>
#include <QTimer>

#include "core/base/atomic_file.h"
#include "ui/graph/graph_panel.h"
#include "ui/window/main_window.h"

namespace litelens::ui {
namespace {

void wait_until_settled(MainWindow& window, Workspace& workspace, const std::stop_token& stop) {
  std::string failure;
  const QObject listener;
  QObject::connect(&workspace, &Workspace::open_failed, &listener,
                   [&](const ModelAddress&, const QString& why) { failure = why.toStdString(); });
  QObject::connect(&workspace, &Workspace::choice_needed, &listener,
                   [&](const std::filesystem::path&, const SeveralModels& several) {
                     failure = several.what();
                   });
  QObject::connect(
      &workspace, &Workspace::model_needed, &listener,
      [&](const AnalysisAddress&, const QString& why) { failure = why.toStdString(); });
  window.start();
  QTimer wake;
  wake.start(20);
  while (failure.empty() && !window.is_settled()) {
    if (stop.stop_requested()) throw Cancelled();
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  }
  require(failure.empty(), "{}", failure);
  // The last results ask for a layout, and that for a repaint.
  for (int round = 0; round < 3; ++round) QCoreApplication::processEvents();
}

void save_screenshot(QWidget& window, const std::filesystem::path& path) {
  QBuffer png;
  require(window.grab().save(&png, "PNG"),
          "{}: the picture could not be made; try a smaller --size", path.string());
  write_file(path, png.data().toStdString());
}

}  // namespace

void save_pictures(MainWindow& window, Workspace& workspace, const WindowRequest& request,
                   const std::stop_token& stop) {
  wait_until_settled(window, workspace, stop);
  for (const auto& output : {request.screenshot, request.graph_picture}) {
    for (int index = 0; index < workspace.count() && !output.empty(); ++index) {
      workspace.tab(index).document().overwrite_guard()(output);
    }
  }
  if (!request.screenshot.empty()) save_screenshot(window, request.screenshot);
  if (request.graph_picture.empty()) return;
  const double scale =
      workspace.current()->built<GraphPanel>(PanelId::Graph)->export_picture(request.graph_picture);
  if (scale < 1) {
    request.note(
        fmt::format("the graph is too large for a PNG, and was drawn at {:.3g}% of its size. An "
                    "SVG keeps every detail.",
                    scale * 100));
  }
}

}  // namespace litelens::ui
