#pragma once

#include "core/compare/comparison.h"
#include "core/predict/answer_reader.h"
#include "core/run/sample_run.h"

namespace litelens {

// What the two models answered to one sample, in the reference's main output.
struct AnswerPair {
  std::size_t sample = 0;
  OutputAnswer reference;
  OutputAnswer candidate;

  // They lead with different classes. Plain values never do.
  bool disagree() const;
};

struct PairedAnswers {
  std::shared_ptr<const Labels> labels;
  std::vector<std::shared_ptr<const AnswerPair>> pairs;  // Ascending by sample.

  // The disagreements first, and otherwise in order.
  std::vector<const AnswerPair*> disagreements_first() const;

  // "The models disagree on 3 of 200 samples"
  std::string summary() const;
};

// Reads the candidate's outputs as it does their partners in the reference.
class AnswerPairing {
 public:
  // Fails if the label file does not fit.
  AnswerPairing(const Comparison& comparison, const AnswerOptions& options);

  // False if one of the reference's outputs has no partner.
  bool is_possible() const { return !partners_.empty(); }
  const std::shared_ptr<const Labels>& labels() const { return labels_; }

  AnswerPair read(const SampleRun& run, std::size_t reference, std::size_t candidate) const;

 private:
  AnswerReader reader_;
  std::vector<std::size_t> partners_;
  std::shared_ptr<const Labels> labels_;
};

}  // namespace litelens
