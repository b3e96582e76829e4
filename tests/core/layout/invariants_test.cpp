#include <gmock/gmock.h>

#include <deque>
#include <map>
#include <random>
#include <set>

#include "core/layout/layout.h"
#include "core/layout/rect_index.h"

namespace litelens::layout {
namespace {

struct Family {
  const char* name;
  int most_reach = 6;  // How far down the list a net's targets may be.
  bool cycles = false;
  bool frames = false;
  bool stubs = false;
};

void PrintTo(const Family& family, std::ostream* out) { *out << family.name; }

Diagram random_diagram(const Family& family, unsigned seed, std::deque<std::vector<int>>& lists) {
  std::mt19937 random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  Diagram diagram{.direction = seed % 2 == 0 ? Direction::Down : Direction::Right};
  if (family.stubs) diagram.passes_per_box = diagram.passes_for_free = 0;
  std::map<int, std::vector<int>> siblings;
  const int count = 1 + below(45);
  for (int box = 0; box < count; ++box) {
    const int parent = family.frames ? below(std::min(box, 4) + 1) - 1 : kNoBox;
    diagram.boxes.push_back({{20.0 + below(120), 20.0 + below(80)}, parent});
    siblings[parent].push_back(box);
  }
  for (const auto& [parent, boxes] : siblings) {
    const int size = static_cast<int>(boxes.size());
    for (int source = 0; source < size; ++source) {
      for (int nets = below(8) == 0 ? below(4) : 1; nets > 0; --nets) {
        std::set<int> targets;
        for (int more = 1 + below(3); more > 0; --more) {
          const bool back = family.cycles && below(6) == 0;
          const int target = back ? below(source + 1) : source + 1 + below(family.most_reach);
          if (target < size) targets.insert(boxes[target]);
        }
        const Size label = below(5) == 0 ? Size{} : Size{10.0 + below(90), 12};
        diagram.nets.push_back(
            {boxes[source], lists.emplace_back(targets.begin(), targets.end()), label});
      }
    }
  }
  return diagram;
}

// How far two rectangles reach into each other on the axis where they do so least. It is worked out
// here, since the layout and the index both rest on Rect::touches().
double depth_shared(const Rect& a, const Rect& b) {
  return std::min(
      {a.x + a.width - b.x, b.x + b.width - a.x, a.y + a.height - b.y, b.y + b.height - a.y});
}

bool overlap(const Rect& a, const Rect& b) { return depth_shared(a, b) >= 0.02; }

bool encloses(const Rect& outer, const Rect& inner) {
  return outer.contains({inner.x, inner.y}) && outer.contains({inner.right(), inner.bottom()});
}

bool runs_through(const Curve& curve, const Rect& rect) {
  const Rect inside = rect.grown(-0.01);
  if (depth_shared(curve.bounds(), inside) < 0) return false;
  if (curve.is_line()) return true;
  for (int step = 0; step <= 200; ++step) {
    if (inside.contains(curve.at(step / 200.0))) return true;
  }
  return false;
}

class RandomLayouts : public testing::TestWithParam<Family> {
 protected:
  template <typename Check>
  void for_each_seed(const Check& check) {
    for (unsigned seed = 0; seed < 40 && !HasFailure(); ++seed) {
      SCOPED_TRACE(testing::Message() << "seed " << seed);
      diagram = random_diagram(GetParam(), seed, target_lists);
      layout = arrange(diagram);
      ASSERT_EQ(layout.boxes.size(), diagram.boxes.size());
      check();
    }
  }

  bool frames(int outer, int box) const {
    for (int at = diagram.boxes[box].parent; at != kNoBox; at = diagram.boxes[at].parent) {
      if (at == outer) return true;
    }
    return false;
  }

  int box_count() const { return static_cast<int>(diagram.boxes.size()); }
  bool down() const { return diagram.direction == Direction::Down; }

  std::deque<std::vector<int>> target_lists;
  Diagram diagram;
  Layout layout;
};

TEST_P(RandomLayouts, BoxesKeepTheirSizeAndOverlapOnlyTheirFrames) {
  for_each_seed([&] {
    for (int a = 0; a < box_count(); ++a) {
      EXPECT_GE(layout.boxes[a].width, diagram.boxes[a].size.width);
      EXPECT_GE(layout.boxes[a].height, diagram.boxes[a].size.height);
      EXPECT_TRUE(encloses({0, 0, layout.size.width, layout.size.height}, layout.boxes[a]));
      for (int b = a + 1; b < box_count(); ++b) {
        if (frames(a, b)) {
          EXPECT_TRUE(encloses(layout.boxes[a], layout.boxes[b]));
          EXPECT_GE(layout.boxes[b].y, layout.boxes[a].y + diagram.boxes[a].size.height);
        } else {
          EXPECT_FALSE(overlap(layout.boxes[a], layout.boxes[b])) << a << " and " << b;
        }
      }
    }
  });
}

TEST_P(RandomLayouts, NoWireRunsThroughABoxOrALabel) {
  std::size_t wires = 0;
  for_each_seed([&] {
    wires += layout.wires.size();
    for (const Wire& wire : layout.wires) {
      for (int box = 0; box < box_count(); ++box) {
        if (frames(box, diagram.nets[wire.net].source)) continue;
        EXPECT_FALSE(runs_through(wire.curve(), layout.boxes[box])) << "box " << box;
      }
      for (const Label& label : layout.labels) {
        EXPECT_FALSE(runs_through(wire.curve(), label.rect)) << "label of net " << label.net;
      }
    }
  });
  EXPECT_GT(wires, 400);
}

TEST_P(RandomLayouts, EveryLabelIsPlacedAndStandsFree) {
  for_each_seed([&] {
    std::set<int> labelled;
    for (const Label& label : layout.labels) {
      labelled.insert(label.net);
      for (int box = 0; box < box_count(); ++box) {
        if (frames(box, diagram.nets[label.net].source)) continue;
        EXPECT_FALSE(overlap(label.rect, layout.boxes[box]));
      }
      for (const Label& other : layout.labels) {
        EXPECT_TRUE(&other == &label || !overlap(label.rect, other.rect));
      }
    }
    for (int net = 0; net < std::ssize(diagram.nets); ++net) {
      const Net& wanted = diagram.nets[net];
      EXPECT_EQ(labelled.contains(net), wanted.label.width > 0 && !wanted.targets.empty());
    }
  });
}

TEST_P(RandomLayouts, EachNetJoinsItsSourceToAllItsTargets) {
  int stubs = 0;
  for_each_seed([&] {
    for (int net = 0; net < std::ssize(diagram.nets); ++net) {
      std::vector<Wire> open;
      std::ranges::copy_if(layout.wires, std::back_inserter(open),
                           [&](const Wire& wire) { return wire.net == net; });
      const Rect source = layout.boxes[diagram.nets[net].source];
      std::vector<Curve> reached;
      const auto is_reached = [&](Point point) {
        return std::ranges::any_of(reached, [&](const Curve& curve) {
          return curve.is_line() ? curve.bounds().contains(point)
                                 : curve.from == point || curve.to == point;
        });
      };
      std::vector<int> targets;
      const auto take_if_joined = [&](const Wire& wire) {
        const Curve curve = wire.curve();
        const bool at_source =
            source.contains(curve.from) &&
            (down() ? curve.from.y == source.bottom() : curve.from.x == source.right());
        if (!at_source && !wire.loose_from && !is_reached(curve.from) && !is_reached(curve.to)) {
          return false;
        }
        stubs += wire.loose_from ? 1 : 0;
        reached.push_back(curve);
        if (wire.target == kNoBox) return true;
        targets.push_back(int{wire.target});
        const Rect box = layout.boxes[wire.target];
        const Point tip = down() ? Point{curve.to.x, curve.to.y + kArrowLength}
                                 : Point{curve.to.x + kArrowLength, curve.to.y};
        EXPECT_TRUE(box.contains(tip) && (down() ? tip.y == box.y : tip.x == box.x));
        return true;
      };
      while (std::erase_if(open, take_if_joined) > 0) {
      }
      EXPECT_THAT(open, testing::IsEmpty()) << "net " << net;
      EXPECT_THAT(targets, testing::UnorderedElementsAreArray(diagram.nets[net].targets.begin(),
                                                              diagram.nets[net].targets.end()));
    }
  });
  EXPECT_EQ(stubs > 0, GetParam().stubs);
}

TEST_P(RandomLayouts, OnlyCyclesRunAgainstTheFlow) {
  int against = 0;
  for_each_seed([&] {
    for (const Net& net : diagram.nets) {
      const Rect& source = layout.boxes[net.source];
      for (const int target : net.targets) {
        const Rect& box = layout.boxes[target];
        against += (down() ? box.y > source.bottom() : box.x > source.right()) ? 0 : 1;
      }
    }
  });
  EXPECT_EQ(against > 0, GetParam().cycles);
}

TEST_P(RandomLayouts, TheSameDiagramGivesTheSameLayout) {
  for_each_seed([&] { EXPECT_EQ(arrange(diagram).boxes, layout.boxes); });
}

TEST_P(RandomLayouts, TheIndexFindsExactlyWhatTouchesAWindow) {
  for_each_seed([&] {
    const RectIndex index(layout.boxes.size(), diagram.direction,
                          [&](int box) { return layout.boxes[box]; });
    for (const Rect& around : layout.boxes) {
      const Rect window{around.right() - 30, around.bottom() - 30, 200, 150};
      std::vector<int> found;
      index.each_in(window, [&](int box, const Rect&) { found.push_back(box); });
      std::vector<int> expected;
      for (int box = 0; box < box_count(); ++box) {
        if (depth_shared(layout.boxes[box], window) >= 0) expected.push_back(box);
      }
      std::ranges::sort(found);
      EXPECT_EQ(found, expected);
    }
  });
}

INSTANTIATE_TEST_SUITE_P(
    Families, RandomLayouts,
    testing::Values(Family{"Narrow", 2}, Family{"Tangled", 12},
                    Family{.name = "Cyclic", .cycles = true},
                    Family{.name = "Framed", .cycles = true, .frames = true},
                    Family{.name = "Cut", .most_reach = 14, .cycles = true, .stubs = true}),
    [](const auto& info) { return info.param.name; });

}  // namespace
}  // namespace litelens::layout
