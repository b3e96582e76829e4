#pragma once

#include <QComboBox>

#include "ui/document/document.h"

namespace litelens::ui {

// Shows and sets the document's target.
class TargetChooser : public QComboBox {
  Q_OBJECT
 public:
  explicit TargetChooser(Document& document, QWidget* parent = nullptr);
};

}  // namespace litelens::ui
