#include <gmock/gmock.h>

#include <QTest>

#include "ui/tables/tensor_table_model.h"

namespace litelens::test {
namespace {

// Too long to be arranged at once. Tensor 0 is "layer9999", and the last is "layer0".
class LongTable : public testing::Test {
 protected:
  static constexpr int kRows = 10'000;

  LongTable() {
    graph.tensors.resize(kRows);
    for (int i = 0; i < kRows; ++i) graph.tensors[i].name = "layer" + std::to_string(kRows - 1 - i);
    table.set_graph(graph);
  }

  bool settles() {
    return QTest::qWaitFor([this] { return !table.is_arranging(); }, 60'000);
  }

  Subgraph graph;
  ui::TensorTableModel table;
};

TEST_F(LongTable, KeepsItsRowsUntilItIsSorted) {
  table.sort(ui::TensorTableModel::kName, Qt::AscendingOrder);
  EXPECT_EQ(table.rowCount(), kRows);
  EXPECT_EQ(table.item_at(0), 0);
  ASSERT_TRUE(settles());
  for (int row = 0; row < kRows; ++row) ASSERT_EQ(table.item_at(row), kRows - 1 - row);
}

TEST_F(LongTable, TheLastFilterAndOrderWin) {
  table.set_filter("layer1");
  table.sort(ui::TensorTableModel::kName, Qt::DescendingOrder);
  QCoreApplication::processEvents();
  table.set_filter("layer123");
  table.sort(ui::TensorTableModel::kName, Qt::AscendingOrder);
  ASSERT_TRUE(settles());
  ASSERT_EQ(table.rowCount(), 11);
  EXPECT_EQ(graph.tensors[table.item_at(0)].name, "layer123");
  EXPECT_EQ(graph.tensors[table.item_at(10)].name, "layer1239");
}

TEST_F(LongTable, AnotherGraphEndsTheWork) {
  table.set_filter("layer");
  Subgraph small;
  small.tensors.resize(2);
  small.tensors[1].name = "layer";
  table.set_graph(small);
  EXPECT_FALSE(table.is_arranging());
  ASSERT_EQ(table.rowCount(), 1);
  EXPECT_EQ(table.item_at(0), 1);
}

}  // namespace
}  // namespace litelens::test
