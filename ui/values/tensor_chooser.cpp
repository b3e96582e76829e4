#include "ui/values/tensor_chooser.h"

#include <QBoxLayout>
#include <QComboBox>
#include <cmath>

#include "core/model/operator_table.h"
#include "ui/theme/text.h"
#include "ui/values/controls.h"

namespace litelens::ui {
namespace {

// A CONCATENATION can have thousands of inputs; the table reaches the rest.
constexpr std::size_t kMostPorts = 64;
constexpr int kPortRole = Qt::UserRole + 1;

int shown_tensor(const Subgraph& graph, int tensor) {
  const int constant = underlying_constant(graph, tensor);
  return constant != kNone ? constant : tensor;
}

QString type_and_shape(const Tensor& tensor) {
  return qtext(type_name(tensor.type)) + ' ' + qtext(shape_text(tensor.display_shape()));
}

}  // namespace

TensorChooser::TensorChooser(QWidget* parent)
    : QWidget(parent), title_(new ElidedLabel(120, nullptr, this)), ports_(new QComboBox(this)) {
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  title_->setAccessibleName(tr("Tensor shown"));
  ports_->setAccessibleName(tr("Tensor of the selected operator"));
  ports_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  ports_->setMinimumContentsLength(8);
  ports_->setMaximumWidth(300);
  ports_->hide();
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(title_, 1);
  layout->addWidget(ports_, 1);
  layout->addStretch();
  connect(ports_, &QComboBox::activated, this, [this] {
    tensor_ = ports_->currentData().toInt();
    wanted_port_ = ports_->currentData(kPortRole).toString();
    emit chosen();
  });
}

QSize TensorChooser::sizeHint() const { return {150, ports_->sizeHint().height()}; }

void TensorChooser::follow(const Subgraph& graph, Selection selection,
                           const Preference& preference) {
  ports_->clear();
  ports_->setVisible(selection.op != kNone);
  title_->setVisible(selection.op == kNone);
  tensor_ = selection.tensor == kNone ? kNone : shown_tensor(graph, selection.tensor);
  if (selection.op == kNone) {
    title_->setText(tensor_ == kNone ? QString()
                                     : tensor_title(graph, tensor_) + "  ·  " +
                                           type_and_shape(graph.tensors[tensor_]));
    return;
  }
  const Operator& op = graph.operators[selection.op];
  double best = -INFINITY;
  for (const bool outputs : {false, true}) {
    const std::vector<int>& tensors = outputs ? op.outputs : op.inputs;
    for (std::size_t i = 0; i < std::min(tensors.size(), kMostPorts); ++i) {
      if (tensors[i] == kNone) continue;
      const int index = shown_tensor(graph, tensors[i]);
      const Tensor& tensor = graph.tensors[index];
      const QString port = qtext(outputs ? output_name(op, i) : input_name(op, i));
      const int row = ports_->count();
      ports_->addItem(
          QString("%1  #%2  %3").arg(port, QString::number(index), type_and_shape(tensor)), index);
      ports_->setItemData(row, port, kPortRole);
      ports_->setItemData(row, plain_tooltip(tensor_title(graph, index)), Qt::ToolTipRole);
      const double rank = port == wanted_port_ ? INFINITY : preference(tensor, index, outputs);
      if (rank <= best) continue;
      best = rank;
      tensor_ = index;
      ports_->setCurrentIndex(row);
    }
  }
}

}  // namespace litelens::ui
