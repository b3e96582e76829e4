#pragma once

#include <QObject>
#include <QTimer>
#include <vector>

#include "ui/window/session_store.h"

namespace litelens::ui {

class MainWindow;
class ModelTab;
class Workspace;

// Brings back the tabs of earlier windows, and keeps this window's stored as they change.
//
// Tabs come back one at a time, each marked as on trial until it has been drawn and checked. So
// after a crash the mark names the model to blame, and that is not opened again unasked.
class Session : public QObject {
  Q_OBJECT
 public:
  // Make it before the window starts, and destroy it before the window.
  Session(Workspace& workspace, MainWindow& window);
  ~Session() override;

  bool is_restoring() const;

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  enum class Stage { Suspected, Waiting, Opening, OnTrial, Done };
  struct Earlier {
    StoredTab stored;
    Stage stage;
  };

  ModelTab* tab_of(const Earlier& earlier) const;
  void adopt(ModelTab& tab);
  void ask_about_suspects();
  void advance();
  void reopen(Earlier& earlier);
  void put_in_place(ModelTab& tab);
  void tell_of_failures();
  void save_soon();
  QList<StoredTab> snapshot() const;

  Workspace& workspace_;
  MainWindow& window_;
  SessionStore store_;
  std::vector<Earlier> earlier_;  // Its size never changes.
  QStringList failed_names_;
  QStringList failures_;
  QTimer step_;
  QTimer pause_;
};

}  // namespace litelens::ui
