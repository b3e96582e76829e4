// What live plots cost: profiles a dataset in the whole window and with tflite-profiler, in turns.
//
//   bench_live_plots MODEL DATASET [ROUNDS]

#include <QApplication>
#include <QElapsedTimer>
#include <QSettings>
#include <algorithm>
#include <ctime>

#include "tests/support/files.h"
#include "tests/support/programs.h"
#include "ui/plots/plot.h"
#include "ui/theme/text.h"
#include "ui/window/main_window.h"

namespace litelens::ui {
namespace {

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

double seconds_of(const std::function<void()>& work) {
  QElapsedTimer clock;
  clock.start();
  work();
  return static_cast<double>(clock.nsecsElapsed()) / 1e9;
}

void run_events_until(const std::function<bool()>& done) {
  while (!done()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void measure(const std::string& model, const std::string& data, int rounds) {
  const test::TempDir scratch;
  QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, from_path(scratch.path()));
  open_settings();
  Theme::instance().apply(ThemeMode::Light);
  Workspace workspace;
  MainWindow window(workspace, Audience::Unattended);
  window.start();
  workspace.open({model});
  run_events_until([&] { return window.is_settled(); });
  require(workspace.count() == 1, "{} cannot be opened", model);
  ModelTab& tab = *workspace.current();
  int frames = 0;
  for (const Plot* plot : window.findChildren<Plot*>()) {
    QObject::connect(plot, &Plot::drawn, plot, [&] { ++frames; });
  }

  std::vector<double> in_window;
  std::vector<double> on_command_line;
  for (int round = 0; round < rounds; ++round) {
    frames = 0;
    const double gui_before = thread_seconds();
    in_window.push_back(seconds_of([&] {
      tab.profiler().run({std::make_shared<const Dataset>(input_specs(tab.document().model(), 0),
                                                          DatasetRequest{{{.path = data}}})});
      run_events_until([&] { return !tab.profiler().is_running(); });
    }));
    require(tab.document().profiling().state == ProfileState::Finished, "the run failed");
    const double gui = thread_seconds() - gui_before;
    on_command_line.push_back(seconds_of([&] {
      const auto result = test::run_program(
          "tflite-profiler", {"--input", model, "--dataset", data, "--output", scratch / "p.csv"});
      require(result.exit_code == 0, "{}", result.err);
    }));
    fmt::print(
        "window {:.2f} s ({} histograms drawn, GUI thread {:.2f} s), command line {:.2f} s\n",
        in_window.back(), frames, gui, on_command_line.back());
  }
  fmt::print("medians: the window takes {:.3f} times as long\n",
             median(in_window) / median(on_command_line));
}

}  // namespace
}  // namespace litelens::ui

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  try {
    litelens::require(argc == 3 || argc == 4, "usage: bench_live_plots MODEL DATASET [ROUNDS]");
    litelens::ui::measure(argv[1], argv[2], argc == 4 ? std::max(1, QString(argv[3]).toInt()) : 5);
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
  }
}
