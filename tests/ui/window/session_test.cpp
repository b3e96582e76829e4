#include "ui/window/session.h"

#include <QDir>
#include <QLineEdit>
#include <QMessageBox>
#include <QSettings>

#include "core/analysis/targets/target.h"
#include "tests/ui/window/window_driver.h"
#include "ui/compare/compare_panel.h"
#include "ui/graph/graph_panel.h"
#include "ui/graph/graph_view.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

using testing::ElementsAre;

class Sessions : public WindowTest {
 protected:
  void SetUp() override {
    WindowTest::SetUp();
    QDir(SessionStore::folder()).removeRecursively();
    start();
  }

  void TearDown() override {
    session.reset();
    WindowTest::TearDown();
  }

  void begin_start(const std::vector<Path>& arguments = {}) {
    session.reset();
    restart();
    for (const Path& path : arguments) workspace->open({path});
    session = std::make_unique<Session>(*workspace, *window);
  }

  void start(const std::vector<Path>& arguments = {}) {
    begin_start(arguments);
    finish_restoring();
  }

  void finish_restoring() {
    ASSERT_TRUE(eventually([&] { return !session->is_restoring() && window->is_settled(); }));
  }

  static QFileInfoList stored_files() {
    return QDir(SessionStore::folder()).entryInfoList({"*.ini"}, QDir::Files);
  }

  static std::string stored_text() {
    const QFileInfoList files = stored_files();
    return files.isEmpty() ? "" : test::read_file(to_path(files[0].filePath()));
  }

  static void leave_behind(const std::string& text) {
    write_file(to_path(SessionStore::folder() + "/left.ini"), text);
  }

  // Only what is on the disk at this moment is left.
  void crash() {
    const std::string left = stored_text();
    session.reset();
    for (const QFileInfo& file : stored_files()) QFile::remove(file.filePath());
    leave_behind(left);
  }

  std::vector<std::string> tab_names() const {
    std::vector<std::string> names;
    names.reserve(workspace->count());
    for (int index = 0; index < workspace->count(); ++index) {
      names.push_back(workspace->tab(index).origin().path.stem().string());
    }
    return names;
  }

  std::string selected_name() const {
    const int tensor = document().selection().tensor;
    return tensor == kNone ? "" : std::string(document().graph().tensors[tensor].name);
  }

  GraphView& graph_view() const { return tab().built<GraphPanel>(PanelId::Graph)->view(); }

  Path a = folder.write("a.tflite", relu_chain({"a1", "a2", "a3"}));
  Path b = folder.write("b.tflite", relu_chain({"b1", "b2", "b3"}));
  Path c = folder.write("c.tflite", relu_chain({"c1"}));
  std::unique_ptr<Session> session;
};

TEST_F(Sessions, TabsViewsAndSelectionsComeBack) {
  for (const Path& path : {a, b, c}) open(path);
  workspace->tab(0).document().select_operator(2);
  workspace->set_current(&workspace->tab(1));
  document().select_tensor(2);
  document().set_target(*all_targets().back());
  Camera camera = graph_view().camera();
  camera.place({0, 0}, {300, 100}, 1.75);
  graph_view().set_camera(camera);
  window->workbench().show_panel(PanelId::Operators)->findChild<QLineEdit*>()->setText("relu");
  folder.write("b.tflite.new", relu_chain({"new", "b1", "b2", "b3"}));

  begin_start();
  session.reset();  // A start that is cut short loses nothing.
  rename(folder / "b.tflite.new", b);
  start();
  EXPECT_THAT(tab_names(), ElementsAre("a", "b", "c"));
  EXPECT_EQ(selected_name(), "b2");
  EXPECT_EQ(graph_view().camera().zoom(), 1.75);
  EXPECT_EQ(&document().target(), all_targets().back());
  EXPECT_EQ(&workspace->tab(0).document().target(), all_targets().front());
  EXPECT_EQ(workspace->tab(0).document().selection().op, 2);
  EXPECT_EQ(tab().built<QWidget>(PanelId::Operators)->findChild<QLineEdit*>()->text(), "relu");
}

TEST_F(Sessions, TheyAreOnTheDiskBeforeAnyCrash) {
  open(a);
  document().select_tensor(3);
  press("Alt+4");
  ASSERT_TRUE(eventually([] {
    return QSettings().value("window/panel_in_tables") == "operators" && !stored_text().empty();
  }));
  crash();
  start();
  EXPECT_EQ(selected_name(), "a3");
}

TEST_F(Sessions, AModelThatWasBeingReopenedInACrashIsOnlyOffered) {
  open(a);
  open(b);
  begin_start();
  crash();
  start();
  EXPECT_THAT(tab_names(), ElementsAre("a"));
  EXPECT_THAT(visible<QMessageBox>()->text().toStdString(), HasSubstr("opening b.tflite"));

  start();  // The question was not answered.
  answer_question("Open Again");
  ASSERT_TRUE(eventually([&] { return workspace->count() == 2; }));

  begin_start();
  crash();
  start();
  EXPECT_THAT(take_message(), HasSubstr("opening a.tflite"));
  start();
  EXPECT_THAT(tab_names(), ElementsAre("b"));
  EXPECT_EQ(visible<QMessageBox>(), nullptr);
}

TEST_F(Sessions, AFileThatIsGoneIsToldOnce) {
  open(a);
  open(b);
  session.reset();
  quit_at_once();
  remove(b);
  start();
  EXPECT_THAT(tab_names(), ElementsAre("a"));
  EXPECT_THAT(notice_text(), HasSubstr("gone or unreadable: b.tflite"));
  start();
  EXPECT_EQ(notice_text(), "");
}

TEST_F(Sessions, ModelsFromTheCommandLineAreInFrontAndKeepTheirViews) {
  open(a);
  document().select_tensor(1);
  open(b);
  start({c});
  EXPECT_THAT(tab_names(), ElementsAre("a", "b", "c"));
  EXPECT_EQ(tab().address().path, c);
  start({a});
  EXPECT_THAT(tab_names(), ElementsAre("a", "b", "c"));
  EXPECT_EQ(selected_name(), "a1");
}

TEST_F(Sessions, ALivingWindowKeepsItsTabsAndBothComeBackAfterwards) {
  std::optional<SessionStore> other_window(std::in_place);
  other_window->write({{{b}}});
  open(a);
  start();
  EXPECT_THAT(tab_names(), ElementsAre("a"));
  other_window.reset();
  start();
  EXPECT_THAT(tab_names(), testing::UnorderedElementsAre("a", "b"));
  EXPECT_EQ(stored_files().size(), 1);
}

TEST_F(Sessions, ClosedTabsStayClosedAndStrangeFilesDoNoHarm) {
  open(a);
  press("Ctrl+W");
  leave_behind("\xff\xfe[tabs\nsize=99999999\n1\\view=@Variant(\\0");
  start();
  EXPECT_EQ(workspace->count(), 0);
  const std::string later =
      fmt::format("[General]\nformat=2\n[tabs]\n1\\path={}\nsize=1\n", a.generic_string());
  leave_behind(later);
  start();
  EXPECT_EQ(workspace->count(), 0);
  EXPECT_EQ(stored_text(), later);
  leave_behind(std::string(later).replace(later.find('2'), 1, "1"));
  start();
  EXPECT_THAT(tab_names(), ElementsAre("a"));
}

TEST_F(Sessions, ASavedAnalysisComesBackWithItsResults) {
  click("try_sample");
  ASSERT_TRUE(eventually([&] { return workspace->count() > 0 && tab().profiler().unexported(); }));
  answer_file_dialog(folder / "kept.litelens");
  press("Ctrl+S");
  ASSERT_TRUE(eventually([&] { return !tab().profiler().unexported(); }));
  start();
  EXPECT_THAT(tab_names(), ElementsAre("kept"));
  ASSERT_NE(document().profile(), nullptr);
  EXPECT_EQ(document().profile()->samples, 96U);
}

TEST_F(Sessions, TheComparePanelComesBackOnlyWithAComparison) {
  const Path saved = folder / "both.litelens";
  const auto cli = test::run_program(
      "litelens-cli", {"save-analysis", a.string(), "--compare", b.string(), "--use-random-data",
                       "--random-data-samples", "2", "-o", saved.string()});
  ASSERT_EQ(cli.exit_code, 0) << cli.err;
  open(saved);
  ASSERT_TRUE(eventually([&] { return visible<ComparePanel>() != nullptr; }));
  start();
  EXPECT_NE(visible<ComparePanel>(), nullptr);
  open(c);
  start();
  EXPECT_EQ(visible<ComparePanel>(), nullptr);
}

}  // namespace
}  // namespace litelens::ui
