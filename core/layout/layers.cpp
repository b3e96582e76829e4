#include <algorithm>
#include <cmath>
#include <utility>

#include "core/layout/phases.h"

namespace litelens::layout {
namespace {

// Half the distance that neighbours keep.
constexpr float kBoxMargin = 10;
constexpr float kWireMargin = 7;
constexpr float kStubLength = 12;

class LayerBuilder {
 public:
  LayerBuilder(Diagram diagram, const std::vector<int>& ranks)
      : diagram_(std::move(diagram)), nets_out_(ranks.size()) {
    for (const Net& net : diagram_.nets) nets_out_[net.source] += net.targets.empty() ? 0 : 1;
    layers_.vertices.reserve(3 * ranks.size());
    layers_.segments.reserve(3 * ranks.size());
    add_boxes(ranks);
  }

  Layers run() {
    const std::vector<bool> cut = nets_past_budget();
    for (int net = 0; net < std::ssize(diagram_.nets); ++net) {
      if (!diagram_.nets[net].targets.empty()) add_net(net, cut[net]);
    }
    diagram_ = {};
    index();
    return std::move(layers_);
  }

 private:
  int layer_of(int vertex) const { return layers_.vertices[vertex].layer; }

  // A box with several nets gets a layer of its own below it, where they fan out to their labels.
  // The first and last layers are left free for turns.
  void add_boxes(const std::vector<int>& ranks) {
    std::vector<int> layers_taken(ranks.empty() ? 0 : std::ranges::max(ranks) + 1);
    for (std::size_t box = 0; box < ranks.size(); ++box) {
      int& taken = layers_taken[ranks[box]];
      taken = std::max(taken, nets_out_[box] > 1 ? 2 : 1);
    }
    std::vector<int> first_layer;
    for (const int taken : layers_taken) {
      first_layer.push_back(layer_count_ - 1);
      layer_count_ += taken;
    }
    for (int box = 0; box < std::ssize(ranks); ++box) {
      const Size size = diagram_.boxes[box].size;
      const auto half = static_cast<float>(std::ceil(size.width / 2)) + kBoxMargin;
      layers_.vertices.push_back(Vertex{.layer = first_layer[ranks[box]],
                                        .box = box,
                                        .left = half,
                                        .right = half,
                                        .length = static_cast<float>(size.height)});
    }
  }

  std::vector<bool> nets_past_budget() const {
    std::vector<std::pair<int, int>> spans;
    for (int net = 0; net < std::ssize(diagram_.nets); ++net) {
      int first = layer_of(diagram_.nets[net].source);
      int last = first;
      for (const int target : diagram_.nets[net].targets) {
        first = std::min(first, layer_of(target));
        last = std::max(last, layer_of(target));
      }
      // Stubs would take as much room as a net this short.
      if (last - first > 4) spans.emplace_back(last - first, net);
    }
    std::ranges::sort(spans);
    std::int64_t budget =
        diagram_.passes_for_free + diagram_.passes_per_box * std::ssize(diagram_.boxes);
    std::vector<bool> cut(diagram_.nets.size());
    for (const auto& [span, net] : spans) {
      budget -= span;
      cut[net] = budget < 0;
    }
    return cut;
  }

  int add_vertex(int layer, int net) {
    const float margin = net == kNoNet ? 0 : kWireMargin;
    layers_.vertices.push_back(Vertex{.layer = layer, .net = net, .left = margin, .right = margin});
    return static_cast<int>(layers_.vertices.size()) - 1;
  }

  int extend(int upper, int net) {
    const int lower = add_vertex(layer_of(upper) + 1, net);
    layers_.segments.push_back({upper, lower, net});
    return lower;
  }

  void attach_label(int index, int net) {
    Vertex& vertex = layers_.vertices[index];
    vertex.net = net;
    const Size label = diagram_.nets[net].label;
    if (label.width <= 0 || label.height <= 0) return;
    vertex.labelled = true;
    vertex.length += static_cast<float>(kLabelLead + label.height);
    // Turned sideways, the left is the top, where a label reads best.
    float& side = diagram_.direction == Direction::Down ? vertex.right : vertex.left;
    side = std::max(side, static_cast<float>(std::ceil(kLabelOffset + label.width)) + kWireMargin);
  }

  void add_net(int net, bool cut) {
    const int source = diagram_.nets[net].source;
    const int head = nets_out_[source] > 1 ? extend(source, net) : source;
    attach_label(head, net);
    targets_.assign(diagram_.nets[net].targets.begin(), diagram_.nets[net].targets.end());
    std::ranges::sort(targets_, {}, [&](int box) { return std::pair(layer_of(box), box); });
    const auto ahead = std::ranges::partition_point(
        targets_, [&](int box) { return layer_of(box) <= layer_of(head); });
    if (cut) {
      add_stubs(net, head);
      return;
    }
    int tip = head;
    for (const int target : std::span(ahead, targets_.end())) {
      while (layer_of(tip) + 1 < layer_of(target)) tip = extend(tip, net);
      layers_.segments.push_back({tip, target, net});
    }
    if (ahead != targets_.begin()) add_way_back(net, head, std::span(targets_.begin(), ahead));
  }

  void add_stubs(int net, int head) {
    for (const int target : targets_) {
      int upper = head;
      if (layer_of(target) != layer_of(head) + 1) {
        upper = add_vertex(layer_of(target) - 1, net);
        attach_label(upper, net);
        layers_.vertices[upper].loose_from = true;
        layers_.vertices[upper].length = std::max(layers_.vertices[upper].length, kStubLength);
      }
      layers_.segments.push_back({upper, target, net});
    }
    Vertex& end = layers_.vertices[extend(head, net)];
    end.loose_to = true;
    end.length = kStubLength;
  }

  // A chain beside the cycle, with a turn at each end. The apex of a turn keeps its ends together.
  void add_way_back(int net, int head, std::span<const int> targets) {
    int tip = add_vertex(layer_of(targets.front()), net);
    for (const int target : targets) {
      while (layer_of(tip) < layer_of(target)) tip = extend(tip, net);
      const int apex = add_vertex(layer_of(tip) - 1, kNoNet);
      layers_.segments.push_back({apex, target});
      layers_.segments.push_back({apex, tip});
      layers_.turns_above.push_back({tip, target, net});
    }
    while (layer_of(tip) < layer_of(head)) tip = extend(tip, net);
    const int apex = add_vertex(layer_of(tip) + 1, kNoNet);
    layers_.segments.push_back({head, apex});
    layers_.segments.push_back({tip, apex});
    layers_.turns_below.push_back({head, tip, net});
  }

  void index() {
    const std::size_t count = layers_.vertices.size();
    layers_.above = Buckets(count, [&](auto add) {
      for (const Segment& segment : layers_.segments) add(segment.lower, segment.upper);
    });
    layers_.below = Buckets(count, [&](auto add) {
      for (const Segment& segment : layers_.segments) add(segment.upper, segment.lower);
    });
    layers_.rows = Buckets(layer_count_, [&](auto add) {
      for (int vertex = 0; vertex < std::ssize(layers_.vertices); ++vertex) {
        add(layer_of(vertex), vertex);
      }
    });
    layers_.position.resize(count);
  }

  Diagram diagram_;
  std::vector<int> nets_out_;
  std::vector<int> targets_;
  int layer_count_ = 2;
  Layers layers_;
};

}  // namespace

Layers build_layers(Diagram diagram) {
  const std::vector<int> ranks = rank_boxes(diagram);
  return LayerBuilder(std::move(diagram), ranks).run();
}

}  // namespace litelens::layout
