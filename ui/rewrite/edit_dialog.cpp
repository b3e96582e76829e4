#include "ui/rewrite/edit_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

#include "core/edit/cut.h"
#include "core/edit/split_outputs.h"
#include "core/model/numbering.h"
#include "ui/dialogs/form_rows.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

QString joined_words(const std::vector<std::string>& words, std::string_view separator) {
  return qtext(fmt::to_string(fmt::join(words, separator)));
}

std::vector<std::string> words_in(const QLineEdit& field, QChar separator) {
  std::vector<std::string> words;
  for (const QString& word : field.text().split(separator)) {
    if (!word.trimmed().isEmpty()) words.push_back(word.trimmed().toStdString());
  }
  return words;
}

// The selected activation, or the selected operator's result. kNone without one.
int selected_activation(const Document& document) {
  const Selection& selection = document.selection();
  const Subgraph& graph = document.graph();
  int tensor = selection.tensor;
  if (selection.op != kNone && !graph.operators[selection.op].outputs.empty()) {
    tensor = graph.operators[selection.op].outputs[0];
  }
  return tensor != kNone && graph.tensors[tensor].is_activation ? tensor : kNone;
}

QString shapes_hint(const Subgraph& graph) {
  if (graph.inputs.size() != 1)
    return QObject::tr("As they are. Such as image=1,224,224,3; mask=1,64");
  return QObject::tr("As it is: %1")
      .arg(qtext(shape_text(graph.tensors[graph.inputs[0]].display_shape())));
}

}  // namespace

EditDialog::EditDialog(Document& document, const EditRequest& start, QWidget* parent)
    : RewriteDialog(tr("Edit"), document.name(), {}, parent),
      model_(document.model_ptr()),
      subgraph_(start.subgraph) {
  const Subgraph& graph = model_->subgraphs[subgraph_];
  const int selected = document.subgraph() == subgraph_ ? selected_activation(document) : kNone;
  inputs_ = add_cut_row(tr("Start at"), "inputs", tr("The inputs. Or tensors, by name or as T12"),
                        start.inputs, selected);
  outputs_ = add_cut_row(tr("End at"), "outputs", tr("The outputs. Or tensors, by name or as T12"),
                         start.outputs, selected);

  shapes_ = new QLineEdit(joined_words(start.input_shapes, "; "), this);
  shapes_->setObjectName("input_shapes");
  shapes_->setAccessibleName(tr("Fixed input shapes"));
  shapes_->setPlaceholderText(shapes_hint(graph));
  form().addRow(tr("Input shape"), shapes_);
  io_ = new QComboBox(this);
  io_->setObjectName("io");
  io_->setAccessibleName(tr("Type of the inputs and outputs"));
  io_->addItem(tr("As they are"), QString());
  for (const char* type : {"float", "int8", "uint8"}) io_->addItem(type, type);
  io_->setCurrentIndex(std::max(io_->findData(qtext(start.io)), 0));
  form().addRow(tr("Inputs and outputs"), io_);

  split_ = new QCheckBox(tr("Split a final CONCATENATION into outputs of their own"), this);
  split_->setObjectName("split_outputs");
  split_->setChecked(start.split_outputs);
  split_->setEnabled(!outputs_to_split(graph).empty());
  form().addRow(QString(), split_);
  for_gpu_ = new QCheckBox(tr("Rewrite what the GPU delegate refuses"), this);
  for_gpu_->setObjectName("for_gpu");
  for_gpu_->setChecked(start.for_gpu);
  form().addRow(QString(), for_gpu_);
  add_output_and_buttons();
  suggest_output(document.suggested_path(kEditedSuffix));
  resize(700, sizeHint().height());

  for (const QLineEdit* text : {inputs_, outputs_, shapes_}) {
    connect(text, &QLineEdit::textChanged, this, &EditDialog::check);
  }
  for (const QCheckBox* box : {split_, for_gpu_}) {
    connect(box, &QCheckBox::toggled, this, &EditDialog::check);
  }
  connect(io_, &QComboBox::currentIndexChanged, this, &EditDialog::check);
  check();
}

QLineEdit* EditDialog::add_cut_row(const QString& label, const char* name, const QString& hint,
                                   const std::vector<std::string>& words, int selected) {
  auto* field = new QLineEdit(joined_words(words, ", "), this);
  field->setObjectName(name);
  field->setAccessibleName(label);
  field->setPlaceholderText(hint);
  auto* take = new QPushButton(tr("Add Selection"), this);
  take->setAutoDefault(false);
  take->setAccessibleName(tr("%1 the selected tensor").arg(label));
  take->setEnabled(selected != kNone);
  connect(take, &QPushButton::clicked, field, [field, selected] {
    field->setText(field->text() + (field->text().isEmpty() ? "" : ", ") +
                   qtext("tensor " + tensor_number(selected)));
  });
  form().addRow(label, form_row(this, {field, take}, field));
  return field;
}

EditRequest EditDialog::request() const {
  return {.subgraph = subgraph_,
          .inputs = words_in(*inputs_, ','),
          .outputs = words_in(*outputs_, ','),
          .input_shapes = words_in(*shapes_, ';'),
          .split_outputs = split_->isChecked(),
          .io = io_->currentData().toString().toStdString(),
          .for_gpu = for_gpu_->isChecked()};
}

void EditDialog::check() {
  const EditRequest wanted = request();
  try {
    find_tensors(*model_, subgraph_, wanted.inputs);
    find_tensors(*model_, subgraph_, wanted.outputs);
    set_ready(!wanted.asks_nothing());
  } catch (const Error& error) {
    set_ready(false, tr("It cannot be cut there: %1.").arg(qlines(error.what())));
  }
}

}  // namespace litelens::ui
