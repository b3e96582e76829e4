#pragma once

#include <gmock/gmock.h>

#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QSettings>
#include <QTest>
#include <QWheelEvent>
#include <numeric>

#include "core/profile/profile.h"
#include "tests/support/model_builder.h"
#include "ui/document/document.h"
#include "ui/theme/empty_state.h"
#include "ui/theme/theme.h"

namespace litelens::test {

// The tensors of layer_model(), in index order.
enum LayerTensor { kImage, kFilter, kBias, kFeatures, kScores, kTable, kWords, kScalar };

// A convolution whose int8 filter holds -12, -11... with a scale for each of its two channels, a
// ReLU, and some loose constants.
inline ModelPtr layer_model() {
  std::vector<std::int8_t> filter(24);
  std::iota(filter.begin(), filter.end(), -12);
  std::vector<float> table(std::size_t{300} * 40);
  std::iota(table.begin(), table.end(), 0.0F);
  const std::string words("\2\0\0\0\20\0\0\0\24\0\0\0\34\0\0\0=1+1<b>x</b>", 28);
  ModelBuilder builder;
  builder.input("image", Type::Float32, {1, 4, 4, 3});
  builder.constant("conv10/filter", Type::Int8, {2, 2, 2, 3}, filter,
                   "quantization: {scale: [0.5, 0.25], zero_point: [0, 0]}");
  builder.constant("conv2/bias", Type::Float32, {2}, std::vector{NAN, 1.5F});
  builder.tensor("=1+1", Type::Int8, {1, 4, 4, 2},
                 "quantization: {scale: [0.1], zero_point: [-128]}");
  builder.tensor("<b>scores</b>", Type::Float32, {1, 4, 4, 2});
  builder.constant("table", Type::Float32, {300, 40}, table);
  builder.constant_bytes("words", Type::String, {2}, bytes_of(words));
  builder.constant("scalar", Type::Int64, {}, std::vector<std::int64_t>{9'007'199'254'740'993});
  builder.op(Op::CONV_2D, {kImage, kFilter, kBias}, {kFeatures},
             "Conv2DOptions {stride_w: 1, stride_h: 1}");
  builder.op(Op::RELU, {kFeatures}, {kScores});
  builder.output(kScores);
  builder.begin_subgraph("other");
  builder.output(builder.input("lone", Type::Float32, {1}));
  return builder.build();
}

// A profile of layer_model() whose scores reach `highest`.
inline void publish_profile(ui::Document& document, ui::ProfileState state, double highest) {
  auto profile = std::make_shared<Profile>();
  const TensorStatistics stepped{.steps = StepUse{25, 5, 3, 256}};
  const auto counts = [](const std::vector<std::uint64_t>& bins) { return Counts(bins); };
  profile->tensors = {{kImage, -1, 1, 100, counts({25, 25, 25, 25})},
                      {kFeatures, 0, 0.2, 100, counts({25, 0, 0, 0, 70, 0, 0, 5}), stepped},
                      {kScores, 0, highest, 100, counts({70, 20, 9, 1})}};
  profile->operator_seconds = {0.003, 0.001};
  document.set_profiling({.state = state, .profile = profile});
}

template <typename Widget = QWidget>
Widget& child_named(const QWidget& parent, const QString& name) {
  for (Widget* child : parent.findChildren<Widget*>()) {
    if (child->accessibleName() == name) return *child;
  }
  throw std::runtime_error("no widget is named " + name.toStdString());
}

inline void click_button(const QWidget& parent, const QString& name) {
  auto& button = child_named<QAbstractButton>(parent, name);
  ASSERT_TRUE(button.isVisible()) << name.toStdString();
  QTest::mouseClick(&button, Qt::LeftButton);
}

inline void show_widget(QWidget& widget, QSize size = {900, 360}) {
  ui::Theme::instance().apply(ui::ThemeMode::Light);
  widget.resize(size);
  widget.show();
  widget.activateWindow();
  ASSERT_TRUE(QTest::qWaitForWindowActive(&widget));
}

inline void turn_wheel(QWidget& widget, QPoint at, int notches) {
  QWheelEvent event(at, widget.mapToGlobal(at), {}, {0, 120 * notches}, Qt::NoButton, {},
                    Qt::NoScrollPhase, false);
  QApplication::sendEvent(&widget, &event);
}

inline void move_pointer(QWidget& widget, QPoint to, Qt::MouseButtons buttons = {}) {
  QMouseEvent event(QEvent::MouseMove, to, widget.mapToGlobal(to), Qt::NoButton, buttons, {});
  QApplication::sendEvent(&widget, &event);
  widget.repaint();
}

inline std::string clipboard_text() { return QApplication::clipboard()->text().toStdString(); }

// One panel on layer_model(), whose item models are checked throughout.
template <typename Panel>
class PanelTest : public testing::Test {
 protected:
  void SetUp() override {
    for (auto* model : panel.template findChildren<QAbstractTableModel*>()) {
      new QAbstractItemModelTester(model, QAbstractItemModelTester::FailureReportingMode::Fatal,
                                   model);
    }
    show_widget(panel);
  }

  void TearDown() override { QSettings().clear(); }

  // The title of the message that is shown in place of content, if any.
  std::string message() const {
    const auto* state = panel.template findChild<ui::EmptyState*>();
    return state->isVisible() ? state->accessibleName().toStdString() : "";
  }

  void wait_until_idle() {
    ASSERT_TRUE(QTest::qWaitFor([this] { return !panel.is_busy(); }, 60'000));
  }

  void select_tensor(int tensor) {
    document.select_tensor(tensor);
    wait_until_idle();
  }

  ui::Document document{layer_model()};
  Panel panel{document};
};

}  // namespace litelens::test
