#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QLineEdit>
#include <QTableView>
#include <QToolButton>

#include "tests/ui/graph/graph_fixture.h"

namespace litelens::ui {
namespace {

class GraphInput : public GraphFixture {
 protected:
  void turn_wheel(QPointF at, int steps, Qt::KeyboardModifiers modifiers = {}) {
    QWheelEvent event(at, view().mapToGlobal(at), {}, {0, 120 * steps}, {}, modifiers,
                      Qt::NoScrollPhase, false);
    QApplication::sendEvent(&view(), &event);
  }

  void find(const char* text) {
    press(Qt::Key_F, Qt::ControlModifier);
    QTest::keyClicks(QApplication::focusWidget(), text);
    press(Qt::Key_Return);
    ASSERT_TRUE(QTest::qWaitFor([&] { return view().hasFocus(); }));
  }
};

double apart(QPointF a, QPointF b) { return (a - b).manhattanLength(); }

ModelPtr looping_model() {
  test::ModelBuilder builder;
  const int x = builder.input("x", Type::Float32, {1});
  const int y = builder.tensor("y", Type::Float32, {1});
  builder.op(Op::WHILE, {x}, {y}, "WhileOptions {cond_subgraph_index: 1, body_subgraph_index: 2}");
  builder.output(y);
  for (const char* name : {"cond", "body"}) {
    builder.begin_subgraph(name);
    const int in = builder.input("in", Type::Float32, {1});
    const int out = builder.tensor(std::string(name) + "_result", Type::Float32, {1});
    builder.op(Op::ABS, {in}, {out});
    builder.output(out);
  }
  builder.begin_subgraph("empty");
  builder.model_fields(R"(signature_defs: [{signature_key: "count", subgraph_index: 0}])");
  return builder.build();
}

TEST_F(GraphInput, OpensAtFullSizeOnTheInput) {
  open(blocks_model(30));
  EXPECT_EQ(view().camera().zoom(), 1);
  EXPECT_TRUE(QRectF(view().rect()).contains(view().node_rect(scene().node_of_tensor(0))));
  EXPECT_FALSE(in_sight(89));
}

TEST_F(GraphInput, ALowWindowStillOpensOnSixOperators) {
  open(blocks_model(30));
  const int needed = static_cast<int>(rect_of(5).bottom());
  window->resize(900, window->height() - view().height() + needed * 85 / 100);
  ASSERT_TRUE(QTest::qWaitFor([&] { return view().camera().zoom() < 1; }));
  EXPECT_LE(rect_of(5).bottom(), view().height());
}

TEST_F(GraphInput, AClickSelectsAnOperatorAWeightAWireOrNothing) {
  open(blocks_model(3));
  click(header_of(node_of(0)));
  EXPECT_EQ(document->selection(), Selection{.op = 0});
  click(header_of(node_of(0)) + QPoint(0, 22));
  EXPECT_EQ(document->selection(), Selection{.tensor = 1});
  click(QPointF(rect_of(1).center().x() + 2, rect_of(1).bottom() + 6).toPoint());
  EXPECT_EQ(document->selection(), Selection{.tensor = 3});
  click({5, 5});
  EXPECT_TRUE(document->selection().empty());
}

TEST_F(GraphInput, DraggingPansAndSelectsNothing) {
  open(blocks_model(30));
  const QPoint start = header_of(node_of(3));
  QTest::mousePress(&view(), Qt::LeftButton, {}, start);
  QTest::mouseMove(&view(), start + QPoint(40, -100));
  QTest::mouseRelease(&view(), Qt::LeftButton, {}, start + QPoint(40, -100));
  EXPECT_EQ(header_of(node_of(3)), start + QPoint(40, -100));
  EXPECT_TRUE(document->selection().empty());
}

TEST_F(GraphInput, TheWheelScrollsAndWithControlZoomsAtThePointer) {
  open(blocks_model(30));
  const double top = rect_of(3).top();
  turn_wheel({10, 10}, -1);
  EXPECT_LT(rect_of(3).top(), top - 50);
  const QPointF pointer = rect_of(3).center();
  turn_wheel(pointer, 2, Qt::ControlModifier);
  EXPECT_GT(view().camera().zoom(), 1.4);
  EXPECT_LT(apart(rect_of(3).center(), pointer), 0.5);
  turn_wheel(pointer, -1000);
  EXPECT_TRUE(in_sight(89)) << "scrolling stops at the end";
}

TEST_F(GraphInput, NetronsZoomKeysWork) {
  open(blocks_model(30));
  press(Qt::Key_Up, Qt::ShiftModifier);
  EXPECT_GT(view().camera().zoom(), 1);
  press(Qt::Key_Backspace, Qt::ShiftModifier);
  EXPECT_EQ(view().camera().zoom(), 1);
  press(Qt::Key_Down, Qt::ShiftModifier);
  EXPECT_LT(view().camera().zoom(), 1);
  press(Qt::Key_9, Qt::ControlModifier);
  EXPECT_TRUE(in_sight(0) && in_sight(89));
}

TEST_F(GraphInput, TogglesChangeTheBoxesKeepTheSelectionInPlaceAndAreRemembered) {
  open(blocks_model(30));
  document->select_operator(45);
  ASSERT_TRUE(in_sight(45));
  const QPoint place = header_of(node_of(45));
  double height = rect_of(45).height();
  for (const Qt::Key key : {Qt::Key_D, Qt::Key_U, Qt::Key_I}) {
    relayout_by([&] { press(key, Qt::ControlModifier); });
    EXPECT_EQ(rect_of(45).height() > height, key != Qt::Key_I);
    EXPECT_EQ(header_of(node_of(45)), place);
    height = rect_of(45).height();
  }
  relayout_by([&] { press(Qt::Key_K, Qt::ControlModifier); });
  EXPECT_GT(rect_of(47).left(), rect_of(45).right());
  EXPECT_EQ(GraphOptions::load().drawing, (DrawingOptions{true, false, true, true}));
}

TEST_F(GraphInput, ArrowKeysWalkAlongWires) {
  open(blocks_model(30));
  click(header_of(node_of(2)));
  press(Qt::Key_Down);
  const int branch = document->selection().op;
  ASSERT_THAT(branch, testing::AnyOf(3, 4));
  const int other = 7 - branch;
  press(rect_of(other).left() > rect_of(branch).left() ? Qt::Key_Right : Qt::Key_Left);
  EXPECT_EQ(document->selection().op, other);
  press(Qt::Key_Up);
  EXPECT_EQ(document->selection().op, 2);
  for (int step = 0; step < 20; ++step) press(Qt::Key_Down);
  EXPECT_EQ(document->selection().op, 32);
  EXPECT_TRUE(in_sight(32));
  press(Qt::Key_End);
  EXPECT_EQ(document->selection().tensor, document->graph().outputs[0]);
}

TEST_F(GraphInput, FindJumpsAndBackReturns) {
  open(blocks_model(30));
  click(header_of(node_of(1)));
  const QRectF before = rect_of(1);
  find("tanh block_2");
  const QAbstractItemModelTester tester(child<QTableView>("graph_matches").model(),
                                        QAbstractItemModelTester::FailureReportingMode::Fatal);
  EXPECT_EQ(document->selection().op, 7);
  press(Qt::Key_F3);
  EXPECT_EQ(document->selection().op, 61);
  EXPECT_TRUE(in_sight(61));
  press(Qt::Key_Backspace);
  press(Qt::Key_Backspace);
  EXPECT_EQ(document->selection().op, 1);
  EXPECT_EQ(rect_of(1), before);
  press(Qt::Key_Right, Qt::AltModifier);
  EXPECT_EQ(document->selection().op, 7);
  find("#50");
  EXPECT_EQ(document->selection().op, 50);
}

TEST_F(GraphInput, MatchesAreListedWhileTypingAndPreviewedClearOfTheList) {
  open(blocks_model(30));
  window->resize(700, 600);
  press(Qt::Key_F, Qt::ControlModifier);
  QTest::keyClicks(QApplication::focusWidget(), "tanh");
  auto& list = child<QTableView>("graph_matches");
  ASSERT_TRUE(QTest::qWaitFor([&] { return list.model()->rowCount() == 30; }));
  press(Qt::Key_Up);
  EXPECT_EQ(document->selection().op, 88);
  EXPECT_TRUE(in_sight(88));
  EXPECT_GT(rect_of(88).left(), list.mapTo(panel.get(), list.rect().topRight()).x());
  QTest::mouseClick(list.viewport(), Qt::LeftButton, {},
                    list.visualRect(list.model()->index(28, 0)).center());
  EXPECT_EQ(document->selection().op, 85);
  press(Qt::Key_Escape);
  EXPECT_FALSE(list.isVisible());
  press(Qt::Key_Backspace);
  EXPECT_TRUE(in_sight(0)) << "previews are one step of the history";
}

TEST_F(GraphInput, TheOverviewScrollsTheView) {
  open(blocks_model(100));
  auto& strip = child<QWidget>("graph_overview");
  QTest::mouseClick(&strip, Qt::LeftButton, {}, strip.rect().center());
  EXPECT_TRUE(in_sight(150));
}

TEST_F(GraphInput, AClickOnAStubGoesToItsOtherEnd) {
  // Each of the second 400 operators also reads the one 400 before it.
  test::ModelBuilder builder;
  builder.input("input", Type::Float32, {1});
  for (int op = 0; op < 800; ++op) {
    const int y = builder.tensor(fmt::format("t{}", op), Type::Float32, {1});
    builder.op(Op::ADD, {op, op < 400 ? op : op - 399}, {y});
  }
  open(builder.build());
  const auto stub = std::ranges::find_if(scene().layout.wires,
                                         [](const layout::Wire& wire) { return wire.loose_from; });
  ASSERT_NE(stub, scene().layout.wires.end());
  const int source = scene().node(scene().visible.links[stub->net].source).index;
  document->select_operator(source + 400);
  ASSERT_FALSE(in_sight(source));
  click(view().camera().to_screen(stub->from).toPoint());
  EXPECT_TRUE(in_sight(source));
}

TEST_F(GraphInput, ALoopOpensItsSubgraphs) {
  open(looping_model());
  auto& selector = child<QComboBox>("graph_subgraph");
  EXPECT_THAT(selector.currentText().toStdString(), testing::HasSubstr("count (signature"));
  relayout_by([&] { double_click(header_of(node_of(0))); });
  EXPECT_EQ(document->subgraph(), 2);
  EXPECT_EQ(selector.currentIndex(), 2);
  relayout_by([&] { press(Qt::Key_Backspace); });
  EXPECT_EQ(document->selection().op, 0);
  relayout_by([&] { click(header_of(node_of(0)) + QPoint(0, 22)); });
  EXPECT_EQ(document->subgraph(), 1);
  relayout_by([&] { find("body_result"); });
  EXPECT_EQ(document->subgraph(), 2);
  relayout_by([&] { QTest::keyClick(&selector, Qt::Key_Down); });
  EXPECT_TRUE(child<QWidget>("graph_message").isVisible());
}

TEST_F(GraphInput, AScopeExpandsAndCollapsesInPlace) {
  open(blocks_model(5));
  relayout_by([&] { QTest::mouseClick(&child<QToolButton>("graph_scopes"), Qt::LeftButton); });
  EXPECT_EQ(scene().node_count(), 7);
  const QPoint title = header_of(node_of(6));
  relayout_by([&] { double_click(title); });
  EXPECT_EQ(scene().node(node_of(6)).kind, NodeKind::Operator);
  EXPECT_LE(apart(header_of(scene().node(node_of(6)).parent), title), 1);
  relayout_by([&] { press(Qt::Key_Return); });
  EXPECT_EQ(scene().node(node_of(6)).kind, NodeKind::ClosedScope);
  EXPECT_LE(apart(header_of(node_of(6)), title), 1);
}

TEST_F(GraphInput, ASelectionFromElsewhereOpensItsScope) {
  open(blocks_model(30));
  relayout_by([&] { press(Qt::Key_L, Qt::ControlModifier); });
  relayout_by([&] { document->select_operator(80); });
  EXPECT_EQ(scene().node(node_of(80)).kind, NodeKind::Operator);
  EXPECT_EQ(view().selected().node, node_of(80));
  EXPECT_TRUE(in_sight(80));
}

TEST_F(GraphInput, AReloadedModelShowsTheSameLayerAtTheSamePlace) {
  open(blocks_model(30));
  document->select_operator(45);
  press(Qt::Key_Up, Qt::ShiftModifier);
  const QRectF before = rect_of(45);
  const QVariantMap saved = panel->save_view();
  open(blocks_model(30, 7));
  relayout_by([&] { panel->restore_view(saved); });
  EXPECT_LT(apart(rect_of(52).topLeft(), before.topLeft()), 1);
  EXPECT_NEAR(rect_of(52).width(), before.width(), 0.01);
}

TEST_F(GraphInput, ClosingDuringALayoutIsSafe) {
  open(blocks_model(300));
  press(Qt::Key_K, Qt::ControlModifier);
  panel.reset();
  document.reset();
  actions->set_panel(nullptr);
  EXPECT_TRUE(Job::wait_for_all(std::chrono::seconds(30)));
  QApplication::processEvents();
  EXPECT_FALSE(actions->export_action()->isEnabled());
}

}  // namespace
}  // namespace litelens::ui
