#pragma once

#include <memory>

#include "core/kernels/window.h"

struct xnn_operator;

// The adapter over XNNPACK, whose interface changes between releases. Weights are packed when an
// operator is made. Inputs must be padded as Arrays are, and no size may be 0.
// XNNPACK turns NaN into a bound of its output range. So it gets no activation to apply, and a
// caller that finds an infinite result must compute it again another way.
namespace litelens::xnnpack {

struct OperatorDeleter {
  void operator()(xnn_operator* op) const;
};
using OperatorPtr = std::unique_ptr<xnn_operator, OperatorDeleter>;

class Convolution {
 public:
  struct Channels {
    std::int64_t groups = 1;
    std::int64_t inputs_per_group = 0;
    std::int64_t outputs_per_group = 0;
    bool depthwise = false;  // The filter is 1×H×W×out rather than out×H×W×in.
  };

  Convolution(const Window2d& window, const Channels& channels, const float* filter,
              const float* bias);
  void run(std::int64_t batch, const float* input, float* output);

 private:
  Window2d window_;
  OperatorPtr op_;
};

class FullyConnected {
 public:
  // The weights are outputs×inputs, or inputs×outputs if `inputs_first`.
  FullyConnected(std::int64_t inputs, std::int64_t outputs, const float* weights, bool inputs_first,
                 const float* bias);
  void run(std::int64_t rows, const float* input, float* output);

 private:
  OperatorPtr op_;
};

}  // namespace litelens::xnnpack
