#include "ui/compare/compare_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>
#include <QTimer>

#include "core/compare/measurement.h"
#include "ui/dialogs/dataset_form.h"
#include "ui/dialogs/form_rows.h"
#include "ui/theme/elided_label.h"
#include "ui/theme/empty_state.h"
#include "ui/theme/prompts.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

constexpr int kTypingPauseMs = 300;
constexpr auto kLastPairSetting = "compare/last_pair";

const Signature* signature_of_graph(const Model& model, int subgraph) {
  const auto found = std::ranges::find(model.signatures, subgraph, &Signature::subgraph);
  return found == model.signatures.end() ? nullptr : &*found;
}

}  // namespace

QString compared_name(const Model& model) {
  return qtext(model.source.entry.empty() ? model.source.path.filename().string()
                                          : model.source.entry);
}

CompareDialog::CompareDialog(Document& document, QWidget* parent)
    : QDialog(parent),
      model_(document.model_ptr()),
      subgraph_(signature_of_graph(*model_, document.subgraph()) != nullptr ? document.subgraph()
                                                                            : 0),
      job_(document.jobs()),
      pause_(new QTimer(this)),
      status_(plain_label({}, this)),
      swap_(new QPushButton(tr("S&wap"), this)),
      use_dataset_(new QCheckBox(tr("Run both on a &dataset, to find the layer at fault"), this)),
      for_candidate_(new QCheckBox(tr("Samples are in the candidate's input &type"), this)),
      form_layout_(new QVBoxLayout),
      hint_(new EmptyState(tr("Two versions of one network"),
                           tr("Both graphs are shown side by side, with what changed. With a "
                              "dataset, each layer's error is measured too."),
                           this)) {
  setWindowTitle(tr("Compare"));
  QLabel* title = name_label(tr("Compare %1").arg(document.name()), this, "title");
  status_->setObjectName("pairing");
  status_->setWordWrap(true);
  status_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  swap_->setAutoDefault(false);
  swap_->setToolTip(tr("Takes the other model as the reference"));
  use_dataset_->setObjectName("use_dataset");
  for_candidate_->setToolTip(tr("For raw files that are quantized already"));
  pause_->setSingleShot(true);
  pause_->setInterval(kTypingPauseMs);

  auto* buttons = new QDialogButtonBox(this);
  run_ = buttons->addButton(tr("Compare"), QDialogButtonBox::AcceptRole);
  run_->setObjectName("run");
  run_->setDefault(true);
  set_role(run_, "primary");
  buttons->addButton(tr("Cancel"), QDialogButtonBox::RejectRole)->setAutoDefault(false);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(18, 16, 18, 16);
  layout->setSpacing(12);
  layout->addWidget(title);
  layout->addWidget(make_model_row());
  layout->addWidget(form_row(this, {status_, swap_}, status_));
  layout->addWidget(form_row(this, {use_dataset_, for_candidate_}, use_dataset_));
  layout->addLayout(form_layout_, 1);
  form_layout_->addWidget(hint_, 1);
  layout->addWidget(buttons);
  resize(780, 630);

  connect(buttons, &QDialogButtonBox::accepted, this, &CompareDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(pause_, &QTimer::timeout, this, &CompareDialog::pair);
  connect(path_, &QLineEdit::textChanged, this, [this] {
    swapped_ = false;
    entry_->clear();
    forget_pairing();
    pause_->start();
  });
  connect(entry_, &QComboBox::activated, this, &CompareDialog::pair);
  connect(swap_, &QPushButton::clicked, this, [this] {
    swapped_ = !swapped_;
    pair();
  });
  connect(use_dataset_, &QCheckBox::toggled, this, &CompareDialog::update_buttons);
  connect(use_dataset_, &QCheckBox::clicked, this, [this] { dataset_was_decided_ = true; });
  connect(for_candidate_, &QCheckBox::toggled, this, &CompareDialog::rebuild_form);
  connect(&job_, &Job::cancelled, this, [this] { set_status(tr("Cancelled."), "muted"); });

  QStringList last = QSettings().value(kLastPairSetting).toStringList();
  if (last.size() == 2 && last.removeOne(from_path(model_->source.path))) path_->setText(last[0]);
  pair();
  path_->setFocus();
}

QWidget* CompareDialog::make_model_row() {
  path_ = new QLineEdit(this);
  path_->setObjectName("other_model");
  path_->setAccessibleName(tr("The other model"));
  path_->setPlaceholderText(tr("Its quantized or float twin, or another version"));
  entry_ = new QComboBox(this);
  entry_->setAccessibleName(tr("The model inside that file"));
  auto* browse = new QPushButton(tr("Choose &Model…"), this);
  browse->setAutoDefault(false);
  connect(browse, &QPushButton::clicked, this, &CompareDialog::browse);
  return form_row(this, {plain_label(tr("With"), this), path_, entry_, browse}, path_);
}

void CompareDialog::browse() {
  const auto path = ask_open_path(this, tr("Compare With"), model_->source.path.parent_path(),
                                  tr("Models (*.tflite *.lite *.task *.litertlm);;All files (*)"));
  if (!path) return;
  path_->setText(from_path(*path));
  pair();
}

void CompareDialog::forget_pairing() {
  job_.cancel();
  pairing_ = {};
  entry_->setVisible(entry_->count() > 0);
  set_status(path_->text().isEmpty() ? tr("Choose the model to compare with.")
                                     : tr("Pairing the layers and weights…"),
             "muted");
  rebuild_form();
}

CompareDialog::Pairing CompareDialog::pair_with(const ModelPtr& model, int subgraph,
                                                const std::filesystem::path& path,
                                                const std::string& entry, bool swapped,
                                                const Progress& progress) {
  Pairing pairing;
  try {
    ModelPtr other = open_model(path, entry, progress);
    const Signature* signature = signature_of_graph(*model, subgraph);
    const bool by_key = signature != nullptr && model->signatures.size() > 1;
    const int other_subgraph = by_key ? find_graph(*other, signature->key) : 0;
    const bool coarser = is_coarser(*model, *other);
    pairing.precision_differs = coarser || is_coarser(*other, *model);
    pairing.comparison = std::make_shared<const Comparison>(
        coarser != swapped ? compare_any_models(other, model, other_subgraph, subgraph, progress)
                           : compare_any_models(model, other, subgraph, other_subgraph, progress));
    require_measurable(*pairing.comparison);
  } catch (const SeveralModels& several) {
    pairing.entries = several.entries();
  } catch (const Error& error) {
    pairing.refusal = error.what();
  }
  return pairing;
}

void CompareDialog::pair() {
  pause_->stop();
  forget_pairing();
  if (path_->text().isEmpty()) return;
  job_.start(
      tr("Pairing the models"),
      [model = model_, subgraph = subgraph_, path = to_path(path_->text()), swapped = swapped_,
       entry = entry_->currentData().toByteArray().toStdString()](const JobContext& context) {
        return pair_with(model, subgraph, path, entry, swapped, context);
      },
      [this](Pairing pairing) { show_pairing(std::move(pairing)); },
      [this](const QString& why) { set_status(why, "error"); });
}

void CompareDialog::show_pairing(Pairing pairing) {
  pairing_ = std::move(pairing);
  if (!pairing_.entries.empty()) {
    entry_->clear();
    for (const ModelEntry& entry : pairing_.entries) {
      entry_->addItem(qtext(entry.name), QByteArray::fromStdString(entry.name));
    }
    entry_->setCurrentIndex(-1);
    entry_->show();
    return set_status(tr("That file holds several models. Choose one."), "warning");
  }
  if (!pairing_.comparison) return set_status(qlines(pairing_.refusal), "error");

  const Comparison& comparison = *pairing_.comparison;
  QStringList lines{
      tr("The reference is %1, and the candidate %2.")
          .arg(compared_name(*comparison.reference), compared_name(*comparison.candidate))};
  for (const std::string& warning : comparison.warnings) {
    if (warning != comparison.input_difference) lines.append(qtext(warning));
  }
  if (!pairing_.refusal.empty()) lines.append(qlines(pairing_.refusal));
  set_status(lines.join('\n'), lines.size() > 1 ? "warning" : "muted");
  // Of a quantized twin one asks which layer suffered; of another version, what changed.
  if (!dataset_was_decided_) use_dataset_->setChecked(pairing_.precision_differs);
  rebuild_form();
}

void CompareDialog::set_status(const QString& text, const char* role) {
  status_->setText(text);
  set_role(status_, role);
}

void CompareDialog::rebuild_form() {
  delete std::exchange(form_, nullptr);
  if (const auto& comparison = pairing_.comparison; comparison && pairing_.refusal.empty()) {
    const GraphPairing& graphs = comparison->main();
    if (for_candidate_->isChecked()) {
      form_ = new DatasetForm(comparison->candidate, graphs.candidate_subgraph, this);
    } else {
      form_ = new DatasetForm(comparison->reference, graphs.reference_subgraph, this);
      form_->set_twin_inputs(input_specs(*comparison->candidate, graphs.candidate_subgraph));
    }
    form_layout_->addWidget(form_, 1);
    connect(form_, &DatasetForm::dataset_changed, this, &CompareDialog::update_buttons);
  }
  update_buttons();
}

void CompareDialog::update_buttons() {
  const bool wants_dataset = form_ != nullptr && use_dataset_->isChecked();
  swap_->setVisible(pairing_.comparison != nullptr);
  use_dataset_->setVisible(form_ != nullptr);
  for_candidate_->setVisible(wants_dataset);
  hint_->setVisible(!wants_dataset);
  if (form_ != nullptr) form_->setVisible(wants_dataset);
  run_->setEnabled(pairing_.comparison && (!wants_dataset || form_->dataset()));
}

ComparePlan CompareDialog::plan() const {
  const bool wants_dataset = form_ != nullptr && use_dataset_->isChecked();
  return {pairing_.comparison, wants_dataset ? form_->dataset() : nullptr,
          for_candidate_->isChecked() || (wants_dataset && form_->dataset_is_for_twin())};
}

void CompareDialog::accept() {
  if (!run_->isEnabled()) return;
  if (plan().dataset) form_->remember();
  QSettings().setValue(kLastPairSetting,
                       QStringList{from_path(model_->source.path), path_->text()});
  QDialog::accept();
}

}  // namespace litelens::ui
