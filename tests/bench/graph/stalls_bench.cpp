// bench_stalls MODEL: works in the whole window, and gives for each job how long it took and the
// longest time for which the window did not answer.

#include <QApplication>
#include <QElapsedTimer>
#include <QLineEdit>
#include <QSettings>
#include <QTemporaryDir>
#include <QTimer>

#include "ui/graph/graph_panel.h"
#include "ui/graph/graph_view.h"
#include "ui/tables/item_table_model.h"
#include "ui/theme/theme.h"
#include "ui/window/main_window.h"
#include "ui/window/workbench.h"

namespace litelens::ui {
namespace {

// Times `start` and then each turn of the event loop, until no work is left in the background.
void time_job(const std::string& name, const std::function<void()>& start,
              const std::function<bool()>& done = {}) {
  QTimer wake;
  wake.start(1);
  QElapsedTimer whole;
  whole.start();
  start();
  qint64 longest = whole.elapsed();
  for (int idle_turns = 0; idle_turns < 3;) {
    const qint64 before = whole.elapsed();
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    longest = std::max(longest, whole.elapsed() - before);
    idle_turns = Job::wait_for_all({}) && (!done || done()) ? idle_turns + 1 : 0;
  }
  fmt::print("{:<40} {:6} ms, longest wait {:4} ms\n", name, whole.elapsed(), longest);
}

void time_graph(ModelTab& tab) {
  Document& document = tab.document();
  GraphPanel& graph = *tab.built<GraphPanel>(PanelId::Graph);
  const int middle = static_cast<int>(document.graph().operators.size() / 2);
  time_job("Select a node", [&] { document.select_operator(middle); });
  for (const int input : document.graph().inputs) {
    time_job("Select an input", [&] { document.select_tensor(input); });
  }
  time_job("Fit the graph", [&] { graph.view().fit(); });
  graph.find();
  for (const char* query : {"e", "node 1234", ""}) {
    time_job(fmt::format("Find '{}'", query),
             [&] { graph.findChild<QLineEdit*>("graph_find")->setText(query); });
    time_job("Go to the next match", [&] { graph.find_again(1); });
  }
}

void time_table(Workbench& workbench, PanelId id, Document& document) {
  const std::string title = panel_kind(id).key;
  QWidget* panel = nullptr;
  const auto table = [&] { return panel->findChild<ItemTableModel*>(); };
  const auto arranged = [&] { return !table()->is_arranging(); };
  time_job("Show the " + title, [&] { panel = workbench.show_panel(id); }, arranged);
  time_job("Sort the " + title, [&] { table()->sort(1, Qt::DescendingOrder); }, arranged);
  time_job("Select beside the " + title, [&] { document.select_operator(0); });
  for (const char* filter : {"e", "12", ""}) {
    time_job(
        fmt::format("Filter the {} by '{}'", title, filter), [&] { table()->set_filter(filter); },
        arranged);
  }
}

void measure_stalls(const char* model) {
  Workspace workspace;
  MainWindow window(workspace, Audience::Unattended);
  window.start();
  time_job("Open", [&] { workspace.open({model}); }, [&] { return window.is_settled(); });
  require(workspace.count() == 1, "{} cannot be opened", model);
  ModelTab& tab = *workspace.current();
  time_graph(tab);
  time_table(window.workbench(), PanelId::Tensors, tab.document());
  time_table(window.workbench(), PanelId::Operators, tab.document());
  time_job("Show the problems", [&] { window.workbench().show_panel(PanelId::Problems); });
}

}  // namespace
}  // namespace litelens::ui

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  const QTemporaryDir settings;
  QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, settings.path());
  litelens::ui::open_settings();
  litelens::ui::Theme::instance().apply(litelens::ui::ThemeMode::Light);
  try {
    litelens::require(argc == 2, "usage: bench_stalls MODEL");
    litelens::ui::measure_stalls(argv[1]);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
