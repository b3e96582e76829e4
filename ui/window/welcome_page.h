#pragma once

#include <QWidget>

#include "ui/window/settings.h"

class QLabel;
class QListWidget;

namespace litelens::ui {

class WelcomePage : public QWidget {
  Q_OBJECT
 public:
  explicit WelcomePage(QWidget* parent);

  void reload_recent();

 signals:
  void open_requested();
  void sample_requested();
  void recent_chosen(const litelens::ui::ModelAddress& address);

 private:
  QLayout* make_header();

  QList<ModelAddress> recent_;
  QLabel* recent_title_;
  QListWidget* recent_list_;
};

}  // namespace litelens::ui
