#include "ui/problems/problems_panel.h"

#include <gmock/gmock.h>

#include <QAbstractItemModelTester>
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QFocusEvent>
#include <QLabel>
#include <QLineEdit>
#include <QTest>
#include <QTreeView>
#include <cmath>

#include "core/analysis/health/finding.h"
#include "tests/support/model_builder.h"
#include "ui/document/background_checks.h"

namespace litelens::ui {
namespace {

using testing::HasSubstr;

// A NaN in a weight, and CEIL twice, once in a second subgraph.
ModelPtr troubled_model() {
  test::ModelBuilder builder;
  const int x = builder.input("x", Type::Float32, {1, 4});
  const int product = builder.tensor("product", Type::Float32, {1, 4});
  builder.op(Op::MUL, {x, builder.constant<float>("<b>k</b>", Type::Float32, {1}, {NAN})},
             {product});
  builder.op(Op::CEIL, {product}, {builder.tensor("y", Type::Float32, {1, 4})});
  builder.begin_subgraph("other");
  builder.op(Op::CEIL, {builder.input("u", Type::Float32, {4})},
             {builder.tensor("v", Type::Float32, {4})});
  return builder.build();
}

class Problems : public testing::Test {
 protected:
  void SetUp() override {
    panel_.resize(900, 400);
    panel_.show();
    (new BackgroundChecks(document_))->check_weights();
    ASSERT_TRUE(QTest::qWaitFor([&] { return document_.checks_done(); }, 30'000));
  }

  QModelIndex row(int finding, int occurrence) const {
    return rows_.index(occurrence, 0, rows_.index(finding, 0));
  }
  void click(const QModelIndex& index) {
    QTest::mouseClick(view_.viewport(), Qt::LeftButton, {}, view_.visualRect(index).center());
  }

  Document document_{troubled_model()};
  ProblemsPanel panel_{document_};
  QTreeView& view_ = *panel_.findChild<QTreeView*>();
  QAbstractItemModel& rows_ = *view_.model();
  QAbstractItemModelTester tester_{&rows_, QAbstractItemModelTester::FailureReportingMode::Fatal};
};

TEST_F(Problems, ListsTheWorstFirstWithRepeatsGrouped) {
  EXPECT_EQ(rows_.index(0, 0).data().toString(), "NaN or infinity in weights");
  EXPECT_EQ(rows_.index(1, 1).data().toString(), "2 places");
  EXPECT_THAT(rows_.index(1, 0).data(Qt::ToolTipRole).toString().toStdString(),
              HasSubstr("[gpu-unsupported]"));
  EXPECT_THAT(panel_.findChild<QLabel*>("summary")->text().toStdString(),
              HasSubstr("1 error, 1 warning"));
}

TEST_F(Problems, OnlyTheHeadlineSaysTheVerdict) {
  EXPECT_TRUE(panel_.findChild<QLabel*>("summary")->text().contains("run on the GPU"));
  EXPECT_THAT(rows_.match(rows_.index(0, 0), Qt::DisplayRole, "run on the GPU", -1,
                          Qt::MatchContains | Qt::MatchRecursive),
              testing::IsEmpty());
  click(rows_.index(3, 0));
  EXPECT_THAT(panel_.findChild<QLabel*>("advice")->text().toStdString(), HasSubstr("cannot vouch"));
}

TEST_F(Problems, ARowJumpsToItsNodeAndShowsTheAdvice) {
  click(row(1, 0));
  EXPECT_EQ(document_.selection(), Selection{.op = 1});
  EXPECT_THAT(panel_.findChild<QLabel*>("advice")->text().toStdString(),
              HasSubstr("supported operators"));
  QTest::keyClick(&view_, Qt::Key_Down);
  EXPECT_EQ(document_.subgraph(), 1);
  EXPECT_EQ(document_.selection(), Selection{.op = 0});
}

TEST_F(Problems, TakingTheFocusKeepsTheSelection) {
  document_.select_operator(1);
  QFocusEvent focus(QEvent::FocusIn, Qt::ShortcutFocusReason);
  QApplication::sendEvent(&view_, &focus);
  ASSERT_TRUE(view_.currentIndex().isValid());
  EXPECT_EQ(document_.selection(), Selection{.op = 1});
}

TEST_F(Problems, EnterSelectsTheTensor) {
  click(row(0, 0));
  QTest::keyClick(&view_, Qt::Key_Return);
  EXPECT_EQ(document_.selection(), Selection{.tensor = 2});
}

TEST_F(Problems, TypingFiltersAndTheSwitchHidesTheGpu) {
  ASSERT_EQ(rows_.rowCount(), 4) << "NaN, CEIL, and notes on the runtime and the placement";
  QAction* show_gpu = panel_.menu_actions()[0];
  show_gpu->trigger();
  EXPECT_EQ(rows_.rowCount(), 2);
  EXPECT_EQ(rows_.index(0, 0).data().toString(), "NaN or infinity in weights");
  show_gpu->trigger();
  QTest::keyClicks(panel_.findChild<QLineEdit*>(), "<B>K");
  ASSERT_EQ(rows_.rowCount(), 1);
  EXPECT_THAT(row(0, 0).data().toString().toStdString(), HasSubstr("<b>k</b>"));
  EXPECT_THAT(row(0, 0).data(Qt::ToolTipRole).toString().toStdString(), HasSubstr("&lt;b&gt;k"));
}

TEST_F(Problems, NewFindingsKeepTheCurrentRowWithoutJumping) {
  click(row(1, 1));
  document_.select(0, {});
  document_.set_findings(*document_.findings(), true);
  EXPECT_EQ(view_.currentIndex(), row(1, 1));
  EXPECT_TRUE(document_.selection().empty());
}

TEST_F(Problems, CopiesWhatTheCommandLinePrints) {
  panel_.menu_actions()[2]->trigger();
  EXPECT_THAT(QApplication::clipboard()->text().toStdString(),
              HasSubstr("error [weights-not-finite]"));
}

}  // namespace
}  // namespace litelens::ui
