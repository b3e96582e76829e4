#pragma once

#include <QWidget>
#include <vector>

#include "core/formats/packed_files.h"
#include "ui/document/document.h"

class QListWidget;
class QStackedLayout;

namespace litelens::ui {

class EmptyState;
class TextView;

// Labels, vocabularies and whatever else is packed with the model.
class FilesPanel : public QWidget {
  Q_OBJECT
 public:
  explicit FilesPanel(Document& document, QWidget* parent = nullptr);

  QList<QAction*> menu_actions() const { return actions(); }

  // By its position in packed_files().
  void show_file(int index);

 private:
  QWidget* make_browser();
  void set_files(std::vector<PackedFile> files);
  void preview();
  void save_one();
  void save_all();

  Document& document_;
  Job read_job_;
  Job save_job_;
  std::vector<PackedFile> files_;
  int wanted_ = 0;
  QStackedLayout* pages_;
  EmptyState* empty_;
  QListWidget* list_;
  TextView* view_;
};

}  // namespace litelens::ui
