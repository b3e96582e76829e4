#include <gmock/gmock.h>

#include <QApplication>
#include <QSettings>

#include "tests/support/files.h"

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
  return RUN_ALL_TESTS();
}
