#pragma once

#include <stop_token>

#include "core/quantize/patches.h"

namespace litelens {

struct LayerEvidence {
  Patches patches;
  std::span<const Array> exact;    // The layer's input in the float model, by sample.
  std::span<const Array> rounded;  // And as the part that is already quantized gives it.
  double input_step = 0;
};

// How many patches it takes to fit a layer well.
std::size_t patches_wanted(const Layer& layer);

// Integer weights and a bias that, on the rounded inputs, come closest to the float layer on the
// exact ones. With `bias_only`, each weight goes to its nearest step. The result does not depend on
// the number of threads.
IntegerWeights fit_layer(const Layer& layer, const FloatWeights& weights, const ScaleFloor& floor,
                         const LayerEvidence& evidence, bool bias_only, int threads,
                         const std::stop_token& stop);

}  // namespace litelens
