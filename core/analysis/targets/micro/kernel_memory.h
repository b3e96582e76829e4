#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/analysis/targets/operands.h"

namespace litelens::micro {

// No 32-bit device has as much. Larger sizes are cut to it, so that no sum overflows.
inline constexpr std::uint64_t kAddressableBytes = std::uint64_t{1} << 32;

// What the runtime aligns its buffers to.
inline constexpr std::uint64_t kBufferAlignment = 16;

constexpr std::uint64_t aligned_up(std::uint64_t bytes, std::uint64_t to = kBufferAlignment) {
  return (bytes + to - 1) / to * to;
}

// What one operator asks of the arena beyond its Kernel's fixed sizes.
struct KernelMemory {
  std::uint64_t kept = 0;              // In the tail; a multiple of the alignment.
  std::vector<std::uint64_t> scratch;  // In the head while it runs, in the order asked for.
  std::uint64_t borrowed = 0;          // At most this much, while it is being prepared.

  // Of its output, where it does not go by the stored shape.
  std::optional<std::uint64_t> result_bytes;
};

KernelMemory kernel_memory(const Operands& node);

// Whether a library built with USE_TFLM_COMPRESSION unpacks this input.
bool unpacks_compressed(const Operator& op, int position);

}  // namespace litelens::micro
