#include "ui/compare/twin_scenes.h"

#include <map>
#include <utility>

namespace litelens::ui {
namespace {

void find_nodes_of_pairs(const std::vector<NodePair>& pairs, int graph, int NodePair::* member,
                         TwinScenes::Side& side) {
  const Scene& scene = *side.scene;
  std::map<std::pair<NodeKind, int>, int> ends;
  for (int node = 0; node < scene.node_count(); ++node) {
    if (scene.node(node).is_tensor()) ends[{scene.node(node).kind, scene.node(node).index}] = node;
  }
  side.pair_of_node.assign(scene.node_count(), kNone);
  side.node_of_pair.assign(pairs.size(), kNone);
  for (int index = 0; index < std::ssize(pairs); ++index) {
    const NodePair& pair = pairs[index];
    if (pair.graph != graph || pair.*member == kNone) continue;
    const NodeKind kind = pair.role == NodePair::Role::Input ? NodeKind::Input : NodeKind::Output;
    const int node = pair.role == NodePair::Role::Operator
                         ? scene.visible.node_of_operator[pair.*member]
                         : ends.at({kind, pair.*member});
    side.pair_of_node[node] = index;
    side.node_of_pair[index] = node;
  }
}

Alignment align_partners(const TwinScenes::Side& from, const TwinScenes::Side& to) {
  std::vector<Alignment::Anchor> anchors;
  for (std::size_t pair = 0; pair < from.node_of_pair.size(); ++pair) {
    if (from.node_of_pair[pair] == kNone || to.node_of_pair[pair] == kNone) continue;
    anchors.push_back(
        {from.scene->handle(from.node_of_pair[pair]), to.scene->handle(to.node_of_pair[pair])});
  }
  return Alignment(std::move(anchors));
}

}  // namespace

TwinScenes::TwinScenes(ComparisonPtr compared, NodePairsPtr known, int shown, SceneRequest request,
                       const Progress& progress)
    : comparison(std::move(compared)), pairs(std::move(known)), graph(shown) {
  if (!pairs) {
    pairs = std::make_shared<const std::vector<NodePair>>(compare_nodes(*comparison, progress));
  }
  const GraphPairing& pairing = comparison->graphs[graph];
  for (const int side : {kReferenceSide, kCandidateSide}) {
    const bool is_reference = side == kReferenceSide;
    request.model = is_reference ? comparison->reference : comparison->candidate;
    request.subgraph = is_reference ? pairing.reference_subgraph : pairing.candidate_subgraph;
    sides[side].scene = std::make_shared<const Scene>(request, progress);
    find_nodes_of_pairs(*pairs, graph, is_reference ? &NodePair::reference : &NodePair::candidate,
                        sides[side]);
  }
  for (const int side : {kReferenceSide, kCandidateSide}) {
    sides[side].to_other = align_partners(sides[side], sides[1 - side]);
  }
}

}  // namespace litelens::ui
