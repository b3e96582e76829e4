#include <QClipboard>
#include <QDropEvent>
#include <QPushButton>

#include "core/analysis/inspect/tensor_table.h"
#include "core/compare/comparison.h"
#include "tests/support/graph_def_builder.h"
#include "tests/support/patterns.h"
#include "tests/ui/window/window_driver.h"
#include "ui/graph/annotator.h"
#include "ui/graph/descriptions.h"
#include "ui/graph/graph_panel.h"
#include "ui/graph/navigator.h"
#include "ui/graph/node_text.h"
#include "ui/tables/operator_table_model.h"
#include "ui/tables/tensor_table_model.h"
#include "ui/theme/empty_state.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

class FrozenGraph : public WindowTest {
 protected:
  void open_dense() { open(folder.write("dense.pb", test::pb::dense_graph())); }
  void open_loop() { open(folder.write("loop.pb", test::pb::loop_graph())); }
  GraphPanel& graph() const { return *tab().built<GraphPanel>(PanelId::Graph); }
  int tensor(std::string_view name) const { return find_tensor(document().graph(), name); }
};

TEST_F(FrozenGraph, ActionsThatDoNotApplyAreDisabledWithTheCallAndComeBackForAModel) {
  const QList<QStringList> items{{"Profile", "Run"},
                                 {"Profile", "Predict"},
                                 {"Model", "Compare"},
                                 {"Model", "Quantize"},
                                 {"Model", "Edit"},
                                 {"Model", "Analyzer Report"},
                                 {"Model", "Target", "Next Target"},
                                 {"File", "Import Profile"},
                                 {"View", "Show Problem Badges"},
                                 {"View", "Colour By", "Target placement"}};
  open_dense();
  for (const QStringList& item : items) {
    EXPECT_FALSE(menu_item(item)->isEnabled()) << item.last().toStdString();
    EXPECT_THAT(menu_item(item)->toolTip().toStdString(), HasSubstr("from_frozen_graph"));
  }
  EXPECT_FALSE(visible<QPushButton>("profile_button")->isEnabled());
  EXPECT_TRUE(menu_item({"View", "Colour By", "Weight bytes"})->isEnabled());

  open(folder.write("relu.tflite", relu_chain({"a"})));
  for (const QStringList& item : items) {
    EXPECT_TRUE(menu_item(item)->isEnabled()) << item.last().toStdString();
    EXPECT_THAT(menu_item(item)->toolTip().toStdString(), Not(HasSubstr("from_frozen_graph")));
  }
  EXPECT_TRUE(visible<QPushButton>("profile_button")->isEnabled());
}

TEST_F(FrozenGraph, PanelsThatDoNotApplySayWhyAndCopyTheCall) {
  open_dense();
  for (const char* title : {"Ranges", "Samples", "Problems", "Arena", "Compare", "Report"}) {
    choose({"Panels", title});
    const auto* panel = visible<EmptyState>("unavailable");
    ASSERT_NE(panel, nullptr) << title;
    EXPECT_THAT(panel->accessibleDescription().toStdString(), HasSubstr("frozen TensorFlow graph"));
    QGuiApplication::clipboard()->clear();
    panel->findChild<QPushButton*>()->click();
    EXPECT_THAT(QGuiApplication::clipboard()->text().toStdString(),
                testing::StartsWith("tf.compat.v1.lite.TFLiteConverter"));
  }
  EXPECT_TRUE(document().checks_done());
  EXPECT_TRUE(document().findings()->empty());
  EXPECT_EQ(document().verdict(), nullptr);
}

TEST_F(FrozenGraph, ItCanBeDroppedButTakesNoProfile) {
  drop(folder.write("dense.pb", test::pb::dense_graph()));
  ASSERT_TRUE(eventually([this] { return workspace->count() == 1; }));
  settle();
  drop(folder.write("profile.csv", "a,b\n"));
  EXPECT_THAT(take_message(), HasSubstr("from_frozen_graph"));
  drop(folder.write("loop.pbmm", test::pb::package({{".", test::pb::loop_graph()}})));
  EXPECT_TRUE(eventually([this] { return workspace->count() == 2; }));
}

TEST_F(FrozenGraph, AModelCannotBeComparedWithIt) {
  open_dense();
  const ModelPtr frozen = document().model_ptr();
  open(folder.write("relu.tflite", relu_chain({"a"})));
  EXPECT_THAT(test::error_of([&] { compare_any_models(document().model_ptr(), frozen); }),
              AllOf(HasSubstr("dense.pb"), HasSubstr("Comparing needs")));
}

TEST_F(FrozenGraph, PropertiesShowControlEdgesAndInventNoShapeOrVersion) {
  open_loop();
  EXPECT_THAT(properties_text(), HasSubstr("from_frozen_graph"));
  document().select_operator(document().graph().tensors[tensor("y")].producer);
  EXPECT_THAT(properties_text(), AllOf(HasSubstr("Runs after"), HasSubstr("NoOp"),
                                       Not(HasSubstr("scalar")), Not(HasSubstr("Cannot run"))));
  document().select_tensor(tensor("y"));
  EXPECT_THAT(properties_text(), Not(HasSubstr("byte")));
  document().select_tensor(tensor("loop/body/two"));
  EXPECT_THAT(properties_text(), AllOf(HasSubstr("LoopCond"), Not(HasSubstr("Buffer"))));

  OperatorTableModel table;
  table.set_graph(document().model(), 0);
  EXPECT_FALSE(table.has_column(OperatorTableModel::kMacs));
  EXPECT_FALSE(table.has_column(OperatorTableModel::kVersion));
}

TEST_F(FrozenGraph, ControlAndBackEdgesAreDashedAndExplainedInAnSvg) {
  open_loop();
  graph().export_picture(folder / "loop.svg");
  const std::string svg = test::read_file(folder / "loop.svg");
  EXPECT_THAT(svg, AllOf(HasSubstr("Control edge"), HasSubstr("Back edge of a loop")));
  for (const char* dashes : {"stroke-dasharray=\"2,3\"", "stroke-dasharray=\"8,3\""}) {
    EXPECT_NE(svg.find(dashes), svg.rfind(dashes)) << "in the legend and the graph: " << dashes;
  }
  open_dense();
  EXPECT_TRUE(graph().view().legend().empty());
}

TEST_F(FrozenGraph, AControlEdgeCanCrossAFrameUnderATraceAndThePointer) {
  open_loop();
  graph().navigator().set_grouped(true);
  graph().navigator().set_all_scopes_open(true);
  const auto crossing = [this] {
    const Scene& scene = *graph().view().scene();
    for (int node = 0; node < scene.node_count(); ++node) {
      if (scene.node(node).index == kNone) return node;
    }
    return kNone;
  };
  ASSERT_TRUE(eventually([&] { return crossing() != kNone; }));
  document().select_tensor(tensor("y"));
  graph().annotator().trace(TraceDirection::Ancestors);
  EXPECT_TRUE(graph().view().marks().is_faded(crossing()));
  EXPECT_THAT(node_description(*graph().view().scene(), crossing()), HasSubstr("control edge"));
}

TEST_F(FrozenGraph, ABackEdgeLeavesItsFrameWithTheFlow) {
  using namespace test::pb;
  open(folder.write("loop.pb", placeholder("x", {2}) + node("head/enter", "Enter", {"x"}) +
                                   node("head/merge", "Merge", {"head/enter", "tail/next"}) +
                                   node("tail/neg", "Neg", {"head/merge"}) +
                                   node("tail/next", "NextIteration", {"tail/neg"})));
  graph().navigator().set_grouped(true);
  graph().navigator().set_all_scopes_open(true);
  const int next = document().graph().tensors[tensor("tail/next")].producer;
  ASSERT_TRUE(eventually([&] {
    const Scene& now = *graph().view().scene();
    return now.node(now.visible.node_of_operator[next]).parent != kNone;
  }));
  const Scene& scene = *graph().view().scene();
  const int source = scene.visible.node_of_operator[next];
  const auto link = std::ranges::find(scene.visible.links, source, &VisibleGraph::Link::source);
  ASSERT_NE(link, scene.visible.links.end());
  EXPECT_GT(scene.layout.boxes[link->targets[0]].y, scene.layout.boxes[source].y);
}

TEST_F(FrozenGraph, AnUnlistedZeroAndAFractionalZeroPointAreShownAsTheyAre) {
  using namespace test::pb;
  open(folder.write("weights.pb", constant("w", kQUInt8, {2}, bytes(4, "ab")) + scalar("min", -1) +
                                      scalar("max", 1) + constant("zero", kFloat, {}, "") +
                                      node("real", "Dequantize", {"w", "min", "max"}) +
                                      node("y", "Add", {"real", "zero"})));
  const Scene& scene = *graph().view().scene();
  EXPECT_EQ(node_text(scene, scene.visible.node_of_operator[1]).rows.back().value, "= 0");
  EXPECT_THAT(tensor_description(scene, tensor("w"), nullptr),
              test::HasPartLike("zero point 127\\.[45]"));
  TensorTableModel table;
  table.set_graph(document().graph());
  EXPECT_EQ(table.index(tensor("w"), TensorTableModel::kZeroPoint).data().toString(), "127.5");
  EXPECT_EQ(table.index(tensor("y"), TensorTableModel::kShape).data().toString(), "unknown");
}

}  // namespace
}  // namespace litelens::ui
