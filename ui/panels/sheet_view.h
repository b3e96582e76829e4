#pragma once

#include <QListView>

#include "ui/panels/sheet_model.h"

namespace litelens::ui {

// A click or Enter folds a heading or follows a link.
class SheetView : public QListView {
  Q_OBJECT
 public:
  explicit SheetView(QWidget* parent = nullptr);

  // Keeps the scroll position.
  void set_sections(std::vector<SheetSection> sections);
  QString all_text() const { return model_->all_text(); }

 signals:
  void link_followed(litelens::ui::SheetLink link);

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

 private:
  void follow(const QModelIndex& index);
  void copy_selection() const;

  SheetModel* model_;
};

}  // namespace litelens::ui
