#pragma once

#include <QFileSystemWatcher>
#include <QObject>
#include <QTimer>
#include <filesystem>

namespace litelens::ui {

// Enough to tell one version of a file from the next.
struct FileStamp {
  qint64 bytes = -1;  // Negative if there is no such file.
  qint64 written = 0;
  qint64 created = 0;

  static FileStamp of(const std::filesystem::path& path);
  bool exists() const { return bytes >= 0; }
  bool operator==(const FileStamp&) const = default;
};

// Notices a file being rewritten, replaced or removed, and says so once the writing has paused.
class FileWatch : public QObject {
  Q_OBJECT
 public:
  // `known` is from before the file was read, so that no change slips between.
  FileWatch(std::filesystem::path path, FileStamp known, QObject* parent = nullptr);

 signals:
  void changed();
  void removed();

 private:
  void look();

  std::filesystem::path path_;
  FileStamp known_;
  FileStamp last_seen_;
  QFileSystemWatcher* watcher_ = nullptr;
  QTimer timer_;
};

}  // namespace litelens::ui
