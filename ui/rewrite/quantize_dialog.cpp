#include "ui/rewrite/quantize_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include "core/model/numbering.h"
#include "core/quantize/quantize.h"
#include "core/run/state.h"
#include "ui/dialogs/dataset_form.h"
#include "ui/dialogs/form_rows.h"
#include "ui/dialogs/graph_choice.h"
#include "ui/theme/prompts.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

constexpr std::array kEndTypes{Type::Float32, Type::Int8, Type::UInt8};

QComboBox* choice_box(QWidget* parent, const char* name, const QString& accessible_name,
                      const QStringList& choices, std::ptrdiff_t chosen) {
  auto* box = new QComboBox(parent);
  box->setObjectName(name);
  box->setAccessibleName(accessible_name);
  box->addItems(choices);
  box->setCurrentIndex(static_cast<int>(chosen));
  return box;
}

}  // namespace

QuantizeDialog::QuantizeDialog(Document& document, const QuantizePlan& last,
                               const std::vector<int>& keep_float, QWidget* parent)
    : RewriteDialog(tr("Quantize"), document.name(), last.output, parent),
      document_(document),
      check_job_(document.jobs()),
      graph_(make_graph_choice(document, this)),
      dataset_(new DatasetForm(document.model_ptr(), graph_->currentIndex(), this)) {
  QuantizeOptions options = last.options;
  if (!last.output.empty()) graph_->setCurrentIndex(options.subgraph);
  options.keep_float.insert(keep_float.begin(), keep_float.end());
  add_body(graph_, 0);
  add_body(dataset_, 1);
  add_rows(options);
  add_output_and_buttons();
  if (last.dataset) feed_state_->setChecked(!last.dataset->state_links().empty());
  resize(820, 660);
  dataset_->setFocus();

  connect(dataset_, &DatasetForm::dataset_changed, this, &QuantizeDialog::check);
  connect(graph_, &QComboBox::currentIndexChanged, this, &QuantizeDialog::follow_graph);
  connect(feed_state_, &QCheckBox::toggled, this, &QuantizeDialog::follow_graph);
  connect(scheme_, &QComboBox::currentIndexChanged, this, &QuantizeDialog::check);
  for (const QLineEdit* text : {keep_float_, profile_}) {
    connect(text, &QLineEdit::textChanged, this, &QuantizeDialog::check);
  }
  follow_graph();
}

void QuantizeDialog::add_rows(const QuantizeOptions& last) {
  scheme_ = choice_box(this, "scheme", tr("Scheme"),
                       {tr("int8"), tr("16×8: int16 activations"),
                        tr("Dynamic range: needs no dataset"), tr("float16: needs no dataset")},
                       static_cast<int>(last.scheme));
  io_ = choice_box(this, "io", tr("Type of the inputs and outputs"), {"float", "int8", "uint8"},
                   std::ranges::find(kEndTypes, last.io) - kEndTypes.begin());
  method_ = choice_box(this, "method", tr("Method"), {tr("Best"), tr("Plain ranges")},
                       last.minmax ? 1 : 0);
  method_->setToolTip(tr("Plain ranges are quicker, and what TensorFlow does"));
  form().addRow(tr("Scheme"), form_row(this,
                                       {scheme_, plain_label(tr("Inputs and outputs"), this), io_,
                                        plain_label(tr("Method"), this), method_},
                                       scheme_));

  QStringList kept;
  for (const int op : last.keep_float) kept << qtext(node_number(op));
  keep_float_ = new QLineEdit(kept.join(", "), this);
  keep_float_->setObjectName("keep_float");
  keep_float_->setAccessibleName(tr("Nodes to keep in float"));
  keep_float_->setPlaceholderText(tr("Nothing. Nodes or operators, such as node 3, 7-9, SOFTMAX"));
  keep_state_ = new QCheckBox(tr("Keep state"), this);
  keep_state_->setToolTip(tr("For streaming models. Samples then run in order, on one thread."));
  keep_state_->setChecked(last.keep_state);
  feed_state_ = new QCheckBox(tr("Feed state back"), this);
  form().addRow(tr("Keep in float"),
                form_row(this, {keep_float_, keep_state_, feed_state_}, keep_float_));

  profile_ = new QLineEdit(from_path(last.profile), this);
  profile_->setObjectName("profile");
  profile_->setAccessibleName(tr("Profile to take the ranges from"));
  profile_->setPlaceholderText(tr("The dataset. Or a profile CSV of this model"));
  auto* browse = new QPushButton(tr("Browse…"), this);
  browse->setAutoDefault(false);
  browse->setAccessibleName(tr("Choose a profile"));
  form().addRow(tr("Ranges from"), form_row(this, {profile_, browse}, profile_));
  connect(browse, &QPushButton::clicked, this, [this] {
    const auto path =
        ask_open_path(this, tr("Choose a Profile"), document_.model().source.path.parent_path(),
                      tr("CSV (*.csv);;All files (*)"));
    if (path) profile_->setText(from_path(*path));
  });
}

void QuantizeDialog::follow_graph() {
  const int subgraph = graph_->currentIndex();
  const std::vector<StateLink> links = likely_state_links(document_.model().subgraphs[subgraph]);
  keep_state_->setHidden(!keeps_state(document_.model(), subgraph));
  feed_state_->setHidden(links.empty());
  dataset_->set_subgraph(subgraph, feed_state_->isChecked() ? links : std::vector<StateLink>());
  check();
}

void QuantizeDialog::check() {
  const auto scheme = static_cast<Scheme>(scheme_->currentIndex());
  io_->setEnabled(scheme == Scheme::Int8);
  method_->setEnabled(needs_ranges(scheme));
  profile_->parentWidget()->setEnabled(needs_ranges(scheme));
  suggest_output(document_.suggested_path(quantized_suffix(scheme)));
  check_job_.cancel();
  try {
    const QuantizePlan wanted = plan();
    // The dataset's own form says what it still lacks.
    const bool has_ranges =
        !needs_ranges(scheme) || wanted.dataset || !wanted.options.profile.empty();
    set_ready(false);
    check_job_.start(
        {},
        [model = document_.model_ptr(), wanted, has_ranges](const JobContext&) {
          require_quantizable(*model, wanted.options, wanted.dataset || !has_ranges);
          return has_ranges;
        },
        [this](bool ready) { set_ready(ready); },
        [this](const QString& why) { set_ready(false, why); });
  } catch (const Error& error) {
    set_ready(false, qlines(error.what()));
  }
}

QuantizePlan QuantizeDialog::plan() const {
  const int subgraph = graph_->currentIndex();
  const auto scheme = static_cast<Scheme>(scheme_->currentIndex());
  return {QuantizeOptions{
              .subgraph = subgraph,
              .scheme = scheme,
              .io = scheme == Scheme::Int8 ? kEndTypes.at(io_->currentIndex()) : Type::Float32,
              .keep_float = parse_nodes(document_.model().subgraphs[subgraph],
                                        keep_float_->text().toStdString()),
              .profile = needs_ranges(scheme) ? to_path(profile_->text()) : std::filesystem::path(),
              .minmax = method_->currentIndex() == 1,
              .keep_state = keep_state_->isChecked()},
          dataset_->dataset(), output()};
}

void QuantizeDialog::accept() {
  if (dataset_->dataset()) dataset_->remember();
  RewriteDialog::accept();
}

}  // namespace litelens::ui
