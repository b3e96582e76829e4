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
  QTimer wake;
  wake.start(20);
  while (failure.empty() && !window.is_settled()) {
    if (stop.stop_requested()) throw Cancelled();
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  }
  require(failure.empty(), "{}", failure);
  QCoreApplication::processEvents();
}

void save_screenshot(QWidget& window, const std::filesystem::path& path) {
  QBuffer png;
  // For PNG this number sets only how hard to compress.
  constexpr int kLightCompression = 80;
  require(window.grab().save(&png, "PNG", kLightCompression),
          "{}: the picture could not be made; try a smaller --size", path.string());
  write_file(path, {png.data().constData(), static_cast<std::size_t>(png.size())});
}

}  // namespace

void save_pictures(MainWindow& window, Workspace& workspace, const WindowRequest& request,
                   const std::stop_token& stop) {
  wait_until_settled(window, workspace, stop);
  for (const auto& output : {request.screenshot, request.graph_picture}) {
    for (int index = 0; index < workspace.count() && !output.empty(); ++index) {
      refuse_to_overwrite_model(output, workspace.tab(index).document().model());
    }
  }
  if (!request.screenshot.empty()) save_screenshot(window, request.screenshot);
  if (!request.graph_picture.empty()) {
    workspace.current()->built<GraphPanel>(PanelId::Graph)->export_picture(request.graph_picture);
  }
}

}  // namespace litelens::ui
