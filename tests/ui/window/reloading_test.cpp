#include <fstream>

#include "core/base/atomic_file.h"
#include "tests/ui/window/window_driver.h"
#include "ui/document/sample.h"
#include "ui/graph/graph_panel.h"

namespace litelens::ui {
namespace {

class Reloading : public WindowTest {
 protected:
  bool comes_to_have(std::size_t operators) {
    return eventually([&] { return document().graph().operators.size() == operators; });
  }
  bool notices(const char* words) {
    return eventually([&] { return notice_text().find(words) != std::string::npos; });
  }
  static void rewrite_in_place(const Path& path, const std::string& bytes) {
    std::ofstream(path, std::ios::binary) << bytes;
  }
};

TEST_F(Reloading, AReplacedModelKeepsItsSelectionByNameAndItsZoom) {
  const Path model = folder.write("m.tflite", relu_chain({"a", "b"}));
  open(model);
  press("Shift+Up");
  const QVariant zoom = visible<GraphPanel>()->save_view().value("zoom");
  ASSERT_GT(zoom.toDouble(), 1);
  document().select_operator(1);
  write_file(model, relu_chain({"new", "a", "b"}));
  ASSERT_TRUE(comes_to_have(3));
  settle();
  EXPECT_EQ(document().selection().op, 2);
  EXPECT_EQ(visible<GraphPanel>()->save_view().value("zoom"), zoom);

  document().select_tensor(2);
  rewrite_in_place(model, relu_chain({"a"}));
  ASSERT_TRUE(comes_to_have(1));
  EXPECT_EQ(document().selection().tensor, 1);
}

TEST_F(Reloading, AModelCutShortStaysUsableUntilItIsWholeAgain) {
  const Path model = folder.write("m.tflite", test::read_file(sample_quantized_model()));
  open(model);
  resize_file(model, 0);
  for (const PanelKind& kind : panel_kinds()) {
    window->workbench().show_panel(kind.id);
    for (int op = 0; op < 3; ++op) {
      document().select_operator(op);
      QTest::qWait(5);
    }
  }
  EXPECT_TRUE(notices(test::kOnWindows ? "This is the earlier model" : "do not trust its values"));
  rewrite_in_place(model, relu_chain({"a"}));
  EXPECT_TRUE(comes_to_have(1));
  EXPECT_EQ(notice_text(), "");
}

TEST_F(Reloading, AModelComesBackAfterItsFolderWasRemoved) {
  open(folder.write("out/m.tflite", relu_chain({"a"})));
  remove_all(folder / "out");
  EXPECT_TRUE(notices("removed"));
  folder.write("out/m.tflite", relu_chain({"a", "b"}));
  EXPECT_TRUE(comes_to_have(2));
}

TEST_F(Reloading, AProfileThatWasNotExportedHoldsTheReloadBack) {
  const Path model = folder.write("m.tflite", test::read_file(sample_model()));
  open(model);
  tab().profiler().run_on_sample_data();
  ASSERT_TRUE(eventually([&] { return tab().profiler().unexported() != nullptr; }));
  write_file(model, relu_chain({"a"}));
  ASSERT_TRUE(notices("Reloading will discard"));
  EXPECT_NE(document().profile(), nullptr);
  answer_question("Discard");
  click("notice_offer");
  EXPECT_TRUE(comes_to_have(1));
}

}  // namespace
}  // namespace litelens::ui
