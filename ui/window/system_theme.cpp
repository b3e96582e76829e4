#include "ui/window/system_theme.h"

#include <QFile>
#include <QGuiApplication>
#include <QPalette>
#include <QSettings>
#include <QStyleHints>

#ifdef QT_DBUS_LIB
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusPendingCallWatcher>
#include <QDBusPendingReply>
#endif

#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

// The values of the portal's color-scheme; 0 is no preference.
constexpr unsigned kPrefersDark = 1;
constexpr unsigned kPrefersLight = 2;
constexpr const char* kLastSchemeKey = "window/system_scheme";

}  // namespace

SystemTheme::SystemTheme(QObject* parent)
    : QObject(parent),
      palette_is_dark_(QGuiApplication::palette().color(QPalette::Window).lightness() < 128 ||
                       qEnvironmentVariable("GTK_THEME").contains("dark", Qt::CaseInsensitive)) {
  Theme::instance().set_system_dark(palette_is_dark_);
  follow_desktop();
}

void SystemTheme::set_preference(unsigned scheme) {
  QSettings().setValue(kLastSchemeKey, scheme);
  Theme::instance().set_system_dark(scheme == kPrefersDark ||
                                    (scheme != kPrefersLight && palette_is_dark_));
}

#ifdef QT_DBUS_LIB

void SystemTheme::follow_desktop() {
  // Without a session bus, asking would try to start one.
  if (qEnvironmentVariableIsEmpty("DBUS_SESSION_BUS_ADDRESS") &&
      !QFile::exists(qEnvironmentVariable("XDG_RUNTIME_DIR") + "/bus")) {
    return;
  }
  // The answer comes after the first frame, which meanwhile goes by the last one.
  set_preference(QSettings().value(kLastSchemeKey).toUInt());
  const QString service = "org.freedesktop.portal.Desktop";
  const QString path = "/org/freedesktop/portal/desktop";
  const QString interface = "org.freedesktop.portal.Settings";
  // Qt finds the slot by this type's name, and may not have registered it yet.
  qRegisterMetaType<QDBusVariant>();
  QDBusConnection bus = QDBusConnection::sessionBus();
  bus.connect({}, path, interface, "SettingChanged", this,
              SLOT(on_portal_setting(QString, QString, QDBusVariant)));
  QDBusMessage question = QDBusMessage::createMethodCall(service, path, interface, "Read");
  question << "org.freedesktop.appearance" << "color-scheme";
  auto* call = new QDBusPendingCallWatcher(bus.asyncCall(question), this);
  connect(call, &QDBusPendingCallWatcher::finished, this, [this, call] {
    call->deleteLater();
    const QDBusPendingReply<QDBusVariant> reply = *call;
    QVariant scheme = reply.isValid() ? reply.value().variant() : QVariant();
    // Read wraps its answer twice.
    if (scheme.canConvert<QDBusVariant>()) scheme = scheme.value<QDBusVariant>().variant();
    set_preference(scheme.toUInt());
  });
}

void SystemTheme::on_portal_setting(const QString& group, const QString& key,
                                    const QDBusVariant& value) {
  if (group == "org.freedesktop.appearance" && key == "color-scheme") {
    set_preference(value.variant().toUInt());
  }
}

#elif QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)

void SystemTheme::follow_desktop() {
  const auto follow = [this](Qt::ColorScheme scheme) {
    set_preference(scheme == Qt::ColorScheme::Dark    ? kPrefersDark
                   : scheme == Qt::ColorScheme::Light ? kPrefersLight
                                                      : 0);
  };
  connect(QGuiApplication::styleHints(), &QStyleHints::colorSchemeChanged, this, follow);
  follow(QGuiApplication::styleHints()->colorScheme());
}

#else

void SystemTheme::follow_desktop() { set_preference(0); }

#endif

}  // namespace litelens::ui
