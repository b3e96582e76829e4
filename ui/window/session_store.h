#pragma once

#include <QList>
#include <QLockFile>
#include <QVariantMap>

#include "ui/window/settings.h"

namespace litelens::ui {

struct StoredTab {
  ModelAddress address;  // Of its analysis, if it has one.
  QVariantMap view;
  bool in_front = false;

  // It was being reopened. If that is the last word on it, it may be why the program stopped.
  bool on_trial = false;

  bool operator==(const StoredTab&) const = default;
};

// Raise it when a stored key changes its meaning. Files of a later format are left alone.
inline constexpr int kSessionFormat = 1;

// One window's tabs, in a file of its own beside the settings. The file is locked while the window
// lives, so that others can tell when it has gone, in whatever way.
class SessionStore {
 public:
  SessionStore();

  static QString folder();

  // Moves the tabs of the windows that have gone into this one's file, the oldest window first.
  QList<StoredTab> take_over();

  // False if it failed.
  bool write(const QList<StoredTab>& tabs);

 private:
  QString path_;
  QLockFile lock_;
  QList<StoredTab> written_;
};

}  // namespace litelens::ui
