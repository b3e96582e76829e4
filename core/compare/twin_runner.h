#pragma once

#include <memory>
#include <vector>

#include "core/compare/measurement.h"
#include "core/runtime/executor.h"

namespace litelens {

// What the threads of one measurement share.
struct TwinPlan {
  struct Side {
    ModelPtr model;
    std::shared_ptr<const Program> program;
    std::vector<InputSpec> inputs;
    std::vector<std::size_t> dataset_input;  // By input position.
  };
  Side reference;
  Side candidate;
  std::vector<ActivationError> rows;
  std::vector<int> row_of_candidate;  // By tensor; kNone without a row.
  std::vector<std::vector<int>> rows_of_reference;
  bool histograms = false;
};

// Takes one sample through four runs on the calling thread:
//  1. the reference, keeping its paired activations;
//  2. the candidate, for the accumulated error;
//  3. the candidate, each activation replaced by the reference's once it is measured: own error;
//  4. the reference, each activation replaced by what run 3 made of it: the part of the own error
//     that the rounding of a layer's input brings, and that is not the layer's fault.
class TwinRunner {
 public:
  TwinRunner(const TwinPlan& plan, const Dataset& dataset);

  // By row.
  std::vector<ActivationSums> run(std::size_t sample, const std::stop_token& stop);

 private:
  struct Kept {
    bool is_present = false;
    std::vector<float> exact;
    std::vector<float> rounded;  // By the coarsest of its partners.
    double rounding_noise = 0;
  };
  using Watch = void (TwinRunner::*)(int tensor, Array& value);

  void run_side(const TwinPlan::Side& side, Executor& executor, Watch watch, std::size_t sample,
                const std::stop_token& stop);
  Kept* counterpart(int tensor, const Array& value);

  void keep_reference(int tensor, Array& value);
  void measure_accumulated(int tensor, Array& value);
  void measure_own(int tensor, Array& value);
  void measure_inherited(int tensor, Array& value);

  const TwinPlan& plan_;
  const Dataset& dataset_;
  Executor reference_;
  Executor candidate_;
  std::vector<Sample> inputs_;
  std::vector<Kept> kept_;  // By the reference's tensor.
  std::vector<float> values_;
  std::vector<ActivationSums> sums_;
};

}  // namespace litelens
