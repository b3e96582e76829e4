#include "core/analysis/targets/micro/calls.h"

#include "core/base/limits.h"

namespace litelens::micro {
namespace {

class CallWalker {
 public:
  explicit CallWalker(const Model& model)
      : model_(model),
        is_open_(model.subgraphs.size()),
        survey_{std::vector<bool>(model.subgraphs.size())} {}

  CallSurvey survey() && {
    walk(0, 0);
    if (survey_.is_too_large) survey_.reached.assign(survey_.reached.size(), true);
    return std::move(survey_);
  }

 private:
  void walk(int subgraph, int depth) {
    survey_.is_endless = survey_.is_endless || is_open_[subgraph];
    survey_.is_too_large =
        survey_.is_too_large || depth > limits::kSubgraphDepth || repeats_ > kMostRepeatedVisits;
    if (is_open_[subgraph] || survey_.is_too_large) return;
    const Subgraph& graph = model_.subgraphs[subgraph];
    const bool is_repeat = survey_.reached[subgraph];
    survey_.reached[subgraph] = true;
    is_open_[subgraph] = true;
    if (is_repeat) repeats_ += 1 + graph.inputs.size() + graph.outputs.size();
    for (const Operator& op : graph.operators) {
      if (is_repeat) repeats_ += 1 + op.inputs.size() + op.outputs.size();
      for (const int called : op.subgraphs) walk(called, depth + 1);
    }
    is_open_[subgraph] = false;
  }

  const Model& model_;
  std::vector<bool> is_open_;
  CallSurvey survey_;
  std::uint64_t repeats_ = 0;
};

}  // namespace

CallSurvey survey_calls(const Model& model) { return CallWalker(model).survey(); }

}  // namespace litelens::micro
