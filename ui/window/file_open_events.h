#pragma once

#include <QCoreApplication>
#include <QFileOpenEvent>

#include "ui/theme/text.h"
#include "ui/window/workspace.h"

namespace litelens::ui {

// Some desktops hand a file to a running program instead of starting it with an argument.
class FileOpenEvents : public QObject {
 public:
  explicit FileOpenEvents(Workspace& workspace) : workspace_(workspace) {
    QCoreApplication::instance()->installEventFilter(this);
  }

  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() != QEvent::FileOpen) return false;
    const QString file = static_cast<QFileOpenEvent*>(event)->file();
    if (!file.isEmpty()) workspace_.open({to_path(file)});
    return true;
  }

 private:
  Workspace& workspace_;
};

}  // namespace litelens::ui
