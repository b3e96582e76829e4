#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/model/model.h"

// The reference kernels of TFLite Micro. All sizes are those of a 32-bit build.
namespace litelens::micro {

struct Kernel {
  std::string_view name;           // As in a rule: a custom operator's begins with "custom:".
  std::string_view resolver_call;  // The method of MicroMutableOpResolver, without "Add".
  std::uint32_t option_bytes = 0;  // Its parsed options.
  std::uint32_t state_bytes = 0;   // What it keeps, whatever its operands.
};

// Null if there is none.
const Kernel* find_kernel(const Operator& op);

// A tensor's size in the arena, where an int4 takes a whole byte. 0 if it has none.
std::uint64_t arena_bytes_of(const Tensor& tensor);
std::uint64_t value_bytes_of(Type type);
std::uint64_t value_count_of(const Tensor& tensor);

}  // namespace litelens::micro
