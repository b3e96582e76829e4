#include "core/model/shape.h"

#include "core/base/checked.h"
#include "core/base/limits.h"

namespace litelens {

std::optional<std::int64_t> element_count(const Shape& shape) {
  // Zeros are left out of the product, so that every partial product of a valid shape is in range.
  std::int64_t count = 1;
  bool empty = false;
  for (const std::int64_t size : shape) {
    if (size == 0) {
      empty = true;
      continue;
    }
    const auto product = checked_mul(count, size);
    if (size < 0 || !product || *product > limits::kTensorValues) return std::nullopt;
    count = *product;
  }
  return empty ? 0 : count;
}

std::optional<std::uint64_t> byte_size(Type type, const Shape& shape) {
  const auto count = element_count(shape);
  if (!count || type_bits(type) == 0) return std::nullopt;
  return ceil_div<std::int64_t>(*count * type_bits(type), 8);
}

std::string shape_text(const Shape& shape) {
  if (shape.empty()) return "scalar";
  std::string text;
  for (const std::int64_t size : shape) {
    if (!text.empty()) text += "×";
    text += size == -1 ? "?" : std::to_string(size);
  }
  return text;
}

}  // namespace litelens
