#pragma once

#include <memory>

#include "core/predict/predictor.h"

namespace litelens {

// What the answers are printed with.
struct AnswerListing {
  const Predictions& setup;  // From before the run.
  const Dataset& dataset;
  std::vector<int> tensors;  // Further activations.
  std::size_t top = 0;
};

// Prints each answer as it comes, and then what is known of them all.
class AnswerPrinter {
 public:
  virtual ~AnswerPrinter() = default;
  virtual void print(const Answer& answer, std::span<const OutputAnswer> tensors) = 0;
  virtual void finish(const Predictions& all) = 0;
};

std::unique_ptr<AnswerPrinter> answers_as_text(const AnswerListing& listing, bool confusion);
std::unique_ptr<AnswerPrinter> answers_as_csv(const AnswerListing& listing);
std::unique_ptr<AnswerPrinter> answers_as_json(const AnswerListing& listing);

}  // namespace litelens
