#pragma once

#include <cstddef>

#include "core/kernels/math/clamp.h"

// Winograd's transforms along one row of one tile, over all channels. These fill whole vectors.
namespace litelens::simd {

struct WinogradInput {
  const float* pixels[4];  // A row of the tile, and the row to add to it.
  const float* others[4];
  float others_sign;
  std::size_t channels;
  float* terms;  // Four vectors of channels, `step` apart.
  std::size_t step;
};
void transform_input(const WinogradInput& row);

struct WinogradOutput {
  const float* products;  // Four vectors of channels, `step` apart.
  std::size_t step;
  float sign;
  std::size_t channels;
  const float* bias;  // Null to add to what the pixels hold.
  float* pixels[2];   // The second is null past the image's edge.
  Clamp clamp;
};

// False if a sum is not finite.
bool transform_output(const WinogradOutput& row);

}  // namespace litelens::simd
