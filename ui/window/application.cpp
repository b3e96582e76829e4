#include "ui/window/application.h"

#include <QApplication>
#include <QSettings>
#include <QTemporaryDir>
#include <clocale>

#include "core/base/os/console.h"
#include "ui/theme/icons.h"
#include "ui/window/file_open_events.h"
#include "ui/window/main_window.h"
#include "ui/window/session.h"
#include "ui/window/system_theme.h"
#include "ui/window/unattended.h"

namespace litelens::ui {
namespace {

void (*give_up_starting)(const std::string&) = nullptr;

void choose_platform(bool unattended) {
#if defined(Q_OS_UNIX) && !defined(Q_OS_MACOS)
  if (!qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) return;
  const bool has_display =
      !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY");
  require(has_display || unattended,
          "there is no display to open a window on. Use litelens-cli, or --screenshot or --export, "
          "which need none.");
  if (!has_display) qputenv("QT_QPA_PLATFORM", "offscreen");
#else
  Q_UNUSED(unattended);
#endif
}

std::unique_ptr<QApplication> start_qt(const WindowRequest& request) {
  static int argc = 1;
  static char name[] = "litelens";
  static char* argv[] = {name, nullptr};
  give_up_starting = request.give_up;
  qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& text) {
    static std::string earlier;
    if (type == QtFatalMsg && give_up_starting != nullptr) {
      give_up_starting("cannot open a window. " + earlier +
                       "Check the display, or set QT_QPA_PLATFORM=offscreen for pictures.");
    }
    if (type == QtWarningMsg) earlier += text.trimmed().toStdString() + ". ";
  });
  auto application = std::make_unique<QApplication>(argc, argv);
  qInstallMessageHandler(nullptr);
  // Off screen, Qt warns of each thing that only a real window can do.
  static const QtMessageHandler usual_handler = qInstallMessageHandler(
      [](QtMsgType type, const QMessageLogContext& context, const QString& text) {
        if (!text.startsWith("This plugin does not support")) usual_handler(type, context, text);
      });
  // Qt has just adopted the user's locale, but numbers here are written one way everywhere.
  std::setlocale(LC_NUMERIC, "C");
  QLocale::setDefault(QLocale::c());
  QGuiApplication::setDesktopFileName("litelens");
  return application;
}

ThemeMode theme_of(const WindowRequest& request) {
  return request.theme == "light"    ? ThemeMode::Light
         : request.theme == "dark"   ? ThemeMode::Dark
         : request.theme == "system" ? ThemeMode::System
                                     : stored_theme();
}

void show_and_run(const WindowRequest& request, bool unattended, const std::stop_token& stop) {
  // The first file is read while the window is being built.
  Workspace workspace;
  for (const auto& path : request.models) workspace.open({path, request.entry});
  std::optional<SystemTheme> system_theme;
  if (!unattended || request.theme == "system") system_theme.emplace();
  Theme::instance().apply(theme_of(request));
  if (!unattended) QApplication::setWindowIcon(application_icon());
  MainWindow window(workspace, unattended ? Audience::Unattended : Audience::Person);
  // Windows holds a window to the size of the screen, unless it states a limit of its own.
  if (unattended) window.setMaximumSize(kLargestWindowSide, kLargestWindowSide);
  if (request.size) {
    window.setWindowState(Qt::WindowNoState);
    window.resize(request.size->first, request.size->second);
  }

  if (unattended) {
    save_pictures(window, workspace, request, stop);
    return;
  }
  const FileOpenEvents file_open_events(workspace);
  std::optional<Session> session;
  if (request.keeps_tabs) session.emplace(workspace, window);
  os::leave_console();
  window.start();
  const std::stop_callback on_interrupt(stop, [] {
    QMetaObject::invokeMethod(qApp, [] { QCoreApplication::exit(); }, Qt::QueuedConnection);
  });
  QApplication::exec();
  if (stop.stop_requested()) throw Cancelled();
}

}  // namespace

void run_window(const WindowRequest& request, const std::stop_token& stop) {
  const bool unattended = !request.screenshot.empty() || !request.graph_picture.empty();
  choose_platform(unattended);
  std::optional<QTemporaryDir> blank_settings;
  const std::unique_ptr<QApplication> application = start_qt(request);
  if (unattended) {
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, blank_settings.emplace().path());
  }
  open_settings();

  // Stopped jobs get time to remove what they had half written.
  const auto wait_for_jobs = qScopeGuard([] { Job::wait_for_all(std::chrono::seconds(5)); });
  show_and_run(request, unattended, stop);
}

}  // namespace litelens::ui
