#include <QAction>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QScrollBar>
#include <QSpinBox>
#include <random>
#include <set>

#include "core/profile/profiler.h"
#include "tests/support/files.h"
#include "tests/ui/tensors/panel_fixture.h"
#include "ui/values/heat_map.h"
#include "ui/values/histogram_panel.h"
#include "ui/values/value_grid.h"
#include "ui/values/values_panel.h"

namespace litelens::test {
namespace {

using namespace ui;
using testing::HasSubstr;

std::string current_value(const QWidget& panel) {
  return child_named<QLabel>(panel, "Current value").text().toStdString();
}

std::string copy_whole_grid(const QWidget& panel) {
  auto* grid = panel.findChild<ValueGrid*>();
  QTest::keyClick(grid, Qt::Key_A, Qt::ControlModifier);
  QTest::keyClick(grid, Qt::Key_C, Qt::ControlModifier);
  return clipboard_text();
}

void trigger(const ValuesPanel& panel, const QString& text) {
  const QList<QAction*> actions = panel.menu_actions();
  const auto action = std::ranges::find(actions, text, &QAction::iconText);
  ASSERT_NE(action, actions.end());
  (*action)->trigger();
}

bool comes_to_show(const QWidget& panel, const std::string& value) {
  return QTest::qWaitFor([&] { return current_value(panel) == value; }, 60'000);
}

class Values : public PanelTest<ValuesPanel> {
 protected:
  void go_to(const QString& index) {
    QTest::keyClick(&grid, Qt::Key_G, Qt::ControlModifier);
    QTest::keyClicks(QApplication::focusWidget(), index);
    QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
  }

  void click_cell(Cell cell, Qt::KeyboardModifiers modifiers = {}) {
    QTest::mouseClick(grid.viewport(), Qt::LeftButton, modifiers, grid.cell_rect(cell).center());
  }

  void wait_for_picture() {
    ASSERT_TRUE(QTest::qWaitFor([this] { return heat_map.is_complete(); }, 60'000));
  }

  ValueGrid& grid = *panel.findChild<ValueGrid*>();
  HeatMap& heat_map = *panel.findChild<HeatMap*>();
};

TEST_F(Values, AreRealOrStoredEachWithItsOwnScale) {
  select_tensor(kFilter);
  go_to("1, 1, 1, 2");
  EXPECT_EQ(current_value(panel), "2.75  =  0.25 × 11");
  EXPECT_EQ(copy_whole_grid(panel), "1.5\t1.75\t2\n2.25\t2.5\t2.75\n");
  click_button(panel, "Stored Values");
  EXPECT_EQ(copy_whole_grid(panel), "6\t7\t8\n9\t10\t11\n");
}

TEST_F(Values, AxesAreChosenAndTheOthersSteppedThrough) {
  select_tensor(kFilter);
  click_button(panel, "Stored Values");
  QTest::keyClick(&child_named<QComboBox>(panel, "Axis of the rows"), Qt::Key_Home);
  EXPECT_EQ(copy_whole_grid(panel), "-12\t-11\t-10\n0\t1\t2\n");
  QTest::keyClick(&child_named<QSpinBox>(panel, "Position on axis 1"), Qt::Key_Up);
  EXPECT_EQ(copy_whole_grid(panel), "-6\t-5\t-4\n6\t7\t8\n");
  QTest::keyClick(&child_named<QComboBox>(panel, "Axis of the columns"), Qt::Key_Home);
  EXPECT_EQ(copy_whole_grid(panel), "-6\t6\n-5\t7\n-4\t8\n");
}

TEST_F(Values, AreReachedByWheelKeysAndIndex) {
  select_tensor(kTable);
  turn_wheel(*grid.viewport(), {50, 50}, -2);
  EXPECT_GT(grid.first_visible().row, 0);
  QTest::keyClick(&grid, Qt::Key_End, Qt::ControlModifier);
  EXPECT_EQ(current_value(panel), "11999");
  EXPECT_TRUE(grid.viewport()->rect().contains(grid.cell_rect({299, 39})));
  go_to("4321");
  EXPECT_EQ(grid.current(), (Cell{108, 1}));
  go_to("[-1, 0]");
  EXPECT_EQ(current_value(panel), "11960");
  go_to("3, 40");
  EXPECT_EQ(current_value(panel), "Axis 1 goes from 0 to 39.");
}

TEST_F(Values, TheLowestAndHighestAreFoundInAnySlice) {
  select_tensor(kFilter);
  trigger(panel, "Go to the Highest Value");
  EXPECT_TRUE(comes_to_show(panel, "2.75  =  0.25 × 11"));
  click_button(panel, "Stored Values");
  trigger(panel, "Go to the Lowest Value");
  EXPECT_TRUE(QTest::qWaitFor([this] { return current_value(panel).ends_with("× -12"); }, 60'000));
}

TEST_F(Values, ASavedHeatMapSaysWhatItShows) {
  select_tensor(kTable);
  click_button(panel, "Heat Map");
  wait_for_picture();
  const TempDir folder;
  heat_map.save_picture(folder / "map.svg", "<b>x</b>\n" + slice_text(Slice({2, 9, 8}, false)));
  EXPECT_THAT(read_file(folder / "map.svg"),
              testing::AllOf(HasSubstr("&lt;b&gt;x"), HasSubstr("[0, :, :] of 2×9×8")));
}

TEST_F(Values, ABlockIsCopiedForASpreadsheet) {
  select_tensor(kTable);
  click_cell({1, 2});
  click_cell({2, 3}, Qt::ShiftModifier);
  QTest::keyClick(&grid, Qt::Key_Down, Qt::ShiftModifier);
  QTest::keyClick(&grid, Qt::Key_C, Qt::ControlModifier);
  EXPECT_EQ(clipboard_text(), "42\t43\n82\t83\n122\t123\n");
}

TEST_F(Values, StringsAndScalarsKeepEveryCharacter) {
  select_tensor(kWords);
  EXPECT_EQ(copy_whole_grid(panel), "'=1+1\n<b>x</b>\n");
  select_tensor(kScalar);
  EXPECT_EQ(copy_whole_grid(panel), "9007199254740993");
}

TEST_F(Values, CellsAreTintedUntilThatIsSwitchedOff) {
  select_tensor(kTable);
  const auto background = [this] {
    return grid.viewport()->grab().toImage().pixelColor(grid.cell_rect({6, 2}).topLeft());
  };
  EXPECT_NE(background(), colors().surface);
  click_button(panel, "Tint Cells by Value");
  EXPECT_EQ(background(), colors().surface);
}

TEST_F(Values, TheHeatMapZoomsAndLeadsToTheGrid) {
  select_tensor(kTable);
  click_button(panel, "Heat Map");
  wait_for_picture();
  turn_wheel(heat_map, heat_map.cell_rect({150, 20}).center().toPoint(), 9);
  wait_for_picture();
  const QRectF cell = heat_map.cell_rect({150, 20});
  ASSERT_GT(cell.height(), 6);
  ColorScale scale(ColorScale::Use::Map);
  scale.set_range({0, 11'999});
  EXPECT_EQ(heat_map.grab().toImage().pixel(cell.center().toPoint()), scale.color(6020));
  EXPECT_NE(scale.color(6020), scale.color(5000));
  QTest::mouseDClick(&heat_map, Qt::LeftButton, {}, cell.center().toPoint());
  EXPECT_TRUE(grid.isVisible());
  EXPECT_EQ(current_value(panel), "6020");
}

TEST_F(Values, FiltersAreTiles) {
  select_tensor(kFilter);
  click_button(panel, "Tiles");
  wait_for_picture();
  QTest::mouseClick(&heat_map, Qt::LeftButton, {}, heat_map.cell_rect({1, 3}).center().toPoint());
  EXPECT_EQ(child_named<QLineEdit>(panel, "Go to index").text().toStdString(), "1, 1, 0, 0");
}

TEST_F(Values, KeepTheirPlaceOverAReload) {
  select_tensor(kFilter);
  QTest::keyClick(&child_named<QComboBox>(panel, "Axis of the rows"), Qt::Key_Home);
  go_to("1, 0, 1, 2");
  Document reloaded(layer_model());
  ValuesPanel again(reloaded);
  reloaded.select_tensor(kFilter);
  again.restore_view(panel.save_view());
  show_widget(again);
  EXPECT_EQ(again.save_view(), panel.save_view());
  EXPECT_EQ(current_value(again), "1.25  =  0.25 × 5");
}

TEST(SampleValues, AnActivationIsShownForTheChosenSample) {
  ModelBuilder builder;
  const int in = builder.input("in", Type::Float32, {2});
  const int out = builder.tensor("out", Type::Float32, {2});
  builder.op(Op::RELU, {in}, {out});
  builder.output(out);
  const TempDir folder;
  const std::array<float, 4> samples{-1, 2, 3, -4};
  folder.write("a.bin", as_text(std::as_bytes(std::span(samples).first(2))));
  folder.write("b.bin", as_text(std::as_bytes(std::span(samples).last(2))));
  Document document(builder.build());
  const auto dataset = std::make_shared<Dataset>(input_specs(document.model(), 0),
                                                 DatasetRequest{{{folder.path()}}});
  document.set_samples({dataset});
  document.set_profiling(
      {ProfileState::Finished,
       std::make_shared<Profile>(run_profile(document.model_ptr(), *dataset, {})), dataset});
  ValuesPanel panel(document);
  show_widget(panel);
  const auto idle = [&] { return QTest::qWaitFor([&] { return !panel.is_busy(); }, 60'000); };

  document.select_operator(0);
  ASSERT_TRUE(idle());
  EXPECT_EQ(copy_whole_grid(panel), "0\n2\n");
  auto& sample = child_named<QSpinBox>(panel, "Sample");
  QTest::keyClick(&sample, Qt::Key_Up);
  ASSERT_TRUE(idle());
  EXPECT_EQ(copy_whole_grid(panel), "3\n0\n");

  QTest::keyClick(&sample, Qt::Key_Down);
  document.select_tensor(in);
  ASSERT_TRUE(idle());
  trigger(panel, "Go to the Lowest Value");
  EXPECT_TRUE(comes_to_show(panel, "-4"));
  EXPECT_EQ(sample.value(), 2);
  EXPECT_EQ(document.current_sample(), 1);

  std::filesystem::remove(folder / "a.bin");
  QTest::keyClick(&sample, Qt::Key_Down);
  ASSERT_TRUE(idle());
  const auto* message = panel.findChild<EmptyState*>();
  EXPECT_TRUE(message->isVisible());
  EXPECT_THAT(message->accessibleDescription().toStdString(), HasSubstr("a.bin"));
}

TEST(LargeValues, AreReadInAJobThatCanBeCancelledAndTriedAgain) {
  const std::vector<std::int8_t> zeros(std::size_t{3000} * 3000);
  auto model = std::make_shared<Model>();
  model->subgraphs.emplace_back().tensors.push_back(
      {.type = Type::Int8, .shape = {3000, 3000}, .data = std::as_bytes(std::span(zeros))});
  Document document(model);
  HistogramPanel panel(document);
  show_widget(panel);
  document.select_tensor(0);
  ASSERT_EQ(document.jobs().running().size(), 1);
  document.jobs().running().front()->cancel();
  auto* message = panel.findChild<EmptyState*>();
  EXPECT_EQ(message->accessibleName().toStdString(), "Cancelled");
  QTest::mouseClick(message->findChild<QAbstractButton*>(), Qt::LeftButton);
  EXPECT_TRUE(QTest::qWaitFor([&] { return !panel.is_busy(); }, 60'000));
  EXPECT_THAT(child_named(panel, "Statistics").accessibleDescription().toStdString(),
              HasSubstr("Values 9,000,000"));
  EXPECT_TRUE(Job::wait_for_all(std::chrono::seconds(60)));
}

TEST(Pictures, TilesShowEveryValueOnce) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    Shape shape(4);
    for (auto& size : shape) size = 1 + static_cast<std::int64_t>(random() % 5);
    const CellMap map = tile_map(shape, 0.2 + round / 40.0);
    std::vector<int> seen(*element_count(shape));
    for (std::int64_t at = 0; at < map.down.size() * map.across.size(); ++at) {
      const std::int64_t index = map.index_of({at / map.across.size(), at % map.across.size()});
      for (int i = 0; index >= 0 && i < (map.is_color ? 3 : 1); ++i) ++seen.at(index + i);
    }
    ASSERT_THAT(seen, testing::Each(1)) << shape_text(shape);
  }
}

TEST(Pictures, AnOutlierAndANaNSurviveShrinkingAlongAnyAxes) {
  const Shape shape{40, 40, 40};
  std::vector<float> values(std::size_t{40} * 40 * 40, 0.5F);
  values[(17 * 40 + 17) * 40 + 17] = -9;
  const ShownValues shown{{Type::Float32, shape, std::as_bytes(std::span(values))}};
  for (const auto& [rows, columns] : {std::pair{1, 2}, {2, 0}, {0, 1}}) {
    Slice slice(shape, false);
    slice.set_row_axis(rows);
    slice.set_column_axis(columns);
    slice.move_to((17 * 40 + 17) * 40 + 17);
    values[slice.index_of({39, 1})] = NAN;
    ColorScale scale(ColorScale::Use::Map);
    const HeatImage image =
        render_heat_image(shown, slice_map(slice), {{}, {40, 40}, {8, 16}}, scale, {}, {});
    values[slice.index_of({39, 1})] = 0.5F;
    EXPECT_EQ(image.range, (Interval{-9, 0.5}));
    scale.set_range(image.range);
    EXPECT_EQ(image.pixels.pixel(1, 2), scale.color(-9));
    EXPECT_EQ(image.pixels.pixel(0, 4), scale.color(NAN));
    EXPECT_EQ(image.pixels.pixel(2, 0), scale.color(0.5));
    EXPECT_EQ((std::set{scale.color(-9), scale.color(NAN), scale.color(0.5)}.size()), 3);
  }
}

}  // namespace
}  // namespace litelens::test
