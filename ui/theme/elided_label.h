#pragma once

#include <QLabel>

namespace litelens::ui {

// One line of plain text that gives way when there is no room, with all of it in the tooltip.
class ElidedLabel : public QLabel {
 public:
  ElidedLabel(int preferred_width, const char* role, QWidget* parent = nullptr);

  // At first the end gives way.
  void set_elision(Qt::TextElideMode elision) { elision_ = elision; }

  QSize sizeHint() const override { return {preferred_width_, QLabel::sizeHint().height()}; }
  QSize minimumSizeHint() const override { return {20, sizeHint().height()}; }

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  int preferred_width_;
  Qt::TextElideMode elision_ = Qt::ElideRight;
};

// For a line that ends in a file's name, whose two ends tell most.
QLabel* name_label(const QString& text, QWidget* parent, const char* role);

// A panel's answer: plain text that takes more lines rather than lose a word.
QLabel* headline_label(QWidget* parent);

}  // namespace litelens::ui
