#include <QAction>

#include "tests/ui/tensors/panel_fixture.h"
#include "ui/values/arena_panel.h"
#include "ui/values/arena_plot.h"

namespace litelens::test {
namespace {

using RefusedArena = PanelTest<ui::ArenaPanel>;

TEST_F(RefusedArena, SaysThatTheModelDoesNotRun) {
  wait_until_idle();
  EXPECT_EQ(message(), "TFLite Micro cannot run this model");
}

TEST(ArenaPicture, SharesTheSelectionAndNamesThePeak) {
  // The wide tensor lies at offset 0, from node 1 on, and the other two above it or before it.
  ModelBuilder builder;
  const int input = builder.input("x", Type::Float32, {4});
  const int narrow = builder.tensor("narrow", Type::Float32, {4});
  const int wide = builder.tensor("<b>wide</b>", Type::Float32, {40});
  builder.op(Op::ABS, {input}, {narrow});
  builder.op(Op::CONCATENATION, std::vector(10, narrow), {wide}, "ConcatenationOptions {}");
  builder.output(wide);
  ui::Document document(builder.build());
  ui::ArenaPanel panel(document);
  show_widget(panel);
  auto& plot = *panel.findChild<ui::ArenaPlot*>();
  ASSERT_TRUE(QTest::qWaitFor([&] { return plot.isVisible() && !plot.is_empty(); }, 60'000));

  move_pointer(plot, plot.position_of(1));
  EXPECT_EQ(
      plot.read_out().toStdString(),
      "Tensor T2, <b>wide</b>\n160 bytes at offset 0\nAt node 1, CONCATENATION: 176 bytes in use");
  QTest::mouseClick(&plot, Qt::LeftButton, {}, plot.position_of(1));
  EXPECT_EQ(document.selection().tensor, wide);
  QTest::mouseClick(&plot, Qt::LeftButton, {}, plot.position_of(0));
  EXPECT_EQ(document.selection().op, 0);
  QTest::keyClick(&plot, Qt::Key_Right);
  EXPECT_EQ(document.selection().op, 1);
  document.select_tensor(narrow);
  EXPECT_EQ(plot.current().tensor, narrow);
  panel.menu_actions().front()->trigger();
  EXPECT_EQ(document.selection().op, 1);
}

}  // namespace
}  // namespace litelens::test
