#include "ui/compare/side_by_side.h"

#include <gmock/gmock.h>

#include <QCheckBox>
#include <QPlainTextEdit>
#include <QTest>

#include "tests/core/compare/small_net.h"
#include "ui/compare/twin_pane.h"
#include "ui/document/compare_runner.h"

namespace litelens::ui {
namespace {

using testing::StartsWith;

// Forty dense layers. The second version has ten TANHs after layer 5, other weights in layer 20,
// and no layer 30.
ModelPtr dense_tower(bool second) {
  test::SmallNet net;
  int x = net.input;
  for (int layer = 0; layer < 40; ++layer) {
    if (second && layer == 30) continue;
    x = net.dense(x, fmt::format("layer{}_", layer), second && layer == 20 ? 99 : layer + 1);
    for (int i = 0; second && layer == 5 && i < 10; ++i) x = net.op(Op::TANH, {x}, "new");
  }
  return net.ending_in(x);
}

// The document is the second version.
class Twins : public testing::Test {
 protected:
  void SetUp() override {
    const auto comparison = std::make_shared<const Comparison>(
        compare_models(dense_tower(false), document_.model_ptr()));
    document_.comparer().start({comparison});
    view_.set_comparison(comparison);
    view_.resize(1300, 500);
    view_.show();
    view_.activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(&view_));
    ASSERT_TRUE(QTest::qWaitFor([&] { return right_.scene() && right_.isVisible(); }, 60'000));
  }

  ~Twins() override { Job::wait_for_all(std::chrono::seconds(30)); }

  std::string words() const {
    return view_.findChild<QPlainTextEdit*>("change_words")->toPlainText().toStdString();
  }

  static QPointF place_of(const TwinPane& pane, int op) {
    return pane.node_rect(pane.scene()->visible.node_of_operator[op]).topLeft();
  }

  Document document_{dense_tower(true)};
  SideBySide view_{document_};
  TwinPane& left_ = *view_.findChild<TwinPane*>("reference_graph");
  TwinPane& right_ = *view_.findChild<TwinPane*>("candidate_graph");
};

TEST_F(Twins, KeysStepThroughTheChangesAndGoRound) {
  EXPECT_THAT(words(), StartsWith("Added: node 6 (TANH)"));
  right_.setFocus();
  QTest::keyClick(&right_, Qt::Key_F7, Qt::ShiftModifier);
  EXPECT_THAT(words(), StartsWith("Removed: node 30 (FULLY_CONNECTED)"));
  EXPECT_EQ(left_.mark_of(left_.selected().node), NodePair::State::Removed);
  EXPECT_TRUE(QRectF(left_.rect()).contains(place_of(left_, 30)));
  EXPECT_EQ(right_.selected().node, kNone);
  EXPECT_TRUE(left_.hasFocus());

  QTest::keyClick(&right_, Qt::Key_F7, Qt::ShiftModifier);
  EXPECT_THAT(words(), StartsWith("Other values: node 30 (FULLY_CONNECTED), was node 20"));
  EXPECT_EQ(document_.selection().op, 30);
  EXPECT_LT((place_of(left_, 20) - place_of(right_, 30)).manhattanLength(), 3);

  view_.findChild<QCheckBox*>("with_values")->setChecked(false);
  EXPECT_EQ(right_.mark_of(right_.selected().node), NodePair::State::Same);
  QTest::keyClick(&right_, Qt::Key_F7);
  QTest::keyClick(&right_, Qt::Key_F7);
  EXPECT_THAT(words(), StartsWith("Added: node 6"));
}

TEST_F(Twins, PartnersStayLevelWhicheverSideIsMoved) {
  Camera camera = left_.camera();
  camera.place(left_.scene()->handle(left_.scene()->visible.node_of_operator[14]),
               QRectF(left_.rect()).center(), 1);
  left_.set_camera(camera);
  EXPECT_LT((place_of(left_, 14) - place_of(right_, 24)).manhattanLength(), 3);
  QTest::keyClick(&right_, Qt::Key_Minus, Qt::ControlModifier);
  QTest::keyClick(&right_, Qt::Key_Down, Qt::ControlModifier);
  EXPECT_DOUBLE_EQ(left_.camera().zoom(), 0.8);
  EXPECT_LT((place_of(left_, 15) - place_of(right_, 25)).manhattanLength(), 3);
}

TEST_F(Twins, AClickOrTheDocumentsSelectionSelectsBothPartners) {
  document_.select_operator(26);
  EXPECT_EQ(left_.scene()->node(left_.selected().node).index, 16);
  QTest::mouseClick(&left_, Qt::LeftButton, {}, (place_of(left_, 17) + QPointF(20, 8)).toPoint());
  EXPECT_EQ(document_.selection().op, 27);
  EXPECT_THAT(words(), StartsWith("The same: node 27"));
}

TEST(Alignment, WaitsBesideAnInsertionAndIgnoresANodeOutOfOrder) {
  const Alignment alignment({{{0, 0}, {50, 0}},
                             {{0, 100}, {50, 100}},
                             {{0, 600}, {50, 9000}},
                             {{0, 1100}, {50, 200}},
                             {{0, 1200}, {50, 300}}});
  EXPECT_DOUBLE_EQ(alignment.map({10, 600}).y, 150);
  EXPECT_NEAR(alignment.map({10, 600}).x, 60, 1e-9);
  EXPECT_DOUBLE_EQ(alignment.map({0, 1500}).y, 600);
  EXPECT_DOUBLE_EQ(Alignment().map({0, 7}).y, 7);
}

}  // namespace
}  // namespace litelens::ui
