#pragma once

#include <QObject>

#ifdef QT_DBUS_LIB
#include <QDBusVariant>
#endif

namespace litelens::ui {

// Tells the Theme whether the desktop is dark, now and whenever that changes. Make it before the
// theme is first applied, while the palette is still the desktop's.
class SystemTheme : public QObject {
  Q_OBJECT
 public:
  explicit SystemTheme(QObject* parent = nullptr);

#ifdef QT_DBUS_LIB
 private slots:
  void on_portal_setting(const QString& group, const QString& key, const QDBusVariant& value);
#endif

 private:
  void follow_desktop();
  void set_preference(unsigned scheme);

  bool palette_is_dark_;
};

}  // namespace litelens::ui
