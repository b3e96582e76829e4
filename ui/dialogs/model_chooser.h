#pragma once

#include <QDialog>
#include <string>
#include <vector>

#include "core/formats/open_model.h"

class QTreeWidget;

namespace litelens::ui {

// Offers the models inside one container.
class ModelChooser : public QDialog {
  Q_OBJECT
 public:
  ModelChooser(const std::filesystem::path& container, std::vector<ModelEntry> entries,
               QWidget* parent = nullptr);

  std::vector<std::string> chosen() const;

 private:
  std::vector<ModelEntry> entries_;
  QTreeWidget* list_;
};

}  // namespace litelens::ui
