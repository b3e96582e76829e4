#include <QComboBox>
#include <QLabel>
#include <QSvgRenderer>
#include <QToolTip>
#include <QXmlStreamReader>
#include <set>

#include "core/profile/profile.h"
#include "tests/support/files.h"
#include "tests/ui/graph/graph_fixture.h"
#include "ui/document/background_checks.h"

namespace litelens::ui {
namespace {

using testing::Contains;
using testing::HasSubstr;

class GraphLook : public GraphFixture {
 protected:
  // The header's colour as it is painted, left of the title.
  QRgb painted(int op) {
    const QPointF at = rect_of(op).topLeft() + QPointF(4, 10);
    return view().grab().toImage().pixel(at.toPoint());
  }

  void color_by(ColorBy by) {
    auto& choice = child<QComboBox>("graph_color_by");
    QTest::keyClick(&choice, Qt::Key_Home);
    for (int step = 0; step < static_cast<int>(by); ++step) QTest::keyClick(&choice, Qt::Key_Down);
  }

  std::string tooltip_at(QPoint at) {
    QHelpEvent help(QEvent::ToolTip, at, view().mapToGlobal(at));
    QApplication::sendEvent(&view(), &help);
    return QToolTip::text().toStdString();
  }

  test::TempDir folder;
};

// A float layer between one that the GPU takes and one that it refuses.
ModelPtr model_with_a_refusal(const std::string& input_name = "input") {
  test::ModelBuilder builder;
  int x = builder.input(input_name, Type::Float32, {1, 4, 4, 4});
  for (int i = 0; i < 60; ++i) {
    const int y = builder.tensor(fmt::format("t{}", i), Type::Float32, {1, 4, 4, 4});
    i == 2 ? builder.custom_op("FlexCosh", {x}, {y}) : builder.op(Op::TANH, {x}, {y});
    x = y;
  }
  builder.output(x);
  return builder.build();
}

std::vector<std::string> svg_texts(const std::filesystem::path& file) {
  QXmlStreamReader xml(QByteArray::fromStdString(test::read_file(file)));
  std::vector<std::string> texts;
  while (!xml.atEnd()) {
    if (xml.readNext() == QXmlStreamReader::StartElement && xml.name() == u"text") {
      texts.push_back(xml.readElementText().toStdString());
    }
  }
  EXPECT_FALSE(xml.hasError()) << xml.errorString().toStdString();
  return texts;
}

TEST_F(GraphLook, TheLegendMakesWayForTheSelectedNode) {
  open(model_with_a_refusal());
  color_by(ColorBy::Placement);
  const QRect usual = view().legend_rect();
  document->select_operator(30);
  Camera camera = view().camera();
  camera.place(camera.to_scene(rect_of(30).center()), usual.center(), 1);
  view().set_camera(camera);
  ASSERT_TRUE(rect_of(30).intersects(usual));
  EXPECT_FALSE(rect_of(30).intersects(view().legend_rect()));
  EXPECT_TRUE(view().rect().contains(view().legend_rect()));
}

TEST_F(GraphLook, HeadersHaveTheirCategorysColourInBothThemes) {
  open(blocks_model(2));
  for (const ThemeMode mode : {ThemeMode::Light, ThemeMode::Dark}) {
    Theme::instance().apply(mode);
    // As in Netron, layers are blue and activations red.
    EXPECT_GT(qBlue(painted(0)), 2 * qRed(painted(0)));
    EXPECT_GT(qRed(painted(1)), 2 * qBlue(painted(1)));
    EXPECT_EQ(qGray(view().grab().toImage().pixel(2, 2)) < 128, mode == ThemeMode::Dark);
  }
}

TEST_F(GraphLook, ARefusedOperatorHasABadgeAtAnyZoomAndItsReasonInTheTooltip) {
  open(model_with_a_refusal());
  new BackgroundChecks(*document);
  ASSERT_TRUE(QTest::qWaitFor([&] { return document->verdict() != nullptr; }));
  ASSERT_EQ(view().marks().badges.size(), 1);
  EXPECT_THAT(tooltip_at(header_of(node_of(2))), HasSubstr("GPU:"));

  color_by(ColorBy::Placement);
  ASSERT_GE(view().legend().swatches.size(), 3);
  EXPECT_EQ((std::set{painted(1), painted(2), painted(3)}.size()), 3);
  EXPECT_TRUE(view().legend().swatches[0].second.endsWith("(57)"));
  EXPECT_EQ(painted(3), view().legend().swatches[0].first.rgb());
  EXPECT_EQ(painted(1), view().legend().swatches[1].first.rgb());
  EXPECT_EQ(painted(2), view().legend().swatches[2].first.rgb());

  window->resize(900, 250);
  QApplication::processEvents();
  view().fit();
  ASSERT_LT(view().camera().zoom(), 0.1);
  EXPECT_EQ(view().grab().toImage().pixel(rect_of(2).topRight().toPoint()),
            view().graph_style().warning.rgb());
}

TEST_F(GraphLook, CostsColourTheLayersThatHaveThem) {
  open(blocks_model(2));
  for (const auto& [by, most] : {std::pair(ColorBy::Macs, "16"), {ColorBy::WeightBytes, "64 B"}}) {
    color_by(by);
    ASSERT_TRUE(QTest::qWaitFor([&] { return !view().legend().ticks.empty(); }));
    EXPECT_EQ(view().legend().ticks.back(), most);
    EXPECT_EQ(painted(0), ramp_color(1));
    EXPECT_EQ(painted(1), view().graph_style().neutral.rgb());
  }
}

TEST_F(GraphLook, RangesAndTimesFollowTheProfile) {
  open(blocks_model(1));
  color_by(ColorBy::ActivationRange);
  EXPECT_THAT(view().legend().notes.join(' ').toStdString(), HasSubstr("Profile > Run"));
  const Profile profile{.tensors = {{2, 0, 6}, {3, -1, 1}}, .operator_seconds = {1e-6, 4e-3, 1e-3}};
  document->set_profiling({ProfileState::Running, std::make_shared<const Profile>(profile)});
  EXPECT_EQ(painted(0), ramp_color(1));
  EXPECT_EQ(painted(1), ramp_color(0));
  EXPECT_NE(painted(0), painted(1));
  color_by(ColorBy::Time);
  EXPECT_EQ(painted(1), ramp_color(1));
  EXPECT_EQ(view().legend().ticks.back(), "4 ms");
}

TEST_F(GraphLook, AComparisonMakesTheWorstLayerTheHottest) {
  open(blocks_model(1));
  const double exact = std::numeric_limits<double>::infinity();
  document->set_operator_errors(
      std::make_shared<const OperatorErrors>(OperatorErrors{0, {45, 3, exact}, {45, 3, -2}}));
  EXPECT_EQ(painted(1), ramp_color(1));
  EXPECT_EQ(painted(2), ramp_color(0));
  color_by(ColorBy::AccumulatedError);
  EXPECT_EQ(painted(2), ramp_color(1));
  document->set_operator_errors(nullptr);
  EXPECT_TRUE(view().legend().empty());
}

TEST_F(GraphLook, TheWorstLayerShowsEvenWhereManyShareAPixel) {
  open(blocks_model(1000));
  std::vector<double> errors(3000, 50);
  errors[1500] = 0;
  document->set_operator_errors(
      std::make_shared<const OperatorErrors>(OperatorErrors{0, errors, errors}));
  view().fit();
  const QImage image =
      view().grab(QRect(rect_of(1500).center().toPoint() - QPoint(2, 2), QSize(5, 5))).toImage();
  int hottest = 0;
  for (int i = 0; i < 25; ++i) hottest += image.pixel(i % 5, i / 5) == ramp_color(1) ? 1 : 0;
  EXPECT_GT(hottest, 0);
  EXPECT_NE(view().grab().toImage().pixel(rect_of(900).center().toPoint()), ramp_color(1));
}

TEST_F(GraphLook, ATraceFadesTheRestUntilEscape) {
  open(blocks_model(2));
  const QRgb sibling = painted(4);
  const QRgb ancestor = painted(1);
  click(header_of(node_of(3)));
  press(Qt::Key_BracketLeft, Qt::ControlModifier);
  EXPECT_EQ(child<QLabel>("graph_trace").text(),
            "Ancestors of FullyConnected (node 3): 3 operators");
  EXPECT_NE(painted(4), sibling);
  EXPECT_EQ(painted(1), ancestor);
  press(Qt::Key_Escape);
  EXPECT_EQ(painted(4), sibling);
  EXPECT_EQ(document->selection().op, 3);
}

TEST_F(GraphLook, AnSvgHoldsEveryNodeOnceHoweverLongTheGraphIs) {
  open(blocks_model(200));
  ASSERT_GT(scene().layout.size.height, 20'000);
  panel->export_picture(folder / "graph.svg");
  const std::vector<std::string> texts = svg_texts(folder / "graph.svg");
  for (const char* text : {"FullyConnected", "Relu6", "4×4", "Tanh"}) {
    EXPECT_EQ(std::ranges::count(texts, text), 200) << text;
  }
  EXPECT_THAT(test::read_file(folder / "graph.svg"), HasSubstr(", sans-serif\""));
  EXPECT_TRUE(QSvgRenderer(QString::fromStdString(folder / "graph.svg")).isValid());
}

TEST_F(GraphLook, APngShowsTheWholeGraphAtTwiceTheSize) {
  open(blocks_model(60));
  EXPECT_EQ(panel->export_picture(folder / "graph.PNG"), 2);
  const QImage image(QString::fromStdString(folder / "graph.PNG"));
  const layout::Rect last = scene().layout.boxes[node_of(177)];
  const double margin = (image.height() / 2.0 - scene().layout.size.height) / 2;
  ASSERT_GT(2 * last.y, 10'000) << "past the first tile";
  EXPECT_EQ(image.pixel(2 * (margin + last.x + 4), 2 * (margin + last.y + 10)),
            view().graph_style().category_color(Category::Layer).rgb());
}

TEST_F(GraphLook, AnExportThatCannotWorkSaysWhyAndWritesNothing) {
  open(blocks_model(1));
  EXPECT_THAT(test::error_of([&] { panel->export_picture(folder / "graph.jpg"); }),
              HasSubstr(".png or .svg"));
  EXPECT_THAT(test::error_of([&] { panel->export_picture(folder / "missing/graph.png"); }),
              HasSubstr("missing"));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST_F(GraphLook, AScopeIsTitledWithoutItsPythonPackage) {
  test::ModelBuilder builder;
  builder.input("input", Type::Float32, {1});
  int x = 0;
  for (const char* name : {"a.Net/v1.5/nn.norm.Norm_0;", "a.Net/v1.5/nn.norm.Norm_0;1", "a.Net;"}) {
    builder.op(Op::ABS, {x}, {builder.tensor(name, Type::Float32, {1})});
    ++x;
  }
  open(builder.build());
  relayout_by([&] { press(Qt::Key_L, Qt::ControlModifier); });
  EXPECT_EQ(node_text(scene(), node_of(0)).title, "v1.5/Norm_0");
}

TEST_F(GraphLook, MarkupInANameStaysText) {
  open(model_with_a_refusal("<b>x</b>&\x1b"));
  panel->export_picture(folder / "graph.svg");
  EXPECT_THAT(svg_texts(folder / "graph.svg"), Contains("<b>x</b>&\\x1b"));
  EXPECT_THAT(tooltip_at(header_of(scene().first_node())), HasSubstr("&lt;b&gt;x"));
}

}  // namespace
}  // namespace litelens::ui
