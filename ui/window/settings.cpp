#include "ui/window/settings.h"

#include <QCoreApplication>
#include <QSettings>

#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

constexpr const char* kFormatKey = "format";
constexpr const char* kThemeKey = "window/theme";
constexpr const char* kRecentKey = "recent";

void store_recent_models(const QList<ModelAddress>& models) {
  QSettings settings;
  settings.remove(kRecentKey);
  settings.beginWriteArray(kRecentKey);
  for (int i = 0; i < models.size(); ++i) {
    settings.setArrayIndex(i);
    settings.setValue("path", from_path(models[i].path));
    settings.setValue("entry", QString::fromStdString(models[i].entry));
  }
  settings.endArray();
}

}  // namespace

void open_settings() {
  QCoreApplication::setOrganizationName("litelens");
  QCoreApplication::setApplicationName("litelens");
  QSettings::setDefaultFormat(QSettings::IniFormat);
  if (QSettings().value(kFormatKey).toInt() > kSettingsFormat) {
    QCoreApplication::setApplicationName(QString("litelens-format-%1").arg(kSettingsFormat));
  }
  QSettings settings;
  if (settings.value(kFormatKey).toInt() != kSettingsFormat) {
    settings.setValue(kFormatKey, kSettingsFormat);
  }
}

void reset_settings() {
  const QList<ModelAddress> recent = recent_models();
  QSettings settings;
  settings.clear();
  settings.setValue(kFormatKey, kSettingsFormat);
  store_recent_models(recent);
}

ThemeMode stored_theme() {
  const QString name = QSettings().value(kThemeKey).toString();
  return name == "light" ? ThemeMode::Light : name == "dark" ? ThemeMode::Dark : ThemeMode::System;
}

void store_theme(ThemeMode mode) {
  QSettings().setValue(kThemeKey, mode == ThemeMode::Light  ? "light"
                                  : mode == ThemeMode::Dark ? "dark"
                                                            : "system");
}

constexpr int kMostRecentModels = 10;

QList<ModelAddress> recent_models() {
  QSettings settings;
  QList<ModelAddress> models;
  const int count = std::min(settings.beginReadArray(kRecentKey), kMostRecentModels);
  for (int i = 0; i < count; ++i) {
    settings.setArrayIndex(i);
    const QString path = settings.value("path").toString();
    if (path.isEmpty()) continue;
    models.append({to_path(path), settings.value("entry").toString().toStdString()});
  }
  return models;
}

void add_recent_model(const ModelAddress& model) {
  QList<ModelAddress> models = recent_models();
  models.removeAll(model);
  models.prepend(model);
  store_recent_models(models.mid(0, kMostRecentModels));
}

void remove_recent_model(const ModelAddress& model) {
  QList<ModelAddress> models = recent_models();
  if (models.removeAll(model) > 0) store_recent_models(models);
}

void clear_recent_models() { store_recent_models({}); }

}  // namespace litelens::ui
