#include "core/edit/for_gpu.h"

#include <algorithm>

#include "core/analysis/targets/gpu/gpu.h"
#include "core/edit/fold_constants.h"
#include "core/edit/gpu_rewrites.h"
#include "core/model/operator_table.h"
#include "core/model/operator_versions.h"

namespace litelens {
namespace {

constexpr std::string_view kOwnVersion = "got an operator code of the version that it needs";
constexpr std::string_view kFolded = "was computed ahead, or had its constants unpacked";
constexpr std::string_view kUnused = "is no longer needed";

// So that neither the file nor the work grows without bound.
bool keeps_its_size(const Subgraph& graph, const Operator& op) {
  constexpr std::uint64_t kMostUnpackedBytes = 64 << 20;
  return has_trait(op, Trait::Reshapes) || has_trait(op, Trait::Permutes) || op.code == Op::CAST ||
         (has_trait(op, Trait::Unpacks) && op.input(0) != kNone &&
          byte_size(Type::Float32, graph.tensors[op.inputs[0]].shape) <= kMostUnpackedBytes);
}

// By the source's numbers.
std::set<int> refused_origins(const Draft& draft, int subgraph, const Progress& progress) {
  const Verdict verdict = predict_gpu(*draft.snapshot(), {progress.stop});
  std::set<int> refused;
  const std::vector<NodeVerdict>& nodes = verdict.subgraphs[subgraph].nodes;
  for (int op = 0; op < std::ssize(nodes); ++op) {
    if (nodes[op].warning) refused.insert(draft.graphs[subgraph].origin(op));
  }
  return refused;
}

// Each refused operator gets a remedy, and the whole is judged. Those that are still refused get
// their next one in a fresh attempt, until they have none left.
class GpuMender {
 public:
  GpuMender(const Draft& start, int subgraph, const Progress& progress)
      : start_(start), subgraph_(subgraph), progress_(progress) {
    for (const int origin : refused_origins(start, subgraph, progress)) next_remedy_[origin] = 0;
    for (const auto rewrites : {shape_rewrites(), formula_rewrites()}) {
      rewrites_.insert(rewrites_.end(), rewrites.begin(), rewrites.end());
    }
  }

  std::pair<Draft, GpuMends> run() {
    while (true) {
      Draft draft = start_;
      std::map<int, std::string_view> done = attempt(draft);
      bool is_final = true;
      for (const int origin : refused_origins(draft, subgraph_, progress_)) {
        if (!done.contains(origin)) continue;
        ++next_remedy_[origin];
        is_final = false;
      }
      if (!is_final) continue;
      const GraphDraft& graph = draft.graphs[subgraph_];
      std::set<int> left;
      for (int op = 0; op < graph.operator_count(); ++op) left.insert(graph.origin(op));
      GpuMends mends;
      for (const auto& [origin, remedy] : next_remedy_) {
        if (!left.contains(origin) && done[origin] != kFolded) done[origin] = kUnused;
        if (!done[origin].empty()) mends[done[origin]].insert(origin);
      }
      return {std::move(draft), std::move(mends)};
    }
  }

 private:
  bool is_open(int origin) const {
    const auto found = next_remedy_.find(origin);
    return found != next_remedy_.end() && found->second <= rewrites_.size();
  }

  // Remedy 0 is only what every attempt does: constants folded, and the version lowered.
  std::map<int, std::string_view> attempt(Draft& draft) {
    GraphDraft& graph = draft.graphs[subgraph_];
    std::map<int, std::string_view> done;
    fold_for_open_nodes(graph, done);
    for (int index = 0; index < graph.operator_count(); ++index) {
      const int origin = graph.origin(index);
      if (!is_open(origin) || !graph.has_source_options(index)) continue;
      if (const int version = least_version(graph.graph(), graph.op(index));
          version < graph.op(index).version) {
        graph.change_operator(index).version = version;
        done[origin] = kOwnVersion;
      }
      std::size_t& remedy = next_remedy_[origin];
      if (remedy == 0 && done.contains(origin)) continue;
      NodeRewrite node(*draft.source, graph, index);
      for (remedy = std::max<std::size_t>(remedy, 1); remedy <= rewrites_.size(); ++remedy) {
        if (rewrites_[remedy - 1].apply(node)) break;
      }
      if (remedy <= rewrites_.size()) done[origin] = rewrites_[remedy - 1].done;
    }
    graph.settle();
    std::map<int, std::string_view> ignored;
    fold_for_open_nodes(graph, ignored);
    return done;
  }

  // A layer reads float16 weights as they are, so those stay small.
  void fold_for_open_nodes(GraphDraft& graph, std::map<int, std::string_view>& done) const {
    const auto wanted = [&](int index) {
      if (!keeps_its_size(graph.graph(), graph.op(index))) return false;
      bool is_wanted = false;
      const auto want_for = [&](int op) {
        if (!is_open(graph.origin(op))) return;
        done.try_emplace(graph.origin(op), kFolded);
        is_wanted = true;
      };
      want_for(index);
      for (const int reader : graph.tensor(graph.op(index).outputs[0]).consumers) {
        if (category_of(graph.op(reader)) != Category::Layer) want_for(reader);
      }
      return is_wanted;
    };
    fold_constants(*start_.source, graph, wanted, progress_);
  }

  const Draft& start_;
  int subgraph_;
  const Progress& progress_;
  std::vector<GpuRewrite> rewrites_;
  std::map<int, std::size_t> next_remedy_;  // By the origins of the refused operators.
};

}  // namespace

GpuMends rewrite_for_gpu(Draft& draft, int subgraph, const Progress& progress) {
  auto [mended, mends] = GpuMender(draft, subgraph, progress).run();
  draft = std::move(mended);
  return std::move(mends);
}

}  // namespace litelens
