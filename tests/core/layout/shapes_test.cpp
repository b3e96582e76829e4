#include <gmock/gmock.h>

#include <deque>

#include "core/layout/layout.h"

namespace litelens::layout {
namespace {

// Boxes of unequal widths, each with one labelled net.
class Sketch {
 public:
  int add(const std::vector<int>& sources = {}) {
    const int box = static_cast<int>(diagram.boxes.size());
    diagram.boxes.push_back({{40.0 + 20 * (box % 4), 22}});
    diagram.nets.push_back({box, {}, {50, 12}});
    targets_.emplace_back();
    for (const int source : sources) {
      targets_[source].push_back(box);
      diagram.nets[source].targets = targets_[source];
    }
    return box;
  }

  int chain(int from, int length) {
    for (; length > 0; --length) from = add({from});
    return from;
  }

  int attention_block(int x, int mask) {
    const int q = add({x});
    const int k = add({x});
    const int v = add({x});
    const int mixed = add({chain(add({add({q, k}), mask}), 1), v});
    const int sum = add({x, mixed});
    return add({sum, add({sum})});
  }

  Diagram diagram;

 private:
  std::deque<std::vector<int>> targets_;
};

// Within a gap, two wires cross if they start and end in opposite orders.
int crossings(const Layout& layout) {
  int count = 0;
  for (const Wire& bend : layout.wires) {
    const Curve a = bend.curve();
    if (a.is_line()) continue;
    for (const Wire& other : layout.wires) {
      const Curve b = other.curve();
      if (b.from.y > a.from.y || b.to.y <= a.from.y || (!b.is_line() && &other < &bend)) continue;
      count += (a.from.x - b.from.x) * (a.to.x - b.to.x) < 0 ? 1 : 0;
    }
  }
  return count;
}

TEST(LayoutShapes, NothingGivesNothing) { EXPECT_EQ(arrange({}).size.height, 0); }

TEST(LayoutShapes, TheCrossingCountSeesAnUnavoidableOne) {
  Sketch sketch;
  const int a = sketch.add();
  const int b = sketch.add();
  sketch.add({a, b});
  sketch.add({a, b});
  EXPECT_EQ(crossings(arrange(sketch.diagram)), 1);
}

TEST(LayoutShapes, ResidualBlocksStandInOneStraightColumn) {
  Sketch sketch;
  int x = sketch.add();
  for (int block = 0; block < 20; ++block) x = sketch.add({x, sketch.chain(x, 1 + block % 4)});
  const Layout layout = arrange(sketch.diagram);
  for (const Rect& box : layout.boxes) EXPECT_EQ(box.centre().x, layout.boxes[0].centre().x);
  EXPECT_EQ(crossings(layout), 0);
}

TEST(LayoutShapes, TheSkipsOfAUShapeNestWithoutCrossing) {
  Sketch sketch;
  std::vector<int> skips{sketch.add()};
  for (int level = 0; level < 5; ++level) skips.push_back(sketch.chain(skips.back(), 3));
  int x = sketch.chain(skips.back(), 2);
  for (; !skips.empty(); skips.pop_back()) x = sketch.chain(sketch.add({x, skips.back()}), 2);
  const Layout layout = arrange(sketch.diagram);
  EXPECT_EQ(crossings(layout), 0);
  EXPECT_EQ(layout.boxes[x].centre().x, layout.boxes[0].centre().x);
}

TEST(LayoutShapes, AMaskRunsBesideAllBlocksWithoutCrossing) {
  Sketch sketch;
  int x = sketch.add();
  const int mask = sketch.add();
  for (int block = 0; block < 12; ++block) x = sketch.attention_block(x, mask);
  const Layout layout = arrange(sketch.diagram);
  EXPECT_EQ(crossings(layout), 0);
  EXPECT_EQ(layout.boxes[2].y, layout.boxes[4].y) << "query and value start side by side";
}

TEST(LayoutShapes, AnInputAndWhatPreparesItSitJustAboveTheirUse) {
  Sketch sketch;
  const int deep = sketch.chain(sketch.add(), 30);
  const int input = sketch.add();
  const int prepared = sketch.chain(input, 2);
  sketch.add({deep, prepared});
  const Layout layout = arrange(sketch.diagram);
  EXPECT_EQ(layout.boxes[prepared].y, layout.boxes[deep].y);
  EXPECT_EQ(layout.boxes[input].y, layout.boxes[deep - 2].y);
}

TEST(LayoutShapes, FiftyThousandBoxesStayNarrowAndNeedFewWires) {
  Sketch sketch;
  int x = sketch.add();
  const int mask = sketch.add();
  for (int block = 0; block < 5'000; ++block) x = sketch.attention_block(x, mask);
  const Layout layout = arrange(sketch.diagram);
  EXPECT_LT(layout.size.width, 600);
  EXPECT_LT(layout.wires.size(), 4 * layout.boxes.size());
  EXPECT_EQ(layout.boxes[x].centre().x, layout.boxes[0].centre().x);
}

TEST(LayoutShapes, ThousandsOfLongNetsAreCutInsteadOfCostingTheirSquare) {
  Sketch sketch;
  constexpr int kLength = 4'000;
  sketch.chain(sketch.add(), kLength - 1);
  for (int i = 0; i < kLength; ++i) sketch.add({kLength - 1 + i, i == 0 ? 0 : i - 1});
  const Layout layout = arrange(sketch.diagram);
  EXPECT_LT(layout.wires.size(), 20 * layout.boxes.size());
  EXPECT_GT(std::ranges::count_if(layout.wires, [](const Wire& wire) { return wire.loose_from; }),
            kLength / 2);
}

TEST(LayoutShapes, CanBeCancelled) {
  Sketch sketch;
  sketch.chain(sketch.add(), 3);
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(arrange(sketch.diagram, {stop.get_token()}), Cancelled);
}

}  // namespace
}  // namespace litelens::layout
