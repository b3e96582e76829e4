#include "core/kernels/product/product.h"

#include <algorithm>

#include "core/base/checked.h"
#include "core/kernels/product/tiles.h"

namespace litelens {
namespace {

// What may stay in the second-level cache while the other side of the product passes by.
constexpr std::size_t kResidentBytes = 384 * 1024;

// So many inputs are multiplied at a time, while the weights of the next are fetched.
constexpr std::size_t kInputsAtOnce = 512;

std::size_t even_share(std::size_t total, std::size_t most) {
  return ceil_div(total, ceil_div(total, most));
}

std::size_t rows_at_once(const ProductRows& rows, const PackedWeights& weights) {
  if (weights.bytes() <= kResidentBytes) return std::min<std::size_t>(rows.count, 48);
  const std::size_t row_bytes = std::max<std::size_t>(weights.inputs(), 1) * sizeof(float);
  return even_share(rows.count, std::clamp<std::size_t>(kResidentBytes / row_bytes, 100, 400));
}

// Runs `block`, whose rows and output are set, through a whole panel.
void multiply_in_slices(simd::PanelProduct block, const PackedWeights::Panel& panel,
                        std::size_t inputs, Clamp clamp) {
  const float* const* const pieces = block.pieces;
  const std::size_t length = inputs / block.pieces_per_row;
  const std::size_t depth = length > 0 ? even_share(length, kInputsAtOnce) : 0;
  const std::size_t taken = depth == length && depth > 0 ? kInputsAtOnce / depth : 1;
  block.bias = panel.values;
  block.weights = panel.values + panel.width;
  std::size_t piece = 0;
  do {
    block.pieces = pieces + piece;
    block.taken = std::min(taken, block.pieces_per_row - piece);
    block.depth = std::min(depth, length - block.offset);
    const bool ends_pieces = block.offset + block.depth == length;
    if (ends_pieces) piece += block.taken;
    block.clamp = piece == block.pieces_per_row ? clamp : Clamp();
    simd::multiply_panel(block);
    block.offset = ends_pieces ? 0 : block.offset + block.depth;
    block.weights += block.taken * block.depth * panel.width;
    block.bias = nullptr;
  } while (piece < block.pieces_per_row);
}

}  // namespace

ProductRows strided_rows(const float* values, std::size_t count, std::size_t stride) {
  return {count, 1, [values, stride](std::size_t first, std::size_t wanted, const float** pieces) {
            for (std::size_t row = 0; row < wanted; ++row) {
              pieces[row] = values + (first + row) * stride;
            }
          }};
}

void multiply(const ProductRows& rows, const PackedWeights& weights, const ProductOutput& output) {
  if (rows.count == 0) return;
  const std::size_t at_once = rows_at_once(rows, weights);
  std::vector<const float*> pieces(at_once * rows.pieces);
  for (std::size_t first = 0; first < rows.count; first += at_once) {
    const std::size_t count = std::min(at_once, rows.count - first);
    rows.locate(first, count, pieces.data());
    for (const PackedWeights::Panel& panel : weights.panels()) {
      multiply_in_slices({.pieces = pieces.data(),
                          .pieces_per_row = rows.pieces,
                          .rows = count,
                          .columns = panel.outputs,
                          .output = output.values + first * output.stride + panel.first_output,
                          .output_stride = output.stride,
                          .fetch_ahead = first == 0 || weights.bytes() > kResidentBytes},
                         panel, weights.inputs(), output.clamp);
    }
  }
}

}  // namespace litelens
