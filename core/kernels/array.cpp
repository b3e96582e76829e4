#include "core/kernels/array.h"

#include "core/base/checked.h"
#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/kernels/buffer_pool.h"

namespace litelens {
namespace {

// The C++ type that holds an element while running.
Type storage_type(Type type) {
  switch (type) {
    case Type::Bool:
    case Type::UInt4:
    case Type::Float8E4M3FN:
    case Type::Float8E5M2:
      return Type::UInt8;
    case Type::Int4:
    case Type::Int2:
      return Type::Int8;
    case Type::Float16:
    case Type::BFloat16:
      return Type::UInt16;
    case Type::Resource:
      return Type::Int32;
    default:
      return type;
  }
}

std::int64_t valid_count(const Shape& shape) {
  const auto count = element_count(shape);
  require(shape.size() <= limits::kTensorRank, "a rank of {} is past the limit of {}", shape.size(),
          limits::kTensorRank);
  if (!count) fail("the shape {} is negative or too large", shape_text(shape));
  return *count;
}

template <typename T>
std::vector<std::int64_t> widened(const Array& array) {
  const auto values = array.values<T>();
  return std::vector<std::int64_t>(values.begin(), values.end());
}

}  // namespace

std::size_t element_bytes(Type type) {
  return type == Type::String ? sizeof(StringHandle) : type_bits(storage_type(type)) / 8;
}

Array::Array(Type type, std::shared_ptr<BufferPool> pool, const Quantization* quantization)
    : type_(type), pool_(std::move(pool)), quantization_(quantization) {}

Array Array::view(Type type, Shape shape, const std::byte* data, const Quantization* quantization) {
  Array array(type, nullptr, quantization);
  array.size_ = valid_count(shape);
  array.shape_ = std::move(shape);
  array.data_ = data;
  return array;
}

int Array::resolve_axis(std::int64_t axis) const {
  if (axis < -rank() || axis >= rank()) {
    fail("a tensor of shape {} has no axis {}", shape_text(shape_), axis);
  }
  return static_cast<int>(axis < 0 ? axis + rank() : axis);
}

std::int64_t Array::dim(int axis) const { return shape_[resolve_axis(axis)]; }

const Quantization& Array::quantization() const {
  static const Quantization none;
  return quantization_ != nullptr ? *quantization_ : none;
}

Bytes Array::bytes() const {
  if (is_outline_) throw NoValues();
  return {data_, static_cast<std::size_t>(size_) * element_bytes(type_)};
}

std::vector<std::int64_t> Array::integers() const {
  switch (storage_type(is_float(type_) ? Type::Unknown : type_)) {
    case Type::Int8:
      return widened<std::int8_t>(*this);
    case Type::UInt8:
      return widened<std::uint8_t>(*this);
    case Type::Int16:
      return widened<std::int16_t>(*this);
    case Type::UInt16:
      return widened<std::uint16_t>(*this);
    case Type::Int32:
      return widened<std::int32_t>(*this);
    case Type::UInt32:
      return widened<std::uint32_t>(*this);
    case Type::Int64:
      return widened<std::int64_t>(*this);
    case Type::UInt64:
      return widened<std::uint64_t>(*this);
    default:
      fail("it needs integers where it got {}", type_name(type_));
  }
}

std::int64_t Array::integer() const {
  if (size_ != 1) fail("it needs one value where it got the shape {}", shape_text(shape_));
  return integers().front();
}

void Array::announce(const Shape& shape) {
  const std::int64_t count = valid_count(shape);
  clear();
  shape_ = shape;
  size_ = count;
  is_outline_ = true;
}

std::span<std::byte> Array::allocate_bytes(const Shape& shape) {
  const std::int64_t count = valid_count(shape);
  const std::size_t bytes = count * element_bytes(type_);
  if (pool_ && pool_->withholds(bytes)) {
    announce(shape);
    throw NoValues();
  }
  is_outline_ = false;
  memory_ = pool_ ? pool_->acquire(bytes) : allocate_buffer(bytes);
  data_ = memory_.get();
  shape_ = shape;
  size_ = count;
  object = nullptr;
  return {memory_.get(), bytes};
}

void Array::share(const Array& source, const Shape& shape) {
  if (source.type_ != type_) {
    fail("it got {} where it needs {}", type_name(source.type_), type_name(type_));
  }
  require(source.has_value() || source.is_outline_, "it reads a tensor that has no value yet");
  if (valid_count(shape) != source.size_) {
    fail("the shape {} cannot become {}", shape_text(source.shape_), shape_text(shape));
  }
  shape_ = shape;
  size_ = source.size_;
  is_outline_ = source.is_outline_;
  data_ = source.data_;
  memory_ = source.memory_;
  object = source.object;
}

void Array::clear() {
  is_outline_ = false;
  data_ = nullptr;
  size_ = 0;
  memory_ = nullptr;
  object = nullptr;
}

void Array::require_element(Type wanted) const {
  if (storage_type(type_) != wanted) [[unlikely]] {
    fail("it got {} where it needs {}", type_name(type_), type_name(wanted));
  }
}

}  // namespace litelens
