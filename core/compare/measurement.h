#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "core/compare/comparison.h"
#include "core/compare/output_error.h"
#include "core/compare/paired_answers.h"
#include "core/compare/twin_histogram.h"
#include "core/dataset/dataset.h"
#include "core/run/run_progress.h"

// What two models do with one dataset.
namespace litelens {

// All that is added up for one pair of activations.
struct ActivationSums {
  ErrorSums accumulated;  // Each model running freely.
  ErrorSums own;          // The candidate's layer fed with the reference's input.
  ErrorSums rounding;     // The reference's values, held in the candidate's type and scale.
  ErrorSums inherited;    // The reference's layer, fed with its own input rounded in that way.

  // The reference's values that lie more than a step outside the range of the candidate's integers.
  std::uint64_t clipped_low = 0;
  std::uint64_t clipped_high = 0;

  OutputSums output;  // Only for a graph output.

  std::uint64_t skipped_samples = 0;  // The two sizes differed.
  TwinHistogram histogram;

  void add(const ActivationSums& other);
};

struct ActivationError {
  Place reference;
  Place candidate;  // Without an operator for a graph input.
  bool is_output = false;
  double step = 0;  // The candidate's scale; 0 unless it has exactly one.
  ActivationSums sums;
  OutputMeaning meaning;

  // The row whose tensor's scale is to blame for most of this one's own error; or kNone.
  int cause = kNone;

  // NaN where they do not apply.
  double clipped_share() const;
  double top1_agreement() const;
};

struct Measurement {
  std::size_t samples = 0;            // So far.
  std::vector<ActivationError> rows;  // Along the candidate's network.

  // Every row once, the culprit first: by the worst own error among the row and those it causes.
  std::vector<int> ranking;

  std::vector<std::string> warnings;

  PairedAnswers answers;  // Empty unless they were asked for, and the outputs have partners.
};

using MeasurementPtr = std::shared_ptr<const Measurement>;

struct MeasureOptions {
  bool dataset_is_for_candidate = false;  // Otherwise it was opened for the reference's inputs.
  bool histograms = false;
  int threads = 0;  // 0: as many as the cores and the free memory allow.
  std::stop_token stop;

  // Both are called on the caller's thread, several times a second.
  std::function<void(const RunProgress&)> on_progress;
  std::function<void(MeasurementPtr)> on_snapshot;

  std::optional<AnswerOptions> answers;  // Keeps both models' answers to every sample.
};

// Blocks until done. State is reset for each sample. The result does not depend on the number of
// threads, and memory grows with the dataset only by the answers.
Measurement measure_error(const Comparison& comparison, const Dataset& dataset,
                          const MeasureOptions& options = {});

bool calls_for_split(const Measurement& measurement);

// Those of both; `measurement` may be null.
std::vector<std::string> comparison_warnings(const Comparison& comparison,
                                             const Measurement* measurement);

// Fails unless the inputs agree and both models can run.
void require_measurable(const Comparison& comparison);

}  // namespace litelens
