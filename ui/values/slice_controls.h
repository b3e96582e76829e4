#pragma once

#include <QObject>
#include <vector>

#include "ui/values/slice.h"

class QComboBox;
class QLayout;
class QSpinBox;

namespace litelens::ui {

// The choice of row and column axes, and a stepper for each other axis longer than one. The widgets
// go at the end of a strip.
class SliceControls : public QObject {
  Q_OBJECT

 public:
  SliceControls(QLayout& strip, QObject* parent);

  const Slice& slice() const { return slice_; }

  // Neither emits changed().
  void set_slice(const Slice& slice);
  void set_shown(bool shown);

  // Moves along the last of the other axes, if there is one.
  void step(int distance);

 signals:
  void changed();

 private:
  struct Stepper {
    QSpinBox* box;
    int axis;
  };

  void update_widgets();
  void add_stepper();

  QLayout& strip_;
  QComboBox* rows_;
  QComboBox* columns_;
  QWidget* axes_;
  std::vector<Stepper> steppers_;
  std::size_t steppers_used_ = 0;
  Slice slice_;
  bool shown_ = false;
};

}  // namespace litelens::ui
