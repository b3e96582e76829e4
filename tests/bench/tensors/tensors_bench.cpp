// Times the value grid, the tables and the background jobs on one model, through input events and
// on the raster engine. It needs no display.

#include <fmt/format.h>

#include <QApplication>
#include <QElapsedTimer>
#include <QKeyEvent>
#include <QLineEdit>
#include <QScrollBar>
#include <QThread>
#include <algorithm>
#include <random>

#include "core/base/text.h"
#include "core/formats/open_model.h"
#include "ui/tables/item_table_view.h"
#include "ui/tables/operator_table_panel.h"
#include "ui/tables/tensor_table_panel.h"
#include "ui/theme/theme.h"
#include "ui/values/histogram_panel.h"
#include "ui/values/value_grid.h"
#include "ui/values/values_panel.h"

namespace {

using namespace litelens;
using namespace litelens::ui;

constexpr QSize kPanelSize(1920, 1080);

// Each step with the painting that it causes.
void time_steps(std::string_view name, int count, const std::function<void(int)>& step) {
  std::vector<double> times;
  for (int i = 0; i < count; ++i) {
    QElapsedTimer timer;
    timer.start();
    step(i);
    QApplication::processEvents();
    times.push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6);
  }
  std::ranges::sort(times);
  fmt::print("  {:<26} median {:8.2f} ms   95% {:8.2f} ms   worst {:8.2f} ms\n", name,
             times[times.size() / 2], times[times.size() * 95 / 100], times.back());
}

void time_opening(QWidget& panel) {
  panel.resize(kPanelSize);
  time_steps("first frame", 1, [&](int) { panel.show(); });
}

void time_scrolling(QAbstractScrollArea& area) {
  // Down and up in turns, since a step at the end of a short tensor would paint nothing.
  time_steps("wheel", 300, [&](int i) {
    const QPoint turn(0, i / 30 % 2 == 0 ? -120 : 120);
    QWheelEvent event({50, 50}, {50, 50}, {}, turn, Qt::NoButton, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(area.viewport(), &event);
  });
  std::mt19937 random(1);
  time_steps("jumps of the scroll bars", 300, [&](int) {
    for (QScrollBar* bar : {area.verticalScrollBar(), area.horizontalScrollBar()}) {
      bar->setValue(std::uniform_int_distribution(0, bar->maximum())(random));
    }
  });
}

void time_table(TablePanel& panel) {
  auto& view = *panel.findChild<ItemTableView*>();
  time_opening(panel);
  time_scrolling(view);
  time_steps("sorting by each column", view.model()->columnCount(),
             [&](int column) { view.sortByColumn(column, Qt::DescendingOrder); });
  const QString typed = "1x 12";
  time_steps("filtering, a key", static_cast<int>(typed.size()), [&](int i) {
    QKeyEvent event(QEvent::KeyPress, 0, {}, typed[i]);
    QApplication::sendEvent(panel.findChild<QLineEdit*>(), &event);
  });
  panel.hide();
}

void run(const ModelPtr& model) {
  Document document(model);
  const std::vector<Tensor>& tensors = document.graph().tensors;
  fmt::print("Tensor table, {}\n", counted(tensors.size(), "row"));
  TensorTablePanel tensor_table(document);
  time_table(tensor_table);
  fmt::print("Operator table, {}\n", counted(document.graph().operators.size(), "row"));
  OperatorTablePanel operator_table(document);
  time_table(operator_table);

  const auto largest = std::ranges::max_element(
      tensors, {}, [](const Tensor& tensor) { return tensor.data.size(); });
  if (largest == tensors.end() || !largest->is_constant()) return;
  document.select_tensor(static_cast<int>(largest - tensors.begin()));
  fmt::print("Value grid, {} {}\n", type_name(largest->type), shape_text(largest->shape));
  ValuesPanel values(document);
  time_opening(values);
  time_scrolling(*values.findChild<ValueGrid*>());
  values.hide();

  HistogramPanel histogram(document);
  time_steps("statistics and histogram", 1, [&](int) {
    histogram.show();
    for (; histogram.is_busy(); QThread::msleep(1)) QApplication::processEvents();
  });
}

}  // namespace

int main(int argc, char** argv) try {
  if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(argc, argv);
  require(argc == 2, "usage: bench_tensors MODEL");
  Theme::instance().apply(ThemeMode::Light);
  run(open_model(argv[1]));
  return Job::wait_for_all(std::chrono::seconds(5)) ? 0 : 2;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::fputs("\n", stderr);
  return 2;
}
