#pragma once

#include <vector>

#include "core/kernels/quantized/products.h"
#include "core/kernels/quantized/weights.h"

namespace litelens::quantized {

// Where a matrix lies among a tensor's values.
struct MatrixLayout {
  std::int64_t units = 0;
  std::int64_t depth = 0;
  std::int64_t first = 0;
  std::int64_t unit_stride = depth;
  std::int64_t depth_stride = 1;
};

// Weights in the order that multiply_panels() reads them.
class PackedMatrix {
 public:
  PackedMatrix(const Weights& weights, const MatrixLayout& layout);

  std::int64_t units() const { return units_; }
  std::int64_t depth() const { return depth_; }

  // For 8-bit steps and weights.
  void multiply(const ProductRows& rows) const;

  // For 16 bits on either side: adds to `out`, which has the rows' out_stride.
  void multiply_wide(const ProductRows& rows, double* out,
                     std::vector<std::int32_t>& scratch) const;

 private:
  Panels panels(bool of_bytes, std::int64_t first_pair, std::int64_t pairs) const;

  std::int64_t units_;
  std::int64_t depth_;
  std::int64_t pairs_;
  std::int64_t width_;

  // Symmetric 8-bit weights take bytes, and others words. 16-bit weights take both: their high and
  // their low byte.
  std::vector<std::int8_t> bytes_;
  std::vector<std::int16_t> words_;
};

// The sums of a few output rows: in 32 bits, or as doubles for 16-bit operands.
class Sums {
 public:
  explicit Sums(bool wide) : is_wide_(wide) {}

  // Starts anew. Before products that add, call clear() too.
  void resize(std::int64_t count);
  void clear();

  // The sums of row r go to offset + r × out_stride; the rows' own `out` is not used.
  void multiply(const PackedMatrix& matrix, ProductRows rows, std::int64_t offset = 0);

  // After writing to narrow() directly.
  void widen();

  bool is_wide() const { return is_wide_; }
  std::int32_t* narrow() { return narrow_.data(); }
  const std::int32_t* narrow() const { return narrow_.data(); }
  const double* wide() const { return wide_.data(); }

 private:
  bool is_wide_;
  std::int64_t count_ = 0;
  std::vector<std::int32_t> narrow_;
  std::vector<double> wide_;
};

// How many rows to take at once, so that their sums stay in cache and weights are still reused.
std::int64_t rows_per_block(std::int64_t units);

}  // namespace litelens::quantized
