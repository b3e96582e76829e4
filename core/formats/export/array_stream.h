#pragma once

#include <functional>

#include "core/base/progress.h"
#include "core/model/tensor_values.h"

namespace litelens {

// Counts the values that one export has written, and keeps its resident memory flat.
struct ExportMeter {
  const Model& model;
  const Progress& progress;
  std::uint64_t total = 0;
  std::uint64_t done = 0;

  void advance(const TensorValues& values, std::int64_t start, std::int64_t count);
};

// Values as a dense array of a type that NumPy has. Real values are float32; 2- and 4-bit integers
// widen to 8 bits; bfloat16 and float8 widen to float32; strings are padded with NULs to one width.
class ArrayStream {
 public:
  ArrayStream(TensorValues values, Reading reading);

  const TensorValues& values() const { return values_; }
  Type type() const { return type_; }
  std::size_t item_bytes() const { return item_bytes_; }
  std::uint64_t total_bytes() const { return item_bytes_ * values_.size(); }

  // How many values to ask for at a time.
  std::int64_t piece_values() const;

  // Valid until the next call.
  Bytes piece(std::int64_t start, std::int64_t count);

  std::string npy_header() const { return npy_header(values_.shape()); }
  std::string npy_header(const Shape& shape) const;

  // The header, then the values.
  void write_npy(const std::function<void(Bytes)>& write, ExportMeter& meter);

 private:
  TensorValues values_;
  Reading reading_;
  Type type_;
  std::size_t item_bytes_ = 1;
  bool converts_ = false;
  std::vector<std::byte> piece_;
};

}  // namespace litelens
