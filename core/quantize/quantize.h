#pragma once

#include <filesystem>
#include <map>

#include "core/quantize/agreement.h"
#include "core/quantize/integer_choice.h"

namespace litelens {

// How the ranges and the weights came about.
enum class Method {
  WeightsOnly,
  MinMax,
  Clipped,    // Least-error ranges from a profile.
  Fitted,     // Least-error ranges and fitted layers.
  Equalized,  // The same, after evening out the channels.
};

struct QuantizeResult {
  ModelPtr source;
  ModelPtr model;  // As it was written.
  QuantizeOptions options;
  Method method = Method::WeightsOnly;
  std::size_t calibration_samples = 0;

  // Nothing without a dataset. With a single sample, it is the one that was calibrated on.
  std::optional<Agreement> agreement;
  bool was_held_back = false;
  std::optional<double> minmax_score_db;  // If plain ranges were tried as well.

  // The source's operators in the chosen subgraph, by cause.
  std::map<FloatCause, std::set<int>> float_nodes;
  std::size_t float_subgraphs = 0;  // Others, which were left alone.

  std::vector<std::string> warnings;
};

inline std::string quantized_suffix(Scheme scheme) {
  return "_" + std::string(scheme_name(scheme)) + ".tflite";
}

// Fails on what can be told without the samples: a model that is already quantized, damaged or
// cannot run, and options that do not go together.
void require_quantizable(const Model& source, const QuantizeOptions& options, bool has_dataset);

// Writes the whole result to `output`, or nothing. `dataset` was opened for the subgraph's inputs,
// or is null. The bytes depend on neither the run nor the number of threads.
QuantizeResult quantize_model(const ModelPtr& source, const Dataset* dataset,
                              const QuantizeOptions& options, const std::filesystem::path& output,
                              const QuantizeListener& listener = {});

}  // namespace litelens
