#include <QMessageBox>
#include <QPushButton>

#include "ui/dialogs/exports.h"
#include "ui/theme/prompts.h"
#include "ui/theme/text.h"
#include "ui/window/commands.h"

namespace litelens::ui {

void Commands::save_analysis(ModelTab& tab, std::function<void()> then) {
  const Analysis analysis = tab.analysis();
  export_analysis(
      tab.document(), window_, analysis, tab.analysis_address().path,
      [this, &tab, analysis, then = std::move(then)](const std::filesystem::path& path) {
        tab.mark_saved(analysis, path);
        add_recent_model({path});
        emit workspace_.changed();
        continue_later(tab, then);
      });
}

void Commands::offer_to_find_model(const AnalysisAddress& analysis, const QString& why) {
  auto* box = new QMessageBox(window_);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setIcon(QMessageBox::Warning);
  box->setWindowTitle(tr("The Analysis Needs Its Model"));
  box->setTextFormat(Qt::PlainText);
  box->setText(tr("%1 needs the model that it was made for.\n\n%2")
                   .arg(qtext(analysis.path.filename().string()), why));
  QPushButton* find = box->addButton(tr("&Find the Model…"), QMessageBox::AcceptRole);
  box->setEscapeButton(box->addButton(tr("Cancel"), QMessageBox::RejectRole));
  box->setDefaultButton(find);
  set_role(find, "primary");
  connect(
      find, &QPushButton::clicked, this,
      [this, analysis] { find_model(analysis, &AnalysisAddress::model); }, Qt::QueuedConnection);
  box->open();
}

void Commands::find_model(AnalysisAddress analysis,
                          std::filesystem::path AnalysisAddress::* which) {
  const auto path = ask_open_path(
      window_, which == &AnalysisAddress::model ? tr("Find the Model") : tr("Find the Other Model"),
      analysis.path.parent_path(), tr("All files (*)"));
  if (!path) return;
  analysis.*which = *path;
  workspace_.open_analysis(analysis);
}

}  // namespace litelens::ui
