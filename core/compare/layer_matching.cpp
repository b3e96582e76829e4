#include "core/compare/layer_matching.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <unordered_map>

#include "core/compare/layer_likeness.h"

namespace litelens {
namespace {

// Two layers of the same kind, options and shape have 2.5 points. The same inputs add 4, the same
// reader 3, the same name 3 and the same weights 5.5. So the first sweep needs two signs that
// agree, or weights; the last is content with one, also for a layer that was changed.
struct PairingSweep {
  double least_points;
  bool backwards;
};
constexpr std::array<PairingSweep, 6> kPairingSweeps = {
    {{7.5, false}, {6, false}, {5.5, true}, {4.5, false}, {3, true}, {3, false}}};

// Bounds the work on a tensor with thousands of readers, or on thousands of like layers.
constexpr std::size_t kLayersTriedPerList = 48;

// Operators in graph order, of which those that are paired by now are soon skipped.
struct LayerQueue {
  std::vector<int> layers;
  std::size_t first = 0;
};

class LayerMatcher {
 public:
  LayerMatcher(const LayerGraph& reference, const LayerGraph& candidate,
               std::span<const TensorPair> inputs)
      : a_(reference),
        b_(candidate),
        a_traits_(layer_traits(reference)),
        b_traits_(layer_traits(candidate)),
        a_partner_(reference.graph.operators.size(), kNone),
        b_partner_(candidate.graph.operators.size(), kNone),
        a_tensor_of_(candidate.graph.tensors.size(), kNone),
        a_tensor_paired_(reference.graph.tensors.size()),
        readers_(reference.graph.tensors.size()) {
    for (const TensorPair& input : inputs) pair_tensors(input.reference, input.candidate);
    for (const int a : a_.layers) {
      const LayerTraits& traits = a_traits_[a];
      for (const std::string* key : {&traits.name, &traits.name_stem, &traits.outline}) {
        if (!key->empty()) alike_[*key].layers.push_back(a);
      }
      if (a_.graph.operators[a].inputs.empty())
        alike_[a_.graph.operators[a].name].layers.push_back(a);
    }
    for (std::size_t tensor = 0; tensor < readers_.size(); ++tensor) {
      for (const auto& reader : a_.readers[tensor]) readers_[tensor].layers.push_back(reader.op);
    }
  }

  LayerMatch run(const Progress& progress) && {
    for (const PairingSweep& sweep : kPairingSweeps) {
      for (std::size_t i = 0; i < b_.layers.size(); ++i) {
        progress.check();
        const int b = b_.layers[sweep.backwards ? b_.layers.size() - 1 - i : i];
        if (b_partner_[b] == kNone) pair_with_best(b, sweep.least_points);
      }
    }
    const bool related = is_related();
    return {std::move(b_partner_), related};
  }

 private:
  void pair_tensors(int a, int b) {
    a_tensor_of_[b] = a;
    a_tensor_paired_[a] = true;
  }

  void add_unpaired(LayerQueue& queue, std::vector<int>& options) const {
    const auto& layers = queue.layers;
    while (queue.first < layers.size() && a_partner_[layers[queue.first]] != kNone) ++queue.first;
    const std::size_t end = std::min(layers.size(), queue.first + kLayersTriedPerList);
    options.insert(options.end(), layers.begin() + queue.first, layers.begin() + end);
  }

  // The reference's layers that feed the partners of those that this one feeds.
  std::vector<int> by_readers(const Operator& op) const {
    std::vector<int> layers;
    for (const int output : op.outputs) {
      for (const auto& reader : b_.readers[output] | std::views::take(4)) {
        if (b_partner_[reader.op] == kNone) continue;
        const int tensor = a_.source(a_.graph.operators[b_partner_[reader.op]], reader.position);
        if (tensor != kNone) layers.push_back(a_.graph.tensors[tensor].producer);
      }
      const int position = b_.output_position[output];
      if (position != kNone && position < std::ssize(a_.graph.outputs)) {
        layers.push_back(a_.graph.tensors[a_.source_of[a_.graph.outputs[position]]].producer);
      }
      if (layers.size() >= kLayersTriedPerList) break;
    }
    return layers;
  }

  double input_points(const Operator& a, const Operator& b) const {
    double points = 0;
    int inputs = 0;
    const std::size_t count = std::min(b.inputs.size(), kLayersTriedPerList);
    for (std::size_t position = 0; position < count; ++position) {
      const int tensor = b_.source(b, position);
      if (tensor == kNone || b_.graph.tensors[tensor].is_constant()) continue;
      if (b_.graph.tensors[tensor].is_variable) continue;
      ++inputs;
      const int wanted = a_tensor_of_[tensor];
      const int found = a_.source(a, position);
      if (wanted == kNone) continue;
      if (found == wanted) {
        points += 4;
      } else if (position < 2 && a_.source(a, 1 - position) == wanted) {
        points += 3.5;
      } else if (found != kNone && a_tensor_paired_[found]) {
        points -= 3;
      }
    }
    return inputs == 0 ? 0 : points / inputs;
  }

  void pair_with_best(int b, double least_points) {
    const Operator& op = b_.graph.operators[b];
    const LayerTraits& traits = b_traits_[b];
    const std::vector<int> feeding_alike = by_readers(op);
    std::vector<int> options = feeding_alike;
    for (std::size_t position = 0; position < std::min<std::size_t>(op.inputs.size(), 4);
         ++position) {
      const int tensor = b_.source(op, position);
      if (tensor != kNone && a_tensor_of_[tensor] != kNone) {
        add_unpaired(readers_[a_tensor_of_[tensor]], options);
      }
    }
    for (const std::string* key : {&traits.name, &traits.name_stem, &traits.outline, &op.name}) {
      if (const auto found = alike_.find(*key); found != alike_.end()) {
        add_unpaired(found->second, options);
      }
    }
    std::ranges::sort(options);
    options.erase(std::unique(options.begin(), options.end()), options.end());

    int best = kNone;
    double best_points = 0;
    for (const int a : options) {
      if (a == kNone || a_partner_[a] != kNone || is_conversion(a_.graph.operators[a])) continue;
      const Operator& other = a_.graph.operators[a];
      double points = layer_likeness(other, a_traits_[a], op, traits) + input_points(other, op);
      if (std::ranges::find(feeding_alike, a) != feeding_alike.end()) points += 3;
      if (op.inputs.empty() && other.inputs.empty()) points += 2;
      if (points < least_points || points <= best_points) continue;
      best = a;
      best_points = points;
    }
    if (best == kNone) return;
    a_partner_[best] = b;
    b_partner_[b] = best;
    const auto& outputs = a_.graph.operators[best].outputs;
    for (std::size_t i = 0; i < std::min(outputs.size(), op.outputs.size()); ++i) {
      pair_tensors(outputs[i], op.outputs[i]);
    }
  }

  bool is_related() const {
    const auto has_weights = [](const LayerTraits& traits) { return !traits.outline.empty(); };
    std::ptrdiff_t alike = 0;
    std::ptrdiff_t alike_with_weights = 0;
    for (const int b : b_.layers) {
      const int a = b_partner_[b];
      if (a == kNone || a_.graph.operators[a].name != b_.graph.operators[b].name) continue;
      const bool same_name = !a_traits_[a].name.empty() && a_traits_[a].name == b_traits_[b].name;
      if (!same_name && a_traits_[a].outline != b_traits_[b].outline) continue;
      ++alike;
      if (has_weights(b_traits_[b])) ++alike_with_weights;
    }
    const std::ptrdiff_t with_weights = std::max(std::ranges::count_if(a_traits_, has_weights),
                                                 std::ranges::count_if(b_traits_, has_weights));
    if (with_weights > 0 && 2 * alike_with_weights >= with_weights) return true;
    const std::ptrdiff_t layers = std::max(std::ssize(a_.layers), std::ssize(b_.layers));
    return 2 * alike >= layers && 4 * alike_with_weights >= with_weights;
  }

  const LayerGraph& a_;
  const LayerGraph& b_;
  std::vector<LayerTraits> a_traits_;
  std::vector<LayerTraits> b_traits_;
  std::vector<int> a_partner_;
  std::vector<int> b_partner_;
  std::vector<int> a_tensor_of_;
  std::vector<bool> a_tensor_paired_;
  std::vector<LayerQueue> readers_;
  std::unordered_map<std::string, LayerQueue> alike_;
};

}  // namespace

LayerMatch match_layers(const LayerGraph& reference, const LayerGraph& candidate,
                        std::span<const TensorPair> inputs, const Progress& progress) {
  return LayerMatcher(reference, candidate, inputs).run(progress);
}

}  // namespace litelens
