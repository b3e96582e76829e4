#pragma once

#include <exception>
#include <vector>

#include "core/base/error.h"
#include "core/dataset/input_spec.h"

namespace litelens {

// For two models that share a dataset: open(inputs) for the first one's, or else for the second
// one's, as for raw int8 files beside a float reference. If the samples fit neither, the first
// one's error is thrown. `took_second` says which it was.
template <typename Open>
auto open_for_either(const std::vector<InputSpec>& first, const std::vector<InputSpec>& second,
                     bool& took_second, Open open) {
  took_second = false;
  try {
    return open(first);
  } catch (const Error&) {
    const std::exception_ptr for_first = std::current_exception();
    try {
      auto opened = open(second);
      took_second = true;
      return opened;
    } catch (const Error&) {
      std::rethrow_exception(for_first);
    }
  }
}

}  // namespace litelens
