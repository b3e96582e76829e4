#include <gmock/gmock.h>

#include <QApplication>
#include <QSettings>

#include "tests/support/files.h"

namespace {

// Qt only warns. With MinGW, a signal of Qt's own that is taken from a list is not found, since the
// list holds the address of the DLL's import stub.
void fail_on_broken_connections() {
  static const QtMessageHandler usual = qInstallMessageHandler(
      [](QtMsgType type, const QMessageLogContext& context, const QString& text) {
        if (text.startsWith("QObject::connect")) ADD_FAILURE() << text.toStdString();
        usual(type, context, text);
      });
}

}  // namespace

int main(int argc, char** argv) {
  // Tests neither read nor change the user's settings.
  const litelens::test::TempDir home;
  for (const char* name :
       {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"}) {
    qputenv(name, home.path().string().c_str());
  }
  // Windows has no such variable, and would use the registry.
  if (litelens::test::kOnWindows) QSettings::setDefaultFormat(QSettings::IniFormat);
  QSettings::setPath(QSettings::IniFormat, QSettings::UserScope,
                     QString::fromStdString(home.path().string()));
  qputenv("QT_QPA_PLATFORM", qEnvironmentVariable("LITELENS_TEST_PLATFORM", "offscreen").toUtf8());
  testing::InitGoogleMock(&argc, argv);
  const QApplication application(argc, argv);
  fail_on_broken_connections();
  return RUN_ALL_TESTS();
}
