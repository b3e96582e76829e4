#include "ui/panels/report_panel.h"

#include <QAction>
#include <QCheckBox>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>

#include "core/analysis/inspect/report.h"
#include "core/analysis/targets/gpu/gpu_report.h"
#include "core/base/atomic_file.h"
#include "core/formats/open_model.h"
#include "ui/panels/text_view.h"
#include "ui/theme/prompts.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

constexpr const char* kReportGpuKey = "report/gpu";

std::string report_text(const Model& model, bool with_gpu, const Progress& progress) {
  std::string text =
      analyzer_report(model, with_gpu ? gpu_report_notes(model) : ReportNotes{}, progress);
  model.require_unchanged();
  return text;
}

}  // namespace

ReportPanel::ReportPanel(Document& document, QWidget* parent)
    : QWidget(parent),
      document_(document),
      load_job_(document.jobs()),
      save_job_(document.jobs()),
      with_gpu_(new QCheckBox(tr("GPU warnings"), this)),
      view_(new TextView(this)) {
  auto* find = new QLineEdit(this);
  find->setPlaceholderText(tr("Find in the report"));
  find->setAccessibleName(find->placeholderText());
  auto* save_button = new QPushButton(tr("Save…"), this);
  with_gpu_->setChecked(QSettings().value(kReportGpuKey, false).toBool());
  view_->setAccessibleName(tr("Analyzer report"));
  setFocusProxy(view_);

  auto* bar = new QWidget(this);
  set_role(bar, "bar");
  auto* controls = new QHBoxLayout(bar);
  controls->setContentsMargins(8, 5, 8, 5);
  controls->setSpacing(12);
  controls->addWidget(find, 1);
  controls->addWidget(with_gpu_);
  controls->addWidget(save_button);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(bar);
  layout->addWidget(view_);

  QAction* gpu_action = addAction(tr("With &GPU Warnings"), with_gpu_, &QCheckBox::toggle);
  gpu_action->setCheckable(true);
  gpu_action->setChecked(with_gpu_->isChecked());
  addAction(tr("&Save Report…"), this, &ReportPanel::save);
  connect(save_button, &QPushButton::clicked, this, &ReportPanel::save);
  connect(with_gpu_, &QCheckBox::toggled, this, [this, gpu_action](bool on) {
    gpu_action->setChecked(on);
    QSettings().setValue(kReportGpuKey, on);
    load();
  });
  connect(find, &QLineEdit::returnPressed, this, [this, find] {
    if (!view_->find_next(find->text())) document_.announce(tr("The report has no such text."));
  });
  connect(&load_job_, &Job::cancelled, this,
          [this] { view_->set_text(tr("Cancelled. Reload the model to make the report.")); });
  load();
}

void ReportPanel::load() {
  const auto show = [this](QString text) { view_->set_text(std::move(text)); };
  load_job_.start(
      tr("Making the report"),
      [model = document_.model_ptr(), gpu = with_gpu_->isChecked()](const JobContext& context) {
        return QString::fromStdString(report_text(*model, gpu, context));
      },
      show, show);
}

void ReportPanel::save() {
  const auto path = ask_save_path(this, tr("Save Analyzer Report"),
                                  document_.suggested_path("_report.txt"), tr("Text (*.txt)"));
  if (!path) return;
  save_job_.start(
      tr("Saving the report"),
      [model = document_.model_ptr(), gpu = with_gpu_->isChecked(),
       guard = document_.overwrite_guard(), path = *path](const JobContext& context) {
        guard(path);
        write_file(path, report_text(*model, gpu, context));
        return qtext(path.string());
      },
      [this](const QString& saved) { document_.announce(tr("Saved %1").arg(saved)); });
}

}  // namespace litelens::ui
