#pragma once

#include <gmock/gmock.h>

#include <QAction>
#include <QSettings>
#include <QTest>
#include <QVBoxLayout>

#include "tests/support/model_builder.h"
#include "ui/graph/annotator.h"
#include "ui/graph/graph_actions.h"
#include "ui/graph/graph_panel.h"
#include "ui/graph/navigator.h"
#include "ui/theme/theme.h"

namespace litelens::ui {

// Blocks of three operators: 3n is a FullyConnected and 3n + 1 a Tanh of the same input, which
// 3n + 2 adds. `stem` puts that many other operators before them.
inline ModelPtr blocks_model(int blocks, int stem = 0) {
  test::ModelBuilder builder;
  int x = builder.input("input", Type::Float32, {1, 4});
  const auto add = [&](Op code, const std::string& name, const std::vector<int>& inputs,
                       const std::string& options = "") {
    const int y = builder.tensor(name, Type::Float32, {1, 4});
    builder.op(code, inputs, {y}, options);
    return y;
  };
  for (int i = 0; i < stem; ++i) x = add(Op::RELU, fmt::format("stem{}", i), {x});
  for (int block = 0; block < blocks; ++block) {
    const std::string scope = fmt::format("net/block_{}/", block);
    const int weights =
        builder.constant(scope + "kernel", Type::Float32, {4, 4}, std::vector<float>(16, 1));
    const int dense = add(Op::FULLY_CONNECTED, scope + "dense", {x, weights},
                          "FullyConnectedOptions {fused_activation_function: RELU6}");
    const int gate = add(Op::TANH, scope + "gate", {x});
    x = add(Op::ADD, scope + "sum", {dense, gate});
  }
  builder.output(x);
  return builder.build();
}

// A panel in a window with the graph's shortcuts, driven by input events.
class GraphFixture : public testing::Test {
 protected:
  void SetUp() override {
    QSettings().clear();
    Theme::instance().apply(ThemeMode::Light);
    window = std::make_unique<QWidget>();
    (new QVBoxLayout(window.get()))->setContentsMargins({});
    actions = new GraphActions(window.get());
    window->resize(900, 600);
  }

  void open(ModelPtr model) {
    panel.reset();
    document = std::make_unique<Document>(std::move(model));
    panel = std::make_unique<GraphPanel>(*document, window.get());
    window->layout()->addWidget(panel.get());
    actions->set_panel(panel.get());
    window->show();
    window->activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
    ASSERT_TRUE(QTest::qWaitFor([&] { return panel->is_drawn(); }));
    panel->setFocus();
  }

  GraphView& view() const { return panel->view(); }
  const Scene& scene() const { return *view().scene(); }
  int node_of(int op) const { return scene().visible.node_of_operator[op]; }
  QRectF rect_of(int op) const { return view().node_rect(node_of(op)); }
  QPoint header_of(int node) const {
    const QRectF box = view().node_rect(node);
    return QPointF(box.center().x(), box.top() + 10).toPoint();
  }
  bool in_sight(int op) const { return QRectF(view().rect()).contains(rect_of(op)); }

  void click(QPoint at) const { QTest::mouseClick(&view(), Qt::LeftButton, {}, at); }
  void double_click(QPoint at) const {
    click(at);
    QTest::mouseDClick(&view(), Qt::LeftButton, {}, at);
  }
  static void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
    QTest::keyClick(QApplication::focusWidget(), key, modifiers);
  }

  template <typename Act>
  void relayout_by(const Act& act) {
    const ScenePtr before = view().scene();
    act();
    ASSERT_TRUE(QTest::qWaitFor([&] { return view().scene() != before; }));
  }

  template <typename Widget>
  Widget& child(const char* name) const {
    auto* found = window->findChild<Widget*>(name);
    require(found != nullptr, "no widget is named {}", name);
    return *found;
  }

  std::unique_ptr<QWidget> window;
  GraphActions* actions = nullptr;
  std::unique_ptr<Document> document;
  std::unique_ptr<GraphPanel> panel;
};

}  // namespace litelens::ui
