#include "ui/window/file_watch.h"

#include <QDateTime>
#include <QFileInfo>
#include <QOperatingSystemVersion>
#include <utility>

#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

// Windows accepts a watch on a share that never tells of a change.
constexpr bool kWatchesMayBeSilent =
    QOperatingSystemVersion::currentType() == QOperatingSystemVersion::Windows;

}  // namespace

FileStamp FileStamp::of(const std::filesystem::path& path) {
  const QFileInfo info(from_path(path));
  if (!info.exists()) return {};
  const QDateTime birth = info.birthTime();
  return {info.size(), info.lastModified().toMSecsSinceEpoch(),
          birth.isValid() ? birth.toMSecsSinceEpoch() : 0};
}

FileWatch::FileWatch(std::filesystem::path path, FileStamp known, QObject* parent)
    : QObject(parent), path_(std::move(path)), known_(known), last_seen_(known) {
  timer_.setSingleShot(true);
  timer_.setInterval(250);
  connect(&timer_, &QTimer::timeout, this, &FileWatch::look);
  timer_.start();
}

void FileWatch::look() {
  if (watcher_ == nullptr) {
    watcher_ = new QFileSystemWatcher(this);
    const auto look_soon = [this] {
      if (!timer_.isActive()) timer_.start();
    };
    connect(watcher_, &QFileSystemWatcher::fileChanged, this, look_soon);
    connect(watcher_, &QFileSystemWatcher::directoryChanged, this, look_soon);
  }
  // The system drops a watch when its file or folder is replaced. The folder's watch sees a rename
  // over the file, which stays alive as long as it is mapped.
  const FileStamp now = FileStamp::of(path_);
  if (now != last_seen_ && !watcher_->files().isEmpty()) watcher_->removePaths(watcher_->files());
  if (now.exists()) {
    if (watcher_->files().isEmpty()) watcher_->addPath(from_path(path_));
    if (watcher_->directories().isEmpty()) watcher_->addPath(from_path(path_.parent_path()));
  }
  const bool steady = now == std::exchange(last_seen_, now);
  if (!steady || watcher_->files().isEmpty() || kWatchesMayBeSilent) timer_.start();
  if (!steady || now == std::exchange(known_, now)) return;
  if (now.exists()) {
    emit changed();
  } else {
    emit removed();
  }
}

}  // namespace litelens::ui
