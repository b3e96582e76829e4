#pragma once

#include <complex>
#include <exception>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/model/tensor.h"

namespace litelens {

// Every array's memory may be read, but not written, this far past its end.
inline constexpr std::size_t kArrayPadding = 64;

// A string element is a pointer to interned text (see Resources), so operators that only move
// values need no special case. Null is the empty string.
using StringHandle = const std::string*;

// Bytes per element while running: 2- and 4-bit values take one byte each, a string is a
// StringHandle, a resource is an int32 id, and a variant has no bytes, only an `object`.
std::size_t element_bytes(Type type);

// Recycles one executor's buffers, most recently used first, since those are still in cache.
class BufferPool;
std::shared_ptr<BufferPool> make_buffer_pool();

// For a rehearsal: an array that asks it for this many bytes or more stays an outline.
std::shared_ptr<BufferPool> make_rehearsal_pool(std::size_t withheld_from);

// Thrown by an outline that is asked for its values. It ends the rehearsal of a kernel.
struct NoValues : std::exception {};

// A tensor's value while a model runs. Copies share their memory, so write only to what you have
// just allocated.
class Array {
 public:
  Array() = default;
  explicit Array(Type type, std::shared_ptr<BufferPool> pool = nullptr,
                 const Quantization* quantization = nullptr);

  // Aligned and padded memory that outlives the array.
  static Array view(Type type, Shape shape, const std::byte* data,
                    const Quantization* quantization = nullptr);

  Type type() const { return type_; }
  const Shape& shape() const { return shape_; }
  int rank() const { return static_cast<int>(shape_.size()); }
  std::int64_t size() const { return size_; }
  bool has_value() const { return data_ != nullptr; }

  // An outline has a shape but no values yet. A kernel that reads its inputs before it allocates a
  // result announces that result first, so that a rehearsal learns its shape.
  bool is_outline() const { return is_outline_; }
  void announce(const Shape& shape);

  // A negative axis counts from the end. Fails if there is no such axis.
  std::int64_t dim(int axis) const;

  // The axis counted from the front. Fails if there is no such axis.
  int resolve_axis(std::int64_t axis) const;

  // Of kind None where the tensor is not quantized.
  const Quantization& quantization() const;

  Bytes bytes() const;

  // Fails unless T is the element type: bool is uint8_t, float16 uint16_t, int4 int8_t.
  template <typename T>
  std::span<const T> values() const {
    require_element(type_of<T>());
    if (is_outline_) throw NoValues();
    return {reinterpret_cast<const T*>(data_), static_cast<std::size_t>(size_)};
  }

  // Any integer or bool array, such as a list of axes.
  std::vector<std::int64_t> integers() const;

  // The only value of an integer or bool array.
  std::int64_t integer() const;

  // Fresh, uninitialized memory. Fails on a negative dimension or past the limits.
  std::span<std::byte> allocate_bytes(const Shape& shape);

  template <typename T>
  std::span<T> allocate(const Shape& shape) {
    require_element(type_of<T>());
    auto* data = reinterpret_cast<T*>(allocate_bytes(shape).data());
    return {data, static_cast<std::size_t>(size_)};
  }

  // Takes another array's memory and object without copying. Types and sizes must agree.
  void share(const Array& source, const Shape& shape);
  void share(const Array& source) { share(source, source.shape()); }

  // An array without a value, drawing on the same pool: for scratch space.
  Array scratch(Type type) const { return Array(type, pool_); }

  void clear();

  // The payload of a variant, such as a tensor list. Allocate the array as a scalar first.
  struct Object {
    virtual ~Object() = default;
  };
  std::shared_ptr<const Object> object;

  template <typename T>
  static constexpr Type type_of() {
    if constexpr (std::is_same_v<T, float>) return Type::Float32;
    if constexpr (std::is_same_v<T, double>) return Type::Float64;
    if constexpr (std::is_same_v<T, std::int8_t>) return Type::Int8;
    if constexpr (std::is_same_v<T, std::uint8_t>) return Type::UInt8;
    if constexpr (std::is_same_v<T, std::int16_t>) return Type::Int16;
    if constexpr (std::is_same_v<T, std::uint16_t>) return Type::UInt16;
    if constexpr (std::is_same_v<T, std::int32_t>) return Type::Int32;
    if constexpr (std::is_same_v<T, std::uint32_t>) return Type::UInt32;
    if constexpr (std::is_same_v<T, std::int64_t>) return Type::Int64;
    if constexpr (std::is_same_v<T, std::uint64_t>) return Type::UInt64;
    if constexpr (std::is_same_v<T, std::complex<float>>) return Type::Complex64;
    if constexpr (std::is_same_v<T, std::complex<double>>) return Type::Complex128;
    if constexpr (std::is_same_v<T, StringHandle>) return Type::String;
    return Type::Unknown;
  }

 private:
  void require_element(Type wanted) const;

  Type type_ = Type::Float32;
  bool is_outline_ = false;
  Shape shape_;
  std::int64_t size_ = 0;
  const std::byte* data_ = nullptr;
  std::shared_ptr<BufferPool> pool_;
  std::shared_ptr<std::byte> memory_;
  const Quantization* quantization_ = nullptr;
};

}  // namespace litelens
