#pragma once

#include "core/compare/output_error.h"
#include "core/quantize/calibration.h"

namespace litelens {

struct OutputAgreement {
  OutputMeaning meaning;
  ErrorSums whole;
  OutputSums sums;
};

struct Agreement {
  std::size_t samples = 0;
  std::vector<OutputAgreement> outputs;
  std::optional<std::string> skipped;  // The warning on samples that could not be read.

  // The mean SQNR of the outputs, each by its worst part.
  double score_db() const;
};

// Runs both on the samples. The result's inputs and outputs have the source's types and numbers.
Agreement measure_agreement(const CompiledModel& source, const ModelPtr& result,
                            const SampleSet& set);

}  // namespace litelens
