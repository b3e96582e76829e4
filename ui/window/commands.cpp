#include "ui/window/commands.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>
#include <QTimer>

#include "core/base/text.h"
#include "core/dataset/sample_files.h"
#include "core/model/capabilities.h"
#include "ui/dialogs/exports.h"
#include "ui/dialogs/model_chooser.h"
#include "ui/document/sample.h"
#include "ui/theme/icons.h"
#include "ui/theme/prompts.h"
#include "ui/theme/text.h"

namespace litelens::ui {

Commands::Commands(Workspace& workspace, QWidget* window)
    : workspace_(workspace), window_(window) {}

void Commands::choose_files() {
  const QList<ModelAddress> recent = recent_models();
  QFileDialog dialog(
      window_, tr("Open Model"),
      recent.isEmpty() ? QString() : from_path(recent[0].path.parent_path()),
      tr("Models and analyses (*.litelens *.tflite *.lite *.tfl *.pb *.pbmm *.task *.litertlm "
         "*.apk *.aab *.aar *.zip "
         "*.gz *.tgz *.bin *.h *.c *.cc *.cpp);;All files (*)"));
  dialog.setFileMode(QFileDialog::ExistingFiles);
  dialog.setOption(QFileDialog::HideNameFilterDetails);
  dialog.resize(820, 520);
  if (dialog.exec() != QDialog::Accepted) return;
  for (const QString& file : dialog.selectedFiles()) workspace_.open({to_path(file)});
}

void Commands::open_sample(bool and_profile) {
  workspace_.open({sample_model()}, [and_profile](ModelTab& tab) {
    if (and_profile) tab.profiler().run_on_sample_data();
  });
}

void Commands::choose_entries(const std::filesystem::path& container, const SeveralModels& models) {
  auto* chooser = new ModelChooser(container, models.entries(), window_);
  chooser->setAttribute(Qt::WA_DeleteOnClose);
  connect(chooser, &QDialog::accepted, this, [this, chooser, container] {
    for (const std::string& entry : chooser->chosen()) workspace_.open({container, entry});
  });
  chooser->open();
}

void Commands::open_dropped(const std::filesystem::path& path) {
  ModelTab* tab = workspace_.current();
  const bool is_profile = ascii_lower(path.extension().string()) == ".csv";
  if (tab == nullptr || !(is_profile || looks_like_samples(path))) {
    workspace_.open({path});
  } else if (const Model& model = tab->document().model(); !can(model, Capability::Run)) {
    show_error(window_, tr("Cannot Run the Model"),
               qlines(why_unavailable(model, Capability::Run).text()));
  } else if (is_profile) {
    import_profile(*tab, path);
  } else {
    make_run_dialog(*tab, true)->try_samples(path);
  }
}

bool Commands::may_discard_profile(ModelTab& tab, const QString& verb,
                                   std::function<void()> retry) {
  if (!tab.profiler().unexported()) return true;
  workspace_.set_current(&tab);
  QMessageBox box(window_);
  box.setWindowTitle(tr("Profile Not Exported"));
  box.setIcon(QMessageBox::Warning);
  box.setTextFormat(Qt::PlainText);
  box.setText(tr("The profile of %1 has not been saved or exported, and will be lost.")
                  .arg(tab.document().name()));
  QPushButton* save = box.addButton(tr("&Export…"), QMessageBox::AcceptRole);
  const QPushButton* keep = box.addButton(tr("&Save Analysis…"), QMessageBox::AcceptRole);
  QPushButton* discard =
      box.addButton(tr("&Discard and %1").arg(verb), QMessageBox::DestructiveRole);
  discard->setObjectName("discard");
  box.setEscapeButton(box.addButton(tr("Cancel"), QMessageBox::RejectRole));
  box.setDefaultButton(save);
  set_role(save, "primary");
  box.exec();
  // A run under way hides the finished profile; stopping it brings that back.
  if (box.clickedButton() == save) {
    tab.profiler().cancel();
    export_profile(tab, std::move(retry));
  } else if (box.clickedButton() == keep) {
    tab.profiler().cancel();
    save_analysis(tab, std::move(retry));
  }
  return box.clickedButton() == discard;
}

void Commands::reload(ModelTab& tab) {
  if (may_discard_profile(tab, tr("Reload"), [&tab] { tab.reload(); })) tab.reload();
}

void Commands::close(ModelTab& tab) {
  if (may_discard_profile(tab, tr("Close"), [this, &tab] { close(tab); })) workspace_.close(tab);
}

bool Commands::may_quit() {
  for (int index = 0; index < workspace_.count(); ++index) {
    if (!may_discard_profile(workspace_.tab(index), tr("Quit"), [this] { window_->close(); })) {
      return false;
    }
  }
  return true;
}

ProfileDialog* Commands::make_run_dialog(ModelTab& tab, bool predict_only) {
  auto* dialog = new ProfileDialog(tab.document(), window_, predict_only);
  connect(&tab, &QObject::destroyed, dialog, &QObject::deleteLater);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &QDialog::accepted, &tab, [dialog, &tab] { tab.profiler().run(dialog->plan()); });
  connect(dialog, &ProfileDialog::raw_files_requested, &tab,
          [dialog, &tab](const DatasetPtr& dataset) {
            export_raw_samples(tab.document(), dialog, dataset);
          });
  return dialog;
}

void Commands::import_profile(ModelTab& tab, std::optional<std::filesystem::path> path) {
  if (!may_discard_profile(tab, tr("Import"), [this, &tab, path] { import_profile(tab, path); })) {
    return;
  }
  if (!path) {
    path = ask_open_path(window_, tr("Import Profile"), tab.address().path.parent_path(),
                         tr("CSV (*.csv);;All files (*)"));
  }
  if (path) tab.profiler().import_csv(*path);
}

void Commands::export_profile(ModelTab& tab, std::function<void()> then) {
  export_profile_csv(
      tab.document(), window_,
      [this, &tab, profile = tab.document().profiling().profile, then = std::move(then)] {
        tab.profiler().mark_exported(profile);
        continue_later(tab, then);
      });
}

void Commands::continue_later(ModelTab& tab, std::function<void()> then) {
  if (!then) return;
  QTimer::singleShot(0, this, [alive = QPointer(&tab), then = std::move(then)] {
    if (alive) then();
  });
}

void Commands::accept_notice(ModelTab& tab) {
  switch (tab.notice().offer) {
    case Notice::Offer::Reload:
      reload(tab);
      break;
    case Notice::Offer::ProfileSample:
      tab.profiler().run_on_sample_data();
      break;
    case Notice::Offer::Details:
      show_error(window_, tab.document().name(), tab.notice().details);
      break;
    case Notice::Offer::Report:
      show_report(window_, tab.document().name(), tab.notice().details);
      break;
    case Notice::Offer::FindModel:
      find_model(tab.analysis_address(), &AnalysisAddress::model);
      break;
    case Notice::Offer::FindOther:
      find_model(tab.analysis_address(), &AnalysisAddress::other);
      break;
    case Notice::Offer::NextSteps:
    case Notice::Offer::Nothing:
      break;
  }
}

void Commands::show_about() {
  auto* box = new QMessageBox(window_);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setWindowTitle(tr("About LiteLens"));
  box->setIconPixmap(application_icon().pixmap(QSize(64, 64), window_->devicePixelRatioF()));
  box->setText(tr("<h3>LiteLens %1</h3>"
                  "<p>Inspects and profiles TensorFlow Lite and LiteRT models.</p>"
                  "<p>Free software under the GNU General Public License, version 3 or later, "
                  "with no warranty. It uses Qt %2, QCustomPlot and Highway.</p>")
                   .arg(LITELENS_VERSION, qVersion()));
  box->open();
}

}  // namespace litelens::ui
