#pragma once

#include <QWidget>
#include <functional>

#include "ui/document/document.h"

class QComboBox;

namespace litelens::ui {

class ElidedLabel;

// Names the tensor that a panel shows. While an operator is selected it offers that operator's
// tensors, and keeps to the same port from one operator to the next.
class TensorChooser : public QWidget {
  Q_OBJECT

 public:
  // How well a tensor suits the panel: the highest is shown first.
  using Preference = std::function<double(const Tensor& tensor, int index, bool is_output)>;

  explicit TensorChooser(QWidget* parent = nullptr);

  void follow(const Subgraph& graph, Selection selection, const Preference& preference);

  // Weights behind DEQUANTIZE or DENSIFY stand for the tensor that they become. kNone for none.
  int tensor() const { return tensor_; }

  QSize sizeHint() const override;

 signals:
  void chosen();

 private:
  void show_title();

  const Subgraph* graph_ = nullptr;
  ElidedLabel* title_;
  QComboBox* ports_;
  QString wanted_port_;
  int tensor_ = kNone;
};

}  // namespace litelens::ui
