#pragma once

#include <QTabBar>

namespace litelens::ui {

class Workspace;

// The workspace's tabs. It only asks for one to be closed.
class ModelTabBar : public QTabBar {
  Q_OBJECT
 public:
  ModelTabBar(Workspace& workspace, QWidget* parent);

 protected:
  QSize tabSizeHint(int index) const override;
  QSize minimumTabSizeHint(int index) const override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  void follow_workspace();
  QString title_of(int index) const;

  Workspace& workspace_;
  bool following_ = false;
};

}  // namespace litelens::ui
