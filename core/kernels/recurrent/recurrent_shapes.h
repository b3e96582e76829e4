#pragma once

#include "core/kernels/kernel.h"

// For the float and integer kernels alike. Each fails unless the input, weights, biases and state
// fit one another, and then announces the results.
namespace litelens::kernels {

void announce_lstm(const Node& node);
void announce_rnn(const Node& node);
void announce_svdf(const Node& node);

}  // namespace litelens::kernels
