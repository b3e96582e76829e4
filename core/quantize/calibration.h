#pragma once

#include <optional>
#include <vector>

#include "core/dataset/dataset.h"
#include "core/profile/profile.h"
#include "core/quantize/options.h"
#include "core/run/runner.h"

// What the samples tell of a float graph's activations.
namespace litelens {

// Some of a dataset's samples, and how to run them.
struct SampleSet {
  const Dataset& dataset;
  std::vector<std::size_t> samples;  // Ascending, and not empty.
  const QuantizeOptions& options;
  const QuantizeListener& listener;

  RunOptions run_options() const { return {options.threads, options.keep_state, samples}; }
  RunListener run_listener(std::string_view stage) const;
};

struct SampleSplit {
  std::vector<std::size_t> calibration;
  std::vector<std::size_t> held_back;  // Empty if there is only one sample.
};

// A fifth is held back, but no more than scoring needs: evenly spread, since datasets are often
// sorted by class, or from the end if each sample follows from the one before.
SampleSplit split_samples(std::size_t count, bool in_order);

// What a histogram does not show of a tensor.
struct Extremes {
  std::vector<float> channel_min;  // Along the last axis; empty if its length varies.
  std::vector<float> channel_max;
  std::vector<float> lowest;  // The most extreme of the samples' minima and maxima, those first.
  std::vector<float> highest;
  float lowest_peak = 0;        // Of the maxima along the last axis. Only for what a SOFTMAX reads.
  std::size_t most_values = 0;  // In one sample.
};

struct Calibration {
  Profile profile;
  std::vector<Extremes> extremes;  // By tensor. Empty for plain ranges and imported profiles.
};

// Fails on a sample that holds NaN or infinity, or that makes an output NaN.
Calibration calibrate(const ModelPtr& model, const SampleSet& set, bool with_extremes);

// Fails if it does not fit the model.
Calibration calibration_from_profile(const Model& source, const QuantizeOptions& options);

// That check of one sample, for the observer of another run.
void require_finite_input(const Subgraph& graph, int tensor, const Array& value);
void require_no_nan_output(const Subgraph& graph, SampleRun& run, const Dataset& dataset);

}  // namespace litelens
