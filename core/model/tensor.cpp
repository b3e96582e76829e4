#include "core/model/tensor.h"

#include <algorithm>

namespace litelens {

bool Tensor::is_dynamic() const {
  return std::ranges::any_of(display_shape(), [](std::int64_t size) { return size < 0; });
}

std::uint64_t Tensor::bytes() const {
  if (is_shape_unknown) return 0;
  if (is_abridged) return byte_size(type, shape).value_or(data.size());
  return data.empty() ? byte_size(type, shape).value_or(0) : data.size();
}

const Fault* Tensor::blocking_fault() const {
  const auto found = std::ranges::find_if(faults, [](const Fault& fault) {
    return fault.kind != Fault::Kind::BadQuantization &&
           fault.kind != Fault::Kind::WrongQuantizedAxis;
  });
  return found == faults.end() ? nullptr : &*found;
}

std::string shape_text_of(const Tensor& tensor) {
  return tensor.is_shape_unknown ? "shape unknown" : shape_text(tensor.display_shape());
}

}  // namespace litelens
