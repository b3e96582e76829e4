#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "core/model/affine.h"
#include "core/model/model.h"

namespace litelens {

// Stored: the number in the file. Real: dequantized, each value with its own scale.
enum class Reading { Stored, Real };

// Random access to a tensor's values in dense row-major order, whatever their type, packing,
// sparsity and quantization. It copies nothing, is cheap to copy, and is safe to share between
// threads; the model or the bytes must outlive it.
class TensorValues {
 public:
  // A constant. Fails with the reason if it has no readable values.
  TensorValues(const Subgraph& graph, int tensor);

  // Dense values held elsewhere, such as an activation.
  TensorValues(Type type, Shape shape, Bytes data, const Quantization* quantization = nullptr);

  Type type() const { return type_; }
  const Shape& shape() const { return shape_; }
  std::int64_t size() const { return size_; }

  // The values from here on equal the one before. Less than size() only for an abridged constant.
  std::int64_t size_before_repeats() const { return size_ - repeats_; }

  // Whether Real differs from Stored.
  bool is_quantized() const { return scales_per_value_ != nullptr; }

  // Fills `out` from value `start` on. Real values are rounded to float32, as the runtime does. A
  // complex value reads as its magnitude and a string as its length.
  void read(std::int64_t start, std::span<double> out, Reading reading) const;
  double at(std::int64_t index, Reading reading) const;

  // The shortest text that round-trips: exact 64-bit integers, "true", "1+2j", a string's raw
  // bytes.
  std::string text(std::int64_t index, Reading reading) const;

  // Bytes per value in copy_stored(): 2- and 4-bit values are widened to one. 0 for strings.
  std::size_t value_bytes() const;

  // The stored values from `start` on, dense, in their own type, as many as fit into `out`.
  void copy_stored(std::int64_t start, std::span<std::byte> out) const;

  std::string_view string_at(std::int64_t index) const;

  Affine affine_at(std::int64_t index) const;

  // The file bytes behind a run of dense values, for Model::release(). Empty if not contiguous.
  Bytes backing(std::int64_t start, std::int64_t count) const;

 private:
  class ScaleMap;

  std::int64_t stored_position(std::int64_t index) const;

  Type type_;
  Shape shape_;
  std::int64_t size_ = 0;
  std::int64_t repeats_ = 0;
  Bytes data_;
  const Sparsity* sparsity_ = nullptr;
  std::shared_ptr<const ScaleMap> scales_per_value_;
};

}  // namespace litelens
