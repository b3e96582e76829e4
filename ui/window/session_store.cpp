#include "ui/window/session_store.h"

#include <QDir>
#include <QFileInfo>
#include <QSettings>
#include <QUuid>
#include <algorithm>
#include <deque>

#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

constexpr int kMostStoredTabs = 100;
constexpr qint64 kLargestSessionFile = 64 << 20;

// Not ".lock", which QSettings takes for itself while it writes.
QString lock_path_of(const QString& session) { return session + ".live"; }

QList<StoredTab> read_stored_tabs(QSettings& file) {
  QList<StoredTab> tabs;
  const int count = std::min(file.beginReadArray("tabs"), kMostStoredTabs);
  for (int index = 0; index < count; ++index) {
    file.setArrayIndex(index);
    const QString path = file.value("path").toString();
    if (path.isEmpty()) continue;
    tabs.append({{to_path(path), file.value("entry").toString().toStdString()},
                 file.value("view").toMap(),
                 file.value("in_front").toBool(),
                 file.value("on_trial").toBool()});
  }
  return tabs;
}

// The later window has the say on a model that both had open, and on which tab is in front.
void merge_stored_tabs(QList<StoredTab>& tabs, const QList<StoredTab>& later) {
  for (const StoredTab& tab : later) {
    tabs.removeIf([&](const StoredTab& other) { return other.address == tab.address; });
    for (StoredTab& other : tabs) other.in_front = other.in_front && !tab.in_front;
    tabs.append(tab);
  }
}

}  // namespace

SessionStore::SessionStore()
    : path_(folder() + "/" + QUuid::createUuid().toString(QUuid::Id128) + ".ini"),
      lock_(lock_path_of(path_)) {
  QDir().mkpath(folder());
  lock_.tryLock();
}

QString SessionStore::folder() { return QFileInfo(QSettings().fileName()).path() + "/sessions"; }

QList<StoredTab> SessionStore::take_over() {
  QList<StoredTab> tabs;
  QStringList taken;
  std::deque<QLockFile> locks;
  const QDir all(folder());
  for (const QFileInfo& info :
       all.entryInfoList({"*.ini"}, QDir::Files, QDir::Time | QDir::Reversed)) {
    if (!locks.emplace_back(lock_path_of(info.filePath())).tryLock()) continue;
    if (info.size() <= kLargestSessionFile) {
      QSettings file(info.filePath(), QSettings::IniFormat);
      if (file.value("format").toInt() > kSessionFormat) continue;
      merge_stored_tabs(tabs, read_stored_tabs(file));
    }
    taken << info.filePath();
  }
  // A window that is killed without tabs leaves only its lock, which goes when it is taken.
  for (const QFileInfo& info : all.entryInfoList({lock_path_of("*.ini")}, QDir::Files)) {
    QLockFile(info.filePath()).tryLock();
  }
  if (tabs.size() > kMostStoredTabs) tabs = tabs.last(kMostStoredTabs);
  if (!write(tabs)) return tabs;
  for (const QString& path : taken) QFile::remove(path);
  return tabs;
}

bool SessionStore::write(const QList<StoredTab>& tabs) {
  if (tabs == written_) return true;
  written_ = tabs;
  if (tabs.isEmpty()) return QFile::remove(path_);
  QSettings file(path_, QSettings::IniFormat);
  file.clear();
  file.setValue("format", kSessionFormat);
  file.beginWriteArray("tabs");
  for (int index = 0; index < tabs.size(); ++index) {
    const StoredTab& tab = tabs[index];
    file.setArrayIndex(index);
    file.setValue("path", from_path(tab.address.path));
    file.setValue("entry", QString::fromStdString(tab.address.entry));
    file.setValue("view", tab.view);
    file.setValue("in_front", tab.in_front);
    file.setValue("on_trial", tab.on_trial);
  }
  file.endArray();
  file.sync();
  return file.status() == QSettings::NoError;
}

}  // namespace litelens::ui
