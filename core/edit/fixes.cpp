#include "core/edit/fixes.h"

#include <algorithm>

#include "core/analysis/health/concatenation_checks.h"
#include "core/analysis/health/findings_text.h"
#include "core/analysis/targets/gpu/gpu.h"
#include "core/edit/for_gpu.h"
#include "core/edit/split_outputs.h"

namespace litelens {
namespace {

// The file's own shapes serve where only the batch is open. For other axes they are placeholders.
std::vector<std::string> batch_of_one(const Subgraph& graph) {
  std::vector<std::string> words;
  for (const int input : graph.inputs) {
    const Tensor& tensor = graph.tensors[input];
    if (!tensor.is_dynamic()) continue;
    const Shape& open = tensor.display_shape();
    if (std::count(open.begin() + 1, open.end(), -1) > 0) return {};
    words.push_back(fmt::format("{}{}", graph.inputs.size() == 1 ? "" : fmt::format("{}=", input),
                                fmt::join(tensor.shape, ",")));
  }
  return words;
}

// Rewriting a slice takes a run of it, and a check must stay quick.
bool slices_too_much(const Subgraph& graph) {
  constexpr std::uint64_t kMostSlicedBytes = std::uint64_t{1} << 28;
  std::uint64_t bytes = 0;
  return std::ranges::any_of(graph.operators, [&](const Operator& op) {
    if ((op.code != Op::SLICE && op.code != Op::STRIDED_SLICE) || op.input(0) == kNone)
      return false;
    return (bytes += graph.tensors[op.inputs[0]].bytes()) > kMostSlicedBytes;
  });
}

struct GpuOffer {
  EditRequest request;
  std::set<int> mended;
};

GpuOffer try_for_gpu(const ModelPtr& model, int subgraph, const Progress& progress) {
  GpuOffer offer{{.subgraph = subgraph,
                  .input_shapes = batch_of_one(model->subgraphs[subgraph]),
                  .for_gpu = true}};
  if (slices_too_much(model->subgraphs[subgraph])) return offer;
  try {
    Draft draft(model);
    GraphDraft& graph = draft.graphs[subgraph];
    for (int tensor = 0; tensor < std::ssize(graph.graph().tensors); ++tensor) {
      if (!offer.request.input_shapes.empty()) graph.change_tensor(tensor).shape_signature.reset();
    }
    for (const auto& [done, nodes] : rewrite_for_gpu(draft, subgraph, progress)) {
      offer.mended.insert(nodes.begin(), nodes.end());
    }
  } catch (const Error&) {
    offer.mended.clear();  // It cannot be rewritten, and other findings say why.
  }
  return offer;
}

template <typename FixAt>
void offer_first_fix(const Model& model, Finding& finding, const FixAt& fix_at) {
  for (const Occurrence& occurrence : finding.occurrences) {
    if (finding.fix) return;
    if (occurrence.place.op != kNone) finding.fix = fix_at(occurrence.place);
    if (finding.fix) finding.advice += fix_sentence(model, *finding.fix);
  }
}

}  // namespace

void offer_split(const Model& model, Findings& findings) {
  for (Finding& finding : findings) {
    if (finding.id != kMixedRangesId) continue;
    offer_first_fix(model, finding, [&](const Place& place) -> std::optional<EditRequest> {
      if (!splitting_mends(model.subgraphs[place.subgraph], place.op)) return std::nullopt;
      return EditRequest{.subgraph = place.subgraph, .split_outputs = true};
    });
  }
}

void offer_target_fixes(const ModelPtr& model, const Target& target, Findings& findings,
                        const Progress& progress) {
  if (&target != &gpu_target()) return;
  // Each try judges the whole model, so only the graphs that an app calls get one.
  std::map<int, std::optional<GpuOffer>> offers{{0, std::nullopt}};
  for (const Signature& signature : model->signatures) offers[signature.subgraph];
  for (Finding& finding : findings) {
    if (finding.kind != FindingKind::Target || finding.severity == Severity::Note) continue;
    offer_first_fix(*model, finding, [&](const Place& place) -> std::optional<EditRequest> {
      if (!offers.contains(place.subgraph)) return std::nullopt;
      std::optional<GpuOffer>& offer = offers.at(place.subgraph);
      if (!offer) offer = try_for_gpu(model, place.subgraph, progress);
      return offer->mended.contains(place.op) ? std::optional(offer->request) : std::nullopt;
    });
  }
}

}  // namespace litelens
