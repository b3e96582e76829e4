#include <QComboBox>
#include <QDockWidget>
#include <QDropEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QMenuBar>
#include <QMimeData>
#include <QSettings>
#include <QTabBar>

#include "tests/ui/window/window_driver.h"
#include "ui/document/sample.h"
#include "ui/theme/text.h"
#include "ui/window/file_open_events.h"
#include "ui/window/panel_dock.h"
#include "ui/window/welcome_page.h"

namespace litelens::ui {
namespace {

using Desktop = WindowTest;

TEST_F(Desktop, OpensAFileFromTheMenuAndOffersItAtTheNextStart) {
  ASSERT_NE(visible<WelcomePage>(), nullptr);
  const Path model = folder.write("my módel.tflite", relu_chain({"a"}));
  answer_file_dialog(model);
  choose({"File", "Open"});
  settle();
  EXPECT_THAT(window->windowTitle().toStdString(), HasSubstr("my módel.tflite"));

  restart();
  auto* recent = visible<QListWidget>();
  ASSERT_EQ(recent->count(), 1);
  QTest::mouseClick(recent->viewport(), Qt::LeftButton, {}, {40, 10});
  settle();
  ASSERT_EQ(workspace->count(), 1);
  EXPECT_EQ(tab().address().path, model);
}

TEST_F(Desktop, DroppedFilesOpenAsTabsInOrder) {
  QMimeData files;
  files.setUrls({QUrl::fromLocalFile(from_path(folder.write("a/m.tflite", relu_chain({"a"})))),
                 QUrl::fromLocalFile(from_path(folder.write("b/m.tflite", relu_chain({"b"}))))});
  QDragEnterEvent enter({50, 50}, Qt::CopyAction, &files, Qt::LeftButton, {});
  QApplication::sendEvent(window.get(), &enter);
  ASSERT_TRUE(enter.isAccepted());
  QDropEvent drop({50, 50}, Qt::CopyAction, &files, Qt::LeftButton, {});
  QApplication::sendEvent(window.get(), &drop);
  ASSERT_TRUE(eventually([&] { return workspace->count() == 2; }));

  auto* tabs = visible<QTabBar>("model_tabs");
  EXPECT_EQ(tabs->tabText(0).toStdString(), "a/m");
  EXPECT_EQ(tabs->currentIndex(), 1);
  press("Ctrl+Tab");
  EXPECT_EQ(document().graph().tensors[1].name, "a");
  press("Ctrl+W");
  EXPECT_EQ(document().graph().tensors[1].name, "b");
  press("Ctrl+W");
  EXPECT_NE(visible<WelcomePage>(), nullptr);
}

TEST_F(Desktop, AFileOpenEventOpensTheFileOnce) {
  const FileOpenEvents events(*workspace);
  QFileOpenEvent event(from_path(sample_model()));
  QApplication::sendEvent(qApp, &event);
  QApplication::sendEvent(qApp, &event);
  settle();
  EXPECT_EQ(workspace->count(), 1);
}

TEST_F(Desktop, AFileThatIsNoModelIsExplainedAndTheNextStillOpens) {
  workspace->open({folder.write("empty.tflite", "")});
  workspace->open({sample_model()});
  EXPECT_THAT(take_message(), AllOf(HasSubstr("empty.tflite"), HasSubstr("is empty")));
  settle();
  EXPECT_EQ(workspace->count(), 1);
}

TEST_F(Desktop, PanelsAreBuiltWhenFirstShown) {
  open(sample_model());
  EXPECT_EQ(tab().built<QWidget>(PanelId::Report), nullptr);
  press("Alt+0");
  ASSERT_NE(tab().built<QWidget>(PanelId::Report), nullptr);
  EXPECT_TRUE(tab().built<QWidget>(PanelId::Report)->isAncestorOf(QApplication::focusWidget()));
}

TEST_F(Desktop, ThePanelsMenuHasTheActionsOfThoseInViewAndFitsALaptop) {
  open(sample_model());
  QMenu* panels = menu_item({"Panels"})->menu();
  const QAction* in_values = menu_item({"Panels", "In Values"});
  emit panels->aboutToShow();
  EXPECT_FALSE(in_values->isVisible());
  press("Alt+3");
  press("Alt+8");
  emit panels->aboutToShow();
  EXPECT_TRUE(in_values->isVisible());
  EXPECT_LE(panels->sizeHint().height(), 600);
}

TEST_F(Desktop, ThemeAndDocksAreRememberedUntilReset) {
  open(sample_model());
  choose({"View", "Theme", "Dark"});
  press("Alt+4");
  press("Ctrl+B");
  const auto dock = [&](PanelPlace place) { return &window->workbench().dock(place); };
  window->workbench().resizeDocks({dock(PanelPlace::Tables)}, {333}, Qt::Vertical);
  ASSERT_TRUE(eventually([&] { return dock(PanelPlace::Tables)->height() == 333; }));
  const QSize dragged = dock(PanelPlace::Tables)->size();
  restart();
  restart();
  open(sample_model());
  EXPECT_EQ(dock(PanelPlace::Tables)->size(), dragged);
  EXPECT_TRUE(colors().dark);
  EXPECT_FALSE(dock(PanelPlace::Inspector)->isVisible());
  EXPECT_EQ(dock(PanelPlace::Tables)->current_panel(), PanelId::Operators);

  choose({"View", "Reset Layout and Settings"});
  settle();
  EXPECT_FALSE(colors().dark);
  EXPECT_TRUE(dock(PanelPlace::Inspector)->isVisible());
  EXPECT_EQ(dock(PanelPlace::Tables)->current_panel(), PanelId::Tensors);
  EXPECT_EQ(recent_models().size(), 1);
}

TEST_F(Desktop, AMaximizedPanelFillsTheWindowAndGivesItBack) {
  open(sample_model());
  press("Alt+7");
  const QDockWidget& plots = window->workbench().dock(PanelPlace::Plots);
  QCoreApplication::processEvents();
  const QRect usual = plots.geometry();
  click("maximize_plots");
  EXPECT_TRUE(eventually([&] { return plots.size() == window->workbench().size(); }));
  press("Ctrl+Shift+M");
  EXPECT_TRUE(eventually([&] { return plots.geometry() == usual; }));
  click("maximize_plots");
  press("Alt+1");
  EXPECT_TRUE(tab().built<QWidget>(PanelId::Graph)->isVisible());
}

TEST_F(Desktop, AFloatingDockLeavesWithTheLastTabAndComesBack) {
  open(sample_model());
  QDockWidget& plots = window->workbench().dock(PanelPlace::Plots);
  press("Alt+7");
  plots.setFloating(true);
  press("Ctrl+W");
  EXPECT_FALSE(plots.isVisible());
  open(sample_model());
  EXPECT_TRUE(plots.isVisible() && plots.isFloating());
}

TEST_F(Desktop, FollowsTheSystemThemeUnlessOneIsChosen) {
  const auto brightness = [&] { return window->grab().toImage().pixelColor(9, 300).value(); };
  EXPECT_GT(brightness(), 192);
  Theme::instance().set_system_dark(true);
  EXPECT_TRUE(eventually([&] { return brightness() < 64; }));
  choose({"View", "Theme", "Light"});
  EXPECT_TRUE(eventually([&] { return brightness() > 192; }));
}

TEST_F(Desktop, SettingsOfALaterFormatAreLeftAlone) {
  QSettings later;
  later.setValue("format", kSettingsFormat + 1);
  later.setValue("window/theme", "dark");
  restart();
  EXPECT_FALSE(colors().dark);
  reset_settings();
  EXPECT_EQ(later.value("format").toInt(), kSettingsFormat + 1);
  EXPECT_EQ(later.value("window/theme").toString().toStdString(), "dark");
  later.clear();
}

}  // namespace
}  // namespace litelens::ui
