#include "ui/values/slice_controls.h"

#include <QComboBox>
#include <QLayout>
#include <QSpinBox>
#include <algorithm>
#include <limits>

#include "ui/values/controls.h"

namespace litelens::ui {

SliceControls::SliceControls(QLayout& strip, QObject* parent)
    : QObject(parent),
      strip_(strip),
      rows_(new QComboBox),
      columns_(new QComboBox),
      axes_(control_group({rows_, columns_}, 4)) {
  rows_->setAccessibleName(tr("Axis of the rows"));
  columns_->setAccessibleName(tr("Axis of the columns"));
  strip.addWidget(axes_);
  axes_->hide();
  for (QComboBox* box : {rows_, columns_}) {
    box->setToolTip(box->accessibleName());
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(box, &QComboBox::activated, this, [this, box](int axis) {
      if (box == rows_) {
        slice_.set_row_axis(axis);
      } else {
        slice_.set_column_axis(axis);
      }
      update_widgets();
      emit changed();
    });
  }
}

void SliceControls::set_slice(const Slice& slice) {
  if (std::exchange(slice_, slice).shape() != slice.shape()) {
    for (QComboBox* box : {rows_, columns_}) {
      box->clear();
      for (const std::int64_t size : slice.shape()) {
        const int axis = box->count();
        box->addItem((box == rows_ ? tr("↓ axis %1") : tr("→ axis %1")).arg(axis));
        box->setItemData(axis, tr("%1 long").arg(size), Qt::ToolTipRole);
      }
    }
  }
  update_widgets();
}

void SliceControls::set_shown(bool shown) {
  if (std::exchange(shown_, shown) != shown) update_widgets();
}

void SliceControls::step(int distance) {
  if (shown_ && steppers_used_ > 0) steppers_[steppers_used_ - 1].box->stepBy(distance);
}

void SliceControls::add_stepper() {
  auto* box = new QSpinBox;
  box->setLocale(QLocale::c());
  box->setKeyboardTracking(false);
  box->setWrapping(true);
  const std::size_t place = steppers_.size();
  steppers_.push_back({box, 0});
  strip_.addWidget(box);
  QWidget::setTabOrder(place == 0 ? static_cast<QWidget*>(columns_) : steppers_[place - 1].box,
                       box);
  connect(box, &QSpinBox::valueChanged, this, [this, place](int position) {
    slice_.set_position(steppers_[place].axis, position);
    emit changed();
  });
}

void SliceControls::update_widgets() {
  const Shape& shape = slice_.shape();
  rows_->setCurrentIndex(slice_.row_axis());
  columns_->setCurrentIndex(slice_.column_axis());
  axes_->setVisible(shown_ && shape.size() > 1);
  steppers_used_ = 0;
  for (int axis = 0; axis < std::ssize(shape); ++axis) {
    if (axis == slice_.row_axis() || axis == slice_.column_axis() || shape[axis] < 2) continue;
    if (steppers_used_ == steppers_.size()) add_stepper();
    Stepper& stepper = steppers_[steppers_used_++];
    const QSignalBlocker quiet(stepper.box);
    stepper.axis = axis;
    stepper.box->setPrefix(tr("axis %1: ").arg(axis));
    const auto last = std::min<std::int64_t>(shape[axis] - 1, std::numeric_limits<int>::max());
    stepper.box->setRange(0, static_cast<int>(last));
    stepper.box->setValue(static_cast<int>(slice_.position(axis)));
    stepper.box->setAccessibleName(tr("Position on axis %1").arg(axis));
    stepper.box->setToolTip(tr("Position on axis %1, from 0 to %2").arg(axis).arg(last));
  }
  for (std::size_t i = 0; i < steppers_.size(); ++i) {
    steppers_[i].box->setVisible(shown_ && i < steppers_used_);
  }
}

}  // namespace litelens::ui
