#include "core/compare/paired_answers.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/predict/answer_text.h"

namespace litelens {

bool AnswerPair::disagree() const { return !answers_agree(reference, candidate).value_or(true); }

std::vector<const AnswerPair*> PairedAnswers::disagreements_first() const {
  std::vector<const AnswerPair*> ordered;
  for (const bool wanted : {true, false}) {
    for (const auto& pair : pairs) {
      if (pair->disagree() == wanted) ordered.push_back(pair.get());
    }
  }
  return ordered;
}

std::string PairedAnswers::summary() const {
  const std::string samples = counted(pairs.size(), "sample");
  if (pairs.empty() || pairs[0]->reference.kind == OutputKind::Values) {
    return "Both models' outputs for " + samples;
  }
  const auto differing = std::ranges::count_if(pairs, &AnswerPair::disagree);
  if (differing == 0)
    return "The models agree on " + (pairs.size() > 1 ? "all " + samples : samples);
  return fmt::format("The models disagree on {} of {}", with_commas(differing), samples);
}

AnswerPairing::AnswerPairing(const Comparison& comparison, const AnswerOptions& options)
    : reader_(comparison.reference, comparison.main().reference_subgraph, options) {
  const std::vector<int>& theirs = comparison.candidate_graph().outputs;
  const std::vector<TensorPair>& pairs = comparison.main().activations;
  for (const int output : reader_.graph().outputs) {
    const auto partner = std::ranges::find_if(theirs, [&](int tensor) {
      return std::ranges::count(pairs, TensorPair{output, tensor}) != 0;
    });
    if (partner == theirs.end()) {
      partners_.clear();
      return;
    }
    partners_.push_back(partner - theirs.begin());
  }
  Labels labels = reader_.labels(reader_.main_output());
  if (labels.empty()) {
    labels = AnswerReader(comparison.candidate, comparison.main().candidate_subgraph)
                 .labels(partners_[reader_.main_output()]);
  }
  labels_ = std::make_shared<const Labels>(std::move(labels));
}

AnswerPair AnswerPairing::read(const SampleRun& run, std::size_t reference,
                               std::size_t candidate) const {
  std::vector<Array> theirs;
  theirs.reserve(partners_.size());
  for (const std::size_t partner : partners_) theirs.push_back(run.output(partner, candidate));
  const auto main_of = [&](std::span<const Array> outputs) -> OutputAnswer {
    return std::move(
        reader_.read(run.sample(), run.input_shape(), outputs).outputs[reader_.main_output()]);
  };
  return {run.sample(), main_of(run.outputs(reference)), main_of(theirs)};
}

}  // namespace litelens
