#include "ui/window/rewrite_commands.h"

#include "ui/compare/dock_room.h"
#include "ui/document/compare_runner.h"
#include "ui/rewrite/edit_dialog.h"
#include "ui/rewrite/quantize_dialog.h"
#include "ui/window/workbench.h"

namespace litelens::ui {
namespace {

void open_for_tab(QDialog* dialog, ModelTab& tab, std::function<void()> accepted) {
  QObject::connect(&tab, &QObject::destroyed, dialog, &QObject::deleteLater);
  QObject::connect(dialog, &QDialog::accepted, &tab, std::move(accepted));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->open();
}

}  // namespace

RewriteCommands::RewriteCommands(Workspace& workspace, Workbench& workbench, QWidget* window)
    : workspace_(workspace), workbench_(workbench), window_(window) {}

void RewriteCommands::adopt(ModelTab& tab) {
  connect(&tab.rewriter(), &RewriteRunner::written, this, &RewriteCommands::show_written);
  connect(&tab.document(), &Document::edit_requested, this,
          [this, &tab](const ModelPtr& model, const EditRequest& request) {
            in_tab_of(model, tab, [this, request](ModelTab& own) { ask_and_edit(own, request); });
          });
  connect(&tab.document(), &Document::quantize_requested, this,
          [this, &tab](const ModelPtr& model, const std::vector<int>& keep_float) {
            in_tab_of(model, tab,
                      [this, keep_float](ModelTab& own) { ask_and_quantize(own, keep_float); });
          });
}

void RewriteCommands::in_tab_of(const ModelPtr& model, ModelTab& asking,
                                std::function<void(ModelTab&)> act) {
  if (model == asking.document().model_ptr()) return act(asking);
  workspace_.open({model->source.path, model->source.entry}, std::move(act));
}

void RewriteCommands::ask_and_quantize(ModelTab& tab, const std::vector<int>& keep_float) {
  auto* dialog =
      new QuantizeDialog(tab.document(), tab.rewriter().last_plan(), keep_float, window_);
  open_for_tab(dialog, tab, [dialog, &tab] { tab.rewriter().quantize(dialog->plan()); });
}

void RewriteCommands::ask_and_edit(ModelTab& tab, const EditRequest& start) {
  // The request may come from a model that has since been reloaded.
  if (start.subgraph >= std::ssize(tab.document().model().subgraphs)) return;
  auto* dialog = new EditDialog(tab.document(), start, window_);
  open_for_tab(dialog, tab,
               [dialog, &tab] { tab.rewriter().edit(dialog->request(), dialog->output()); });
}

void RewriteCommands::show_written(const WrittenModel& written) {
  workspace_.open_anew({written.path}, [this, written](ModelTab& tab) {
    tab.set_notice({written.headline, Notice::Offer::Report, written.report.join('\n')});
    if (!written.reference) return;
    tab.document().comparer().start_against(written.reference, written.samples);
    QWidget* panel = workbench_.show_panel(PanelId::Compare);
    if (written.samples.dataset) make_room_for_charts(panel);
  });
}

}  // namespace litelens::ui
