#pragma once

#include <functional>

#include "core/kernels/math/clamp.h"
#include "core/kernels/product/packed_weights.h"

// The one float matrix product, behind dense layers, convolutions and batched products.
namespace litelens {

// The left side: rows that lie in memory in `pieces` parts of equal length.
struct ProductRows {
  std::size_t count = 0;
  std::size_t pieces = 1;

  // Writes where the pieces of `count` rows from `first` on begin, row after row.
  std::function<void(std::size_t first, std::size_t count, const float** pieces)> locate;
};

// Rows in one piece, `stride` floats apart.
ProductRows strided_rows(const float* values, std::size_t count, std::size_t stride);

// Padded as an Array is.
struct ProductOutput {
  float* values = nullptr;
  std::size_t stride = 0;  // From row to row.
  Clamp clamp;
};

// output = clamp(rows × weights + bias)
void multiply(const ProductRows& rows, const PackedWeights& weights, const ProductOutput& output);

}  // namespace litelens
