#include <QLabel>

#include "tests/ui/window/window_driver.h"
#include "ui/document/sample.h"
#include "ui/graph/graph_view.h"
#include "ui/theme/elided_label.h"
#include "ui/window/panel_dock.h"

namespace litelens::ui {
namespace {

class WindowLayout : public WindowTest {
 protected:
  PanelDock& dock(PanelPlace place) const { return window->workbench().dock(place); }
  bool shows(PanelPlace place) const { return dock(place).isVisible(); }
};

TEST_F(WindowLayout, OnALaptopTheGraphHasTheHeightUntilATableIsAskedFor) {
  window->resize(1366, 768);
  // Not the sample, which opens under a notice.
  open(folder.write("chain.tflite", relu_chain({"first", "second"})));
  EXPECT_GE(visible<GraphView>()->height(), 590);
  EXPECT_FALSE(shows(PanelPlace::Tables) || shows(PanelPlace::Plots));
  click("show_operators");
  EXPECT_EQ(dock(PanelPlace::Tables).current_panel(), PanelId::Operators);
  EXPECT_TRUE(eventually([&] { return dock(PanelPlace::Tables).height() > 250; }));
  EXPECT_EQ(visible<QAbstractButton>("show_operators"), nullptr);
  press("Ctrl+J");
  EXPECT_NE(visible<QAbstractButton>("show_operators"), nullptr);
}

TEST_F(WindowLayout, ATallWindowStartsWithTheTables) {
  window->resize(1920, 1080);
  open(sample_model());
  EXPECT_TRUE(shows(PanelPlace::Tables));
  EXPECT_FALSE(shows(PanelPlace::Plots));
}

TEST_F(WindowLayout, ThePlotsComeWithSomethingToShowUnlessTheyWereClosed) {
  open(sample_model());
  const QSize graph = visible<GraphView>()->size();
  document().select_tensor(document().graph().inputs[0]);
  EXPECT_FALSE(shows(PanelPlace::Plots));
  document().select_operator(0);
  QCoreApplication::processEvents();
  EXPECT_TRUE(shows(PanelPlace::Plots));
  EXPECT_EQ(visible<GraphView>()->size(), graph);
  document().clear_selection();
  EXPECT_FALSE(shows(PanelPlace::Plots));

  restart();
  open(sample_model());
  document().select_operator(1);
  EXPECT_TRUE(eventually(
      [&] { return shows(PanelPlace::Plots) && dock(PanelPlace::Plots).height() > 250; }));
  dock(PanelPlace::Plots).close();
  restart();
  open(sample_model());
  document().select_operator(2);
  EXPECT_FALSE(shows(PanelPlace::Plots));
  press("Alt+7");
  EXPECT_TRUE(shows(PanelPlace::Plots));
}

TEST_F(WindowLayout, EmptyPlotsLeaveAndComeBackAsHighAsTheyWere) {
  open(sample_model());
  document().select_operator(0);
  PanelDock& plots = dock(PanelPlace::Plots);
  window->workbench().resizeDocks({&dock(PanelPlace::Inspector), &plots},
                                  {window->workbench().height() - 200, 200}, Qt::Vertical);
  ASSERT_TRUE(eventually([&] { return plots.height() < 220; }));
  const int height = plots.height();
  const int activation = document().graph().inputs[0];
  document().select_tensor(activation);
  EXPECT_FALSE(shows(PanelPlace::Plots));
  document().select_operator(0);
  QCoreApplication::processEvents();
  EXPECT_EQ(plots.height(), height);
  press("Alt+8");
  press("Alt+1");
  document().select_tensor(activation);
  EXPECT_TRUE(shows(PanelPlace::Plots)) << "They were asked for.";
}

TEST_F(WindowLayout, ALayoutWithThePlotsAtTheBottomKeepsThemThere) {
  open(sample_model());
  Workbench& workbench = window->workbench();
  workbench.addDockWidget(Qt::BottomDockWidgetArea, &dock(PanelPlace::Plots));
  press("Alt+3");
  press("Alt+7");
  restart();
  open(sample_model());
  document().select_operator(1);
  EXPECT_TRUE(shows(PanelPlace::Tables) && shows(PanelPlace::Plots));
  EXPECT_EQ(window->workbench().dockWidgetArea(&dock(PanelPlace::Plots)), Qt::BottomDockWidgetArea);
  press("Ctrl+J");
  EXPECT_FALSE(shows(PanelPlace::Tables) || shows(PanelPlace::Plots));
}

TEST_F(WindowLayout, EveryPanelFitsASmallScreenAndCutsOffNoLabel) {
  open(sample_quantized_model());
  document().select_operator(1);
  ASSERT_TRUE(eventually([&] { return document().checks_done(); }));
  for (const PanelKind& kind : panel_kinds()) {
    SCOPED_TRACE(kind.title);
    choose({"Panels", kind.title});
    QTest::qWait(20);
    EXPECT_EQ(window->size(), QSize(1280, 720));
    const auto* panel = tab().built<QWidget>(kind.id);
    ASSERT_TRUE(panel->isVisible());
    EXPECT_LE(panel->minimumSizeHint().width(), panel->width());
    for (const QLabel* label : panel->findChildren<QLabel*>()) {
      if (!label->isVisible() || dynamic_cast<const ElidedLabel*>(label) != nullptr) continue;
      // A new text reaches the outer layouts one event at a time.
      const auto fits = [label] {
        return label->wordWrap() ? label->heightForWidth(label->width()) <= label->height()
                                 : label->sizeHint().width() <= label->width();
      };
      EXPECT_TRUE(eventually(fits)) << label->text().toStdString();
    }
  }
}

}  // namespace
}  // namespace litelens::ui
