#pragma once

#include <cstddef>
#include <span>

#include "core/kernels/math/clamp.h"

// The innermost loops of the matrix product, which keep a tile of the output in registers.
namespace litelens::simd {

struct TileLimits {
  std::size_t lanes = 0;    // Floats in a vector.
  std::size_t vectors = 0;  // Across the widest tile.
};
TileLimits tile_limits();

// Some rows of the input times some rows of one panel of PackedWeights. An input row comes in
// pieces of equal length, as a convolution's patch comes in taps.
struct PanelProduct {
  const float* const* pieces = nullptr;  // Those of the first row.
  std::size_t pieces_per_row = 0;
  std::size_t rows = 0;

  // The part of each row to multiply: `depth` values from `offset` in each of `taken` pieces.
  std::size_t taken = 0;
  std::size_t offset = 0;
  std::size_t depth = 0;

  const float* weights = nullptr;
  const float* bias = nullptr;  // Null to add to what the output holds.
  std::size_t columns = 0;
  Clamp clamp;
  float* output = nullptr;
  std::size_t output_stride = 0;

  // Whether to fetch the weights that follow these from memory meanwhile.
  bool fetch_ahead = false;
};

// Each sum starts at the bias and takes its terms in order, whatever tile it falls in.
void multiply_panel(const PanelProduct& product);

// outputs[r][n] = inputs[r] · weights[n], with `count` rows of `depth` weights read in place, and
// only once for all the inputs. A result does not depend on the other inputs.
void multiply_in_place(std::span<const float* const> inputs, const float* weights,
                       std::size_t depth, std::size_t count, float* const* outputs);

}  // namespace litelens::simd
