#include <QMainWindow>
#include <QMenu>

#include "ui/dialogs/exports.h"
#include "ui/document/compare_runner.h"
#include "ui/document/sample.h"
#include "ui/graph/graph_actions.h"
#include "ui/panels/report_panel.h"
#include "ui/theme/text.h"
#include "ui/window/commands.h"
#include "ui/window/menus.h"
#include "ui/window/workbench.h"

namespace litelens::ui {

void Menus::make_file_menu(QMenu* menu) {
  open_ =
      menu->addAction(tr("&Open…"), QKeySequence("Ctrl+O"), &commands_, &Commands::choose_files);
  QMenu* recent = menu->addMenu(tr("Open &Recent"));
  connect(recent, &QMenu::aboutToShow, this, [this, recent] { fill_recent_menu(recent); });
  menu->addAction(tr("Open &Sample"), this, [this] { commands_.open_sample(false); });
  menu->addAction(tr("Open Quanti&zed Sample"), this,
                  [this] { workspace_.open({sample_quantized_model()}); });
  add(menu, tr("Re&load"), QKeySequence("F5"), [this](ModelTab& tab) { commands_.reload(tab); });
  menu->addSeparator();
  add(
      menu, tr("Save &Analysis…"), QKeySequence("Ctrl+S"),
      [this](ModelTab& tab) { commands_.save_analysis(tab); },
      [](ModelTab& tab) {
        return !tab.profiler().is_running() && !tab.document().comparer().is_running() &&
               !tab.analysis().empty();
      });
  last_needs(menu, Capability::Run);
  add(menu, tr("&Import Profile…"), {}, [this](ModelTab& tab) { commands_.import_profile(tab); });
  last_needs(menu, Capability::Run);
  export_profile_ = add(
      menu, tr("Export &Profile CSV…"), QKeySequence("Ctrl+E"),
      [this](ModelTab& tab) { commands_.export_profile(tab); },
      [](ModelTab& tab) {
        const ProfileState state = tab.document().profiling().state;
        return state == ProfileState::Finished || state == ProfileState::Imported;
      });
  last_needs(menu, Capability::Run);
  menu->addAction(graph_.export_action());
  make_export_menu(menu->addMenu(tr("E&xport")));
  menu->addSeparator();
  add(menu, tr("&Close Tab"), QKeySequence("Ctrl+W"),
      [this](ModelTab& tab) { commands_.close(tab); });
  menu->addAction(tr("&Quit"), QKeySequence("Ctrl+Q"), &window_, &QWidget::close);
}

void Menus::make_export_menu(QMenu* menu) {
  for (const Reading reading : {Reading::Real, Reading::Stored}) {
    const bool real = reading == Reading::Real;
    add(
        menu, real ? tr("&Selected Tensor (.npy, .csv)…") : tr("Selected Tensor as Stored…"), {},
        [this, reading](ModelTab& tab) {
          export_selected_tensor(tab.document(), &window_, reading);
        },
        [](ModelTab& tab) { return exportable_tensor(tab.document()) != kNone; });
    add(menu, real ? tr("&All Tensors (.npz, .h5)…") : tr("All Tensors as Stored…"), {},
        [this, reading](ModelTab& tab) { export_all_tensors(tab.document(), &window_, reading); });
    menu->addSeparator();
  }
  add(menu, tr("Tensor &Table (.csv)…"), {},
      [this](ModelTab& tab) { export_tensor_table(tab.document(), &window_); });
  add(menu, tr("Analyzer &Report (.txt)…"), {}, [this](ModelTab&) {
    static_cast<ReportPanel*>(workbench_.show_panel(PanelId::Report))->save();
  });
  last_needs(menu, Capability::Report);
  menu->addSeparator();
  add(
      menu, tr("&Profile Statistics (.csv)…"), {},
      [this](ModelTab& tab) { export_profile_statistics(tab.document(), &window_); },
      [](ModelTab& tab) { return tab.document().profiling().state == ProfileState::Finished; });
  last_needs(menu, Capability::Run);
  add(
      menu, tr("Pre&dictions (.csv)…"), {},
      [this](ModelTab& tab) { export_predictions(tab.document(), &window_); },
      [](ModelTab& tab) {
        return tab.document().predicting().predictions && !tab.document().predicting().running;
      });
  last_needs(menu, Capability::Run);
  add(menu, tr("&Instrumented Model (.tflite)…"), {},
      [this](ModelTab& tab) { export_instrumented_model(tab.document(), &window_); });
  last_needs(menu, Capability::Rewrite);
  menu->addSeparator();
  for (const CodeTarget& target : code_targets()) {
    add(menu, tr("Code for %1 (%2)…").arg(qtext(target.name), qtext(target.extension)), {},
        [this, &target](ModelTab& tab) { export_code(tab.document(), &window_, target); });
    last_needs(menu, Capability::Code);
  }
}

void Menus::fill_recent_menu(QMenu* menu) {
  menu->clear();
  const QList<ModelAddress> recent = recent_models();
  for (const ModelAddress& model : recent) {
    const QString label = qtext(Source{model.path, model.entry}.label());
    menu->addAction(without_mnemonics(menu->fontMetrics().elidedText(label, Qt::ElideLeft, 520)),
                    this, [this, model] { workspace_.open(model); });
  }
  menu->addSeparator();
  QAction* clear = menu->addAction(tr("&Clear the List"), this, [this] {
    clear_recent_models();
    emit recent_cleared();
  });
  clear->setEnabled(!recent.isEmpty());
}

}  // namespace litelens::ui
