#include "ui/dialogs/profile_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>

#include "core/base/limits.h"
#include "core/run/state.h"
#include "core/run/worker_pool.h"
#include "core/runtime/program.h"
#include "ui/dialogs/dataset_form.h"
#include "ui/dialogs/form_rows.h"
#include "ui/dialogs/graph_choice.h"
#include "ui/theme/elided_label.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

// These change the result, so they must not carry over to another model unnoticed.
QString key_of_run_mode(const Model& model) {
  return dataset_setting_key(model.source.label() + "#mode");
}

}  // namespace

void remember_run_choice(const Model& model, const DocumentDataset& samples) {
  remember_dataset_choice(model, samples.subgraph, samples.dataset->request());
  QSettings().setValue(key_of_run_mode(model),
                       QVariantMap{{"keep_state", samples.keep_state},
                                   {"feed_state", !samples.dataset->state_links().empty()}});
}

ProfileDialog::ProfileDialog(Document& document, QWidget* parent, bool predict_only)
    : QDialog(parent),
      model_(document.model_ptr()),
      operators_job_(document.jobs()),
      predict_only_(predict_only),
      graph_(make_graph_choice(document, this)),
      refusals_(new QPlainTextEdit(this)),
      form_(new DatasetForm(model_, entry_subgraph(document), this)) {
  setWindowTitle(predict_only ? tr("Predict") : tr("Profile"));
  refusals_->setObjectName("refusals");
  refusals_->setAccessibleName(tr("Operators that cannot run"));
  refusals_->setReadOnly(true);
  refusals_->setTabChangesFocus(true);
  refusals_->setFixedHeight(fontMetrics().lineSpacing() * 5 + 12);
  refusals_->hide();
  QLabel* title =
      name_label((predict_only ? tr("Predict with %1") : tr("Profile %1")).arg(document.name()),
                 this, "title");

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(18, 16, 18, 16);
  layout->setSpacing(12);
  layout->addWidget(title);
  layout->addWidget(graph_);
  layout->addWidget(refusals_);
  layout->addWidget(form_, 1);
  layout->addWidget(make_options_row());

  auto* buttons = new QDialogButtonBox(this);
  save_raw_ = buttons->addButton(tr("Save as Raw Files…"), QDialogButtonBox::ResetRole);
  save_raw_->setObjectName("save_raw");
  save_raw_->setToolTip(tr("Writes the prepared samples as the raw files that other tools read"));
  run_ = buttons->addButton(tr("Run"), QDialogButtonBox::AcceptRole);
  run_->setObjectName("run");
  run_->setDefault(true);
  set_role(run_, "primary");
  buttons->addButton(tr("Cancel"), QDialogButtonBox::RejectRole)->setAutoDefault(false);
  save_raw_->setAutoDefault(false);
  layout->addWidget(buttons);
  resize(800, 560);
  form_->setFocus();

  connect(buttons, &QDialogButtonBox::accepted, this, &ProfileDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(save_raw_, &QPushButton::clicked, this, [this] {
    form_->remember();
    emit raw_files_requested(form_->dataset());
  });
  connect(form_, &DatasetForm::dataset_changed, this, &ProfileDialog::update_buttons);
  connect(graph_, &QComboBox::currentIndexChanged, this, &ProfileDialog::follow_graph);
  connect(feed_state_, &QCheckBox::toggled, this, &ProfileDialog::follow_graph);
  follow_graph();
}

void ProfileDialog::follow_graph() {
  const Subgraph& graph = model_->subgraphs[graph_->currentIndex()];
  const std::vector<StateLink> links = likely_state_links(graph);
  QStringList pairs{
      tr("For streaming models. Each of these outputs goes into its input for the next sample:")};
  for (const StateLink& link : std::span(links).first(std::min<std::size_t>(links.size(), 20))) {
    pairs << QString::fromStdString(state_link_text(graph, link));
  }
  feed_state_->setToolTip(plain_tooltip(pairs.join('\n')));
  feed_state_->setHidden(links.empty());
  form_->set_subgraph(graph_->currentIndex(),
                      feed_state_->isChecked() ? links : std::vector<StateLink>());
  check_operators();
}

void ProfileDialog::try_samples(const std::filesystem::path& path) {
  const auto decide = [this] {
    if (!form_->dataset()) return open();
    // Not remembered: the dataset that the user chose is still the one to offer next time.
    QDialog::accept();
  };
  connect(form_, &DatasetForm::checked, this, decide, Qt::SingleShotConnection);
  form_->set_path(path);
}

QWidget* ProfileDialog::make_options_row() {
  const QSettings settings;
  const QVariantMap mode = settings.value(key_of_run_mode(*model_)).toMap();
  bins_ = new QSpinBox(this);
  bins_->setObjectName("bins");
  bins_->setAccessibleName(tr("Histogram bins"));
  bins_->setRange(1, limits::kHistogramBins);
  bins_->setValue(settings.value("profile/bins", kDefaultBins).toInt());
  threads_ = new QSpinBox(this);
  threads_->setObjectName("threads");
  threads_->setAccessibleName(tr("Threads"));
  threads_->setRange(0, kMostThreads);
  threads_->setSpecialValueText(tr("Automatic"));
  threads_->setValue(settings.value("profile/threads", 0).toInt());
  single_pass_ = new QCheckBox(tr("Single pass"), this);
  single_pass_->setObjectName("single_pass");
  single_pass_->setToolTip(
      tr("Faster. Ranges stay exact; the counts in the bins are approximate."));
  single_pass_->setChecked(mode.value("single_pass").toBool());
  keep_state_ = new QCheckBox(tr("Keep state between samples"), this);
  keep_state_->setToolTip(tr("For streaming models. Samples then run in order, on one thread."));
  keep_state_->setChecked(mode.value("keep_state").toBool());
  threads_->setDisabled(keep_state_->isChecked());
  connect(keep_state_, &QCheckBox::toggled, threads_, &QWidget::setDisabled);
  feed_state_ = new QCheckBox(tr("Feed state back"), this);
  feed_state_->setObjectName("feed_state");
  feed_state_->setChecked(mode.value("feed_state").toBool());
  QLabel* bins_label = plain_label(tr("Bins"), this);
  for (QWidget* only_profile : QList<QWidget*>{bins_label, bins_, single_pass_})
    only_profile->setHidden(predict_only_);
  QWidget* row = form_row(this,
                          {bins_label, bins_, plain_label(tr("Threads"), this), threads_,
                           single_pass_, keep_state_, feed_state_},
                          keep_state_);
  row->layout()->setSpacing(12);
  return row;
}

void ProfileDialog::check_operators() {
  runnable_ = false;
  update_buttons();
  operators_job_.start(
      {},
      [model = model_, subgraph = graph_->currentIndex()](const JobContext&) {
        require_runnable(*model, subgraph);
        return true;
      },
      [this](bool runnable) {
        runnable_ = runnable;
        refusals_->hide();
        update_buttons();
      },
      [this](const QString& why) {
        refusals_->setStyleSheet(QString("QPlainTextEdit { color: %1; border: 1px solid %1; "
                                         "border-radius: 6px; }")
                                     .arg(colors().error.name()));
        refusals_->setPlainText(why);
        refusals_->show();
      });
}

void ProfileDialog::update_buttons() {
  save_raw_->setEnabled(form_->dataset() != nullptr);
  run_->setEnabled(runnable_ && form_->dataset() != nullptr);
}

ProfilePlan ProfileDialog::plan() const {
  return {form_->dataset(),
          {.subgraph = graph_->currentIndex(),
           .bins = bins_->value(),
           .threads = keep_state_->isChecked() ? 0 : threads_->value(),
           .single_pass = single_pass_->isChecked(),
           .keep_state = keep_state_->isChecked()},
          predict_only_};
}

void ProfileDialog::accept() {
  if (!run_->isEnabled()) return;
  form_->remember();
  QSettings settings;
  settings.setValue("profile/bins", bins_->value());
  settings.setValue("profile/threads", threads_->value());
  settings.setValue(key_of_run_mode(*model_),
                    QVariantMap{{"single_pass", single_pass_->isChecked()},
                                {"keep_state", keep_state_->isChecked()},
                                {"feed_state", feed_state_->isChecked()}});
  QDialog::accept();
}

}  // namespace litelens::ui
