#include <QHeaderView>
#include <QLineEdit>

#include "tests/ui/tensors/panel_fixture.h"
#include "ui/tables/item_table_view.h"
#include "ui/tables/operator_table_model.h"
#include "ui/tables/operator_table_panel.h"
#include "ui/tables/tensor_table_model.h"
#include "ui/tables/tensor_table_panel.h"

namespace litelens::test {
namespace {

using namespace ui;
using testing::ElementsAre;
using testing::HasSubstr;
using Tensors = TensorTableModel;
using Operators = OperatorTableModel;

template <typename Panel>
class TableTest : public PanelTest<Panel> {
 protected:
  std::string cell(int item, int column, int role = Qt::DisplayRole) const {
    return model.index(model.row_of(item), column).data(role).toString().toStdString();
  }

  std::vector<int> items() const {
    std::vector<int> all(model.rowCount());
    for (int row = 0; row < model.rowCount(); ++row) all[row] = model.item_at(row);
    return all;
  }

  void click_row(int row, Qt::KeyboardModifiers modifiers = {}) {
    QTest::mouseClick(view.viewport(), Qt::LeftButton, modifiers,
                      view.visualRect(model.index(row, 1)).center());
  }

  void click_header(int column) {
    const QHeaderView& header = *view.horizontalHeader();
    QTest::mouseClick(header.viewport(), Qt::LeftButton, {},
                      {header.sectionViewportPosition(column) + 20, 8});
  }

  ItemTableView& view = *this->panel.template findChild<ItemTableView*>();
  ItemTableModel& model = *this->panel.template findChild<ItemTableModel*>();
  QLineEdit& filter = *this->panel.template findChild<QLineEdit*>();
};

using TensorTable = TableTest<TensorTablePanel>;
using OperatorTable = TableTest<OperatorTablePanel>;

TEST_F(TensorTable, ShowsShapeSizeAndQuantization) {
  EXPECT_EQ(cell(kFilter, Tensors::kShape), "2×2×2×3");
  EXPECT_EQ(cell(kFilter, Tensors::kBytes), "24 B");
  EXPECT_EQ(cell(kFilter, Tensors::kScale), "2 scales");
  EXPECT_EQ(cell(kFilter, Tensors::kAxis), "0");
  EXPECT_EQ(cell(kFeatures, Tensors::kScale), "0.1");
  EXPECT_EQ(cell(kFeatures, Tensors::kZeroPoint), "-128");
  EXPECT_EQ(cell(kImage, Tensors::kScale), "");
  EXPECT_THAT(cell(kScores, Tensors::kName, Qt::ToolTipRole), HasSubstr("&lt;b&gt;scores"));
}

TEST_F(TensorTable, SharesItsSelectionWithTheDocument) {
  view.setFocus();
  EXPECT_TRUE(document.selection().empty());
  click_row(0);
  EXPECT_EQ(document.selection().tensor, kImage);
  QTest::keyClick(&view, Qt::Key_Down);
  EXPECT_EQ(document.selection().tensor, kFilter);
  document.select_tensor(kTable);
  EXPECT_TRUE(view.selectionModel()->isRowSelected(kTable));
  document.select_operator(1);
  EXPECT_FALSE(view.selectionModel()->hasSelection());
  EXPECT_TRUE(view.is_related(kFeatures));
  EXPECT_FALSE(view.is_related(kFilter));
}

TEST_F(TensorTable, SortsNamesNaturallyAndKeepsTheSelection) {
  click_row(kFilter);
  click_header(Tensors::kName);
  EXPECT_LT(model.row_of(kBias), model.row_of(kFilter));
  click_header(Tensors::kBytes);
  EXPECT_EQ(model.item_at(0), kTable);
  EXPECT_TRUE(view.selectionModel()->isRowSelected(model.row_of(kFilter)));
  EXPECT_EQ(document.selection().tensor, kFilter);
}

TEST_F(TensorTable, FiltersByEveryWordTyped) {
  QTest::keyClicks(&filter, "INT8 4x4");
  EXPECT_THAT(items(), ElementsAre(kFeatures));
  QTest::keyClick(&filter, Qt::Key_Return);
  EXPECT_EQ(document.selection().tensor, kFeatures);
  QTest::keyClick(&filter, Qt::Key_Escape);
  EXPECT_EQ(model.rowCount(), 8);
  QTest::keyClicks(&filter, "#2");
  EXPECT_THAT(items(), ElementsAre(kBias));
  EXPECT_EQ(document.selection().tensor, kFeatures);
}

TEST_F(TensorTable, CopiesRowsThatASpreadsheetCannotRun) {
  click_row(kBias);
  click_row(kFeatures, Qt::ShiftModifier);
  QTest::keyClick(&view, Qt::Key_C, Qt::ControlModifier);
  EXPECT_EQ(clipboard_text(),
            "Number\tName\tType\tShape\tBytes\tScale\tZero point\tAxis\tRole\n"
            "2\tconv2/bias\tfloat32\t2\t8\t\t\t\tconstant\n"
            "3\t'=1+1\tint8\t1×4×4×2\t32\t0.1\t-128\t\tactivation\n");
}

TEST_F(TensorTable, FillsWithRangesClippingAndStepsDuringAProfile) {
  EXPECT_TRUE(view.isColumnHidden(Tensors::kMax));
  publish_profile(document, ProfileState::Running, 3);
  EXPECT_FALSE(view.isColumnHidden(Tensors::kHistogram));
  EXPECT_EQ(cell(kScores, Tensors::kMax), "3");
  EXPECT_EQ(cell(kFeatures, Tensors::kClippedLow), "25.0%");
  EXPECT_EQ(cell(kFeatures, Tensors::kClippedHigh), "5.0%");
  EXPECT_EQ(cell(kFeatures, Tensors::kSteps), "3");
  publish_profile(document, ProfileState::Running, 7);
  EXPECT_TRUE(QTest::qWaitFor([&] { return cell(kScores, Tensors::kMax) == "7"; }));
}

TEST_F(TensorTable, SortsByRangeOnceItHasSettledWithUnprofiledTensorsLast) {
  publish_profile(document, ProfileState::Running, 3);
  click_header(Tensors::kMax);
  EXPECT_THAT(items(), ElementsAre(kScores, kImage, kFeatures, 1, 2, 5, 6, 7));
  publish_profile(document, ProfileState::Finished, 0.5);
  EXPECT_THAT(items(), ElementsAre(kImage, kScores, kFeatures, 1, 2, 5, 6, 7));
}

TEST_F(TensorTable, CatchesUpOnlyWhenShownAgain) {
  panel.hide();
  publish_profile(document, ProfileState::Finished, 3);
  document.set_subgraph(1);
  EXPECT_EQ(model.rowCount(), 8);
  panel.show();
  EXPECT_EQ(model.rowCount(), 1);
  EXPECT_TRUE(view.isColumnHidden(Tensors::kMax));
}

TEST_F(OperatorTable, ShowsCostsAndMeasuredTimes) {
  EXPECT_EQ(cell(0, Operators::kOperator), "Conv2D");
  ASSERT_TRUE(QTest::qWaitFor([&] { return !cell(0, Operators::kMacs).empty(); }, 60'000));
  EXPECT_EQ(cell(0, Operators::kMacs), "384");
  EXPECT_EQ(cell(0, Operators::kInputs), "T0, T1, T2");
  publish_profile(document, ProfileState::Finished, 3);
  EXPECT_EQ(cell(0, Operators::kTime), "3.000");
  EXPECT_EQ(cell(1, Operators::kTimeShare), "25.0%");
}

TEST_F(OperatorTable, SelectsOperatorsAndFindsThemByEitherName) {
  click_row(1);
  EXPECT_EQ(document.selection().op, 1);
  QTest::keyClicks(&filter, "conv_2d");
  EXPECT_THAT(items(), ElementsAre(0));
  document.set_subgraph(1);
  EXPECT_EQ(model.rowCount(), 0);
}

}  // namespace
}  // namespace litelens::test
