#include "core/model/tensor.h"

#include <algorithm>

namespace litelens {

bool Tensor::is_dynamic() const {
  return std::ranges::any_of(display_shape(), [](std::int64_t size) { return size < 0; });
}

std::uint64_t Tensor::bytes() const {
  return data.empty() ? byte_size(type, shape).value_or(0) : data.size();
}

const Fault* Tensor::blocking_fault() const {
  const auto found = std::ranges::find_if(faults, [](const Fault& fault) {
    return fault.kind != Fault::Kind::BadQuantization &&
           fault.kind != Fault::Kind::WrongQuantizedAxis;
  });
  return found == faults.end() ? nullptr : &*found;
}

}  // namespace litelens
