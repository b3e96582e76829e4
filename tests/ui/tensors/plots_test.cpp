#include <QLabel>
#include <QSignalSpy>
#include <cfloat>

#include "tests/support/files.h"
#include "tests/ui/tensors/panel_fixture.h"
#include "ui/plots/series_plot.h"
#include "ui/tables/item_table_view.h"
#include "ui/values/channel_table_model.h"
#include "ui/values/channels_panel.h"
#include "ui/values/figure_frame.h"
#include "ui/values/histogram_panel.h"
#include "ui/values/ranges_panel.h"

namespace litelens::test {
namespace {

using namespace ui;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

double span_of(Interval interval) { return interval.high - interval.low; }

bool shows_bar_at(Plot& plot, double x) {
  return plot.grab().toImage().pixelColor(plot.position_of(x) + QPoint(0, 3)) != colors().surface;
}

TEST(Chart, ReadsOutTheBinUnderThePointer) {
  HistogramPlot plot;
  plot.set_series({{"a", 0, 4, {1000, 3000, 0, 0}}});
  show_widget(plot);
  move_pointer(plot, plot.position_of(1.5));
  EXPECT_EQ(plot.read_out().toStdString(), "1 to 2\n3,000 values (75.0%)");
}

TEST(Chart, ZoomsAtThePointerPansAndResets) {
  HistogramPlot plot;
  plot.set_series({{"a", 0, 100, std::vector<std::uint64_t>(100, 1)}});
  show_widget(plot);
  const Interval whole = plot.visible_x();
  const QPoint pointer = plot.position_of(25);
  turn_wheel(plot, pointer, 4);
  const Interval zoomed = plot.visible_x();
  EXPECT_LT(span_of(zoomed), span_of(whole) / 2);
  EXPECT_NEAR(plot.position_of(25).x(), pointer.x(), 2);

  QTest::mousePress(&plot, Qt::LeftButton, {}, pointer);
  move_pointer(plot, pointer - QPoint(100, 0), Qt::LeftButton);
  QTest::mouseRelease(&plot, Qt::LeftButton, {}, pointer - QPoint(100, 0));
  EXPECT_GT(plot.visible_x().low, zoomed.low);
  QTest::mouseDClick(&plot, Qt::LeftButton);
  EXPECT_EQ(plot.visible_x(), whole);
}

TEST(Chart, LogScaleBringsOutRareValuesEvenAtFloatsLimits) {
  HistogramPlot plot;
  plot.set_series({{"mask", -FLT_MAX, FLT_MAX, {50'000, 0, 0, 100'000'000}}});
  show_widget(plot);
  EXPECT_TRUE(shows_bar_at(plot, FLT_MAX * 0.75));
  EXPECT_FALSE(shows_bar_at(plot, -FLT_MAX * 0.75));
  plot.log_action()->trigger();
  EXPECT_TRUE(shows_bar_at(plot, -FLT_MAX * 0.75));
}

TEST(Chart, ASpikeOrAMaskDoesNotFlattenTheRest) {
  HistogramPlot histogram;
  std::vector<std::uint64_t> counts(20, 10);
  counts[0] = 1'000'000;
  histogram.set_series({{"relu", 0, 20, counts}});
  show_widget(histogram);
  EXPECT_TRUE(shows_bar_at(histogram, 10.5));

  SeriesPlot ranges;
  Series series{.style = Series::Style::Bars, .values = std::vector<double>(20, 2)};
  series.values[3] = FLT_MAX;
  ranges.set_series({series});
  show_widget(ranges);
  EXPECT_TRUE(shows_bar_at(ranges, 10));
}

TEST(Chart, DrawsATensorOfOneValue) {
  HistogramPlot plot;
  plot.set_series({{"ones", 1, 1, {9, 0, 0}}});
  show_widget(plot);
  EXPECT_TRUE(shows_bar_at(plot, 1));
  move_pointer(plot, plot.position_of(1));
  EXPECT_EQ(plot.read_out().toStdString(), "1\n9 values (100%)");
}

TEST(Chart, SavesPicturesInWhichNamesStayText) {
  const TempDir folder;
  HistogramPlot plot;
  plot.set_series({{"<b>x</b>", 0, 1, {1, 2}}, {"y", 0, 2, {2, 1}}});
  plot.save_picture(folder / "a.png");
  plot.save_picture(folder / "a.svg");
  EXPECT_EQ(QImage((folder / "a.png").string().c_str()).width(), 1600);
  EXPECT_THAT(read_file(folder / "a.svg"), HasSubstr("&lt;b&gt;x&lt;/b&gt;"));
  EXPECT_THAT(error_of([&] { plot.save_picture(folder / "a.bmp"); }), HasSubstr(".png or .svg"));
}

TEST(Chart, AClickAmongManyPositionsFindsTheSpike) {
  SeriesPlot plot;
  Series series{.style = Series::Style::Bars, .values = std::vector<double>(50'000, 1)};
  series.values[31'337] = 9;
  plot.set_series({series});
  show_widget(plot);
  QTest::mouseClick(&plot, Qt::LeftButton, {}, plot.position_of(31'337));
  EXPECT_EQ(plot.current(), 31'337);
}

class Histogram : public PanelTest<HistogramPanel> {
 protected:
  std::string figures() const { return panel.findChild<FigureFrame*>()->text().toStdString(); }

  double marker(const QString& label) const {
    const auto found = std::ranges::find(plot.markers(), label, &HistogramMarker::label);
    return found == plot.markers().end() ? NAN : found->value;
  }

  HistogramPlot& plot = *panel.findChild<HistogramPlot*>();
};

TEST_F(Histogram, ShowsAConstantRealOrStored) {
  EXPECT_EQ(message(), "Nothing selected");
  select_tensor(kFilter);
  EXPECT_THAT(figures(), AllOf(HasSubstr("Values\t24\n"), HasSubstr("Min\t-6\nMax\t2.75\n")));
  click_button(panel, "Stored Values");
  wait_until_idle();
  EXPECT_THAT(figures(), HasSubstr("Min\t-12\nMax\t11\nMean\t-0.5\n"));
  EXPECT_EQ(marker("int8 max"), 127);
}

TEST_F(Histogram, CountsNaNApart) {
  select_tensor(kBias);
  EXPECT_THAT(figures(), AllOf(HasSubstr("Max\t1.5\n"), HasSubstr("NaN\t1\n")));
}

TEST_F(Histogram, OffersAProfileForAnActivationAndThenFollowsIt) {
  const QSignalSpy requests(&document, &Document::profile_requested);
  select_tensor(kScores);
  EXPECT_EQ(message(), "Not profiled yet");
  QTest::mouseClick(panel.findChild<EmptyState*>()->findChild<QAbstractButton*>(), Qt::LeftButton);
  EXPECT_EQ(requests.count(), 1);
  publish_profile(document, ProfileState::Running, 3);
  EXPECT_EQ(marker("max"), 3);
  publish_profile(document, ProfileState::Running, 8);
  EXPECT_TRUE(QTest::qWaitFor([&] { return marker("max") == 8; }));
}

TEST_F(Histogram, GivesAQuantizedActivationABarForEachStep) {
  publish_profile(document, ProfileState::Finished, 3);
  select_tensor(kFeatures);
  EXPECT_THAT(plot.series().at(0).counts, ElementsAre(25, 70, 5));
  EXPECT_NEAR(marker("int8 max"), 25.5, 1e-5);
  EXPECT_THAT(figures(), HasSubstr("Clipped low\t25.0%\nClipped high\t5.0%\nSteps used\t3 of 256"));
}

TEST_F(Histogram, OverlaysPinnedTensors) {
  publish_profile(document, ProfileState::Finished, 3);
  select_tensor(kFilter);
  click_button(panel, "Pin for Overlay");
  select_tensor(kScores);
  ASSERT_EQ(plot.series().size(), 2);
  EXPECT_EQ(plot.series()[0].name, "T1 conv10/filter");
  click_button(panel, "Unpin All");
  ASSERT_EQ(plot.series().size(), 1);
  EXPECT_EQ(plot.series()[0].max, 3);
}

TEST_F(Histogram, ShowsAnOperatorsWeightsUntilItsOutputIsProfiled) {
  document.select_operator(0);
  wait_until_idle();
  EXPECT_EQ(marker("min"), -6);
  publish_profile(document, ProfileState::Finished, 3);
  EXPECT_EQ(marker("max"), 0.2);
}

TEST_F(Histogram, ReadsNothingWhileHidden) {
  panel.hide();
  document.select_tensor(kTable);
  EXPECT_FALSE(panel.is_busy());
  panel.show();
  wait_until_idle();
  EXPECT_EQ(marker("max"), 11'999);
}

using Ranges = PanelTest<RangesPanel>;

TEST_F(Ranges, AClickOrAnArrowKeySelectsTheTensor) {
  EXPECT_EQ(message(), "Not profiled yet");
  publish_profile(document, ProfileState::Finished, 3);
  QCoreApplication::processEvents();
  SeriesPlot& plot = *panel.findChild<SeriesPlot*>();
  QTest::mouseClick(&plot, Qt::LeftButton, {}, plot.position_of(2));
  EXPECT_EQ(document.selection().tensor, kScores);
  QTest::keyClick(&plot, Qt::Key_Left);
  EXPECT_EQ(document.selection().tensor, kFeatures);
  move_pointer(plot, plot.position_of(2));
  EXPECT_THAT(plot.read_out().toStdString(), AllOf(HasSubstr("T4 <b>"), HasSubstr("0 to 3")));
  document.select_tensor(kImage);
  EXPECT_EQ(plot.current(), 0);
}

TEST_F(Ranges, LeadsWithTheWidestAndNamesNodesAlongTheAxis) {
  publish_profile(document, ProfileState::Finished, 3);
  QCoreApplication::processEvents();
  EXPECT_THAT(panel.findChild<QLabel*>("summary")->text().toStdString(),
              HasSubstr("has the widest range, 0 to 3, among 3 activations"));
  EXPECT_EQ(panel.findChild<SeriesPlot*>()->x_ticks({-1, 3}, 9).values(),
            QStringList({"input", "node 0", "node 1"}));
}

using Channels = PanelTest<ChannelsPanel>;

TEST_F(Channels, ListsEachChannelsScaleAndRangeBesideAChart) {
  document.select_operator(0);
  wait_until_idle();
  ItemTableView& table = *panel.findChild<ItemTableView*>();
  table.copy_all_action()->trigger();
  EXPECT_EQ(clipboard_text(),
            "Channel\tScale\tZero point\tMin\tMax\tSteps\n"
            "0\t0.5\t0\t-6\t-0.5\t12\n"
            "1\t0.25\t0\t0\t2.75\t12\n");
  SeriesPlot& plot = *panel.findChild<SeriesPlot*>();
  EXPECT_THAT(plot.series().front().values, ElementsAre(63.5, 31.75));
  QTest::mouseClick(&plot, Qt::LeftButton, {}, plot.position_of(1));
  EXPECT_EQ(table.currentIndex().row(), 1);
  select_tensor(kScalar);
  EXPECT_EQ(message(), "This constant has no channels");
}

}  // namespace
}  // namespace litelens::test
