#include "ui/values/tensor_chooser.h"

#include <QBoxLayout>
#include <QComboBox>
#include <cmath>

#include "core/model/numbering.h"
#include "core/model/operator_table.h"
#include "ui/theme/text.h"
#include "ui/values/controls.h"

namespace litelens::ui {
namespace {

// A CONCATENATION can have thousands of inputs; the table reaches the rest.
constexpr std::size_t kMostPorts = 64;

int shown_tensor(const Subgraph& graph, int tensor) {
  const int constant = underlying_constant(graph, tensor);
  return constant != kNone ? constant : tensor;
}

}  // namespace

TensorChooser::TensorChooser(QWidget* parent)
    : QWidget(parent), title_(new ElidedLabel(120, nullptr, this)), ports_(new QComboBox(this)) {
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  title_->setAccessibleName(tr("Tensor shown"));
  ports_->setAccessibleName(tr("Tensor of the selected operator"));
  ports_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  ports_->setMaximumWidth(130);
  ports_->hide();
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(ports_);
  layout->addWidget(title_, 1);
  connect(ports_, &QComboBox::activated, this, [this] {
    tensor_ = ports_->currentData().toInt();
    wanted_port_ = ports_->currentText();
    show_title();
    emit chosen();
  });
}

QSize TensorChooser::sizeHint() const { return {140, ports_->sizeHint().height()}; }

void TensorChooser::follow(const Subgraph& graph, Selection selection,
                           const Preference& preference) {
  ports_->clear();
  ports_->setVisible(selection.op != kNone);
  graph_ = &graph;
  tensor_ = selection.tensor == kNone ? kNone : shown_tensor(graph, selection.tensor);
  if (selection.op == kNone) return show_title();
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
      ports_->addItem(port, index);
      ports_->setItemData(row, plain_tooltip(tensor_title(graph, index)), Qt::ToolTipRole);
      const double rank = port == wanted_port_ ? INFINITY : preference(tensor, index, outputs);
      if (rank <= best) continue;
      best = rank;
      tensor_ = index;
      ports_->setCurrentIndex(row);
    }
  }
  show_title();
}

// The name comes last, since it is long and its end is what gets cut.
void TensorChooser::show_title() {
  if (tensor_ == kNone) return title_->clear();
  const Tensor& tensor = graph_->tensors[tensor_];
  title_->setText(QString("%1  %2 %3  ·  %4")
                      .arg(qtext(tensor_number(tensor_)), qtext(type_name(tensor.type)),
                           qtext(shape_text_of(tensor)), qtext(tensor.name)));
}

}  // namespace litelens::ui
