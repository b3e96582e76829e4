#pragma once

#include <memory>
#include <vector>

#include "core/compare/harmless_clipping.h"
#include "core/compare/measurement.h"
#include "core/run/runner.h"

namespace litelens {

// What the threads of one measurement share.
struct TwinPlan {
  std::vector<ActivationError> rows;
  std::vector<int> row_of_candidate;  // By tensor; kNone without a row.
  std::vector<std::vector<int>> rows_of_reference;

  // By row: what the candidate's channels are multiplied by on purpose. Mostly empty.
  std::vector<std::vector<float>> gains;

  std::vector<HarmlessClipping> clipping;  // By row.

  bool histograms = false;
  std::optional<AnswerPairing> answers;
};

// The graphs of a measurement, in the order in which the runner gets them.
inline constexpr std::size_t kReferenceGraph = 0;
inline constexpr std::size_t kCandidateGraph = 1;

// Takes one sample through four runs on the calling thread:
//  1. the reference, keeping its paired activations;
//  2. the candidate, for the accumulated error;
//  3. the candidate, each activation replaced by the reference's once it is measured: own error;
//  4. the reference, each activation replaced by what run 3 made of it: the part of the own error
//     that the rounding of a layer's input brings, and that is not the layer's fault.
class TwinRunner : public SampleObserver {
 public:
  // Its commits add to `total`.
  TwinRunner(const TwinPlan& plan, Measurement& total);

  void begin(std::size_t sample) override;
  void on_tensor(int tensor, Array& value) override { (this->*watch_)(tensor, value); }
  Commit finish(SampleRun& run) override;

 private:
  struct Kept {
    bool is_present = false;
    std::vector<float> exact;
    std::vector<float> rounded;  // By the coarsest of its partners.
    double rounding_noise = 0;
  };
  using Watch = void (TwinRunner::*)(int tensor, Array& value);

  Kept* counterpart(int tensor, const Array& value);

  // Into `values_`, as the reference would hold them.
  void read_candidate(int row, const Array& value);

  // The other way. Valid until the next call.
  std::span<const float> as_candidate_holds(int row, const std::vector<float>& reference);

  void keep_reference(int tensor, Array& value);
  void measure_accumulated(int tensor, Array& value);
  void measure_own(int tensor, Array& value);
  void measure_inherited(int tensor, Array& value);

  const TwinPlan& plan_;
  Measurement& total_;
  Watch watch_ = nullptr;
  std::vector<Kept> kept_;  // By the reference's tensor.
  std::vector<float> values_;
  std::vector<float> gained_;
  std::vector<ActivationSums> sums_;
};

}  // namespace litelens
