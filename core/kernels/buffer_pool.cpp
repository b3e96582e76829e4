#include "core/kernels/buffer_pool.h"

#include <algorithm>
#include <new>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/os/os.h"
#include "core/base/text.h"

namespace litelens {
namespace {

constexpr std::align_val_t kBufferAlignment{64};
constexpr std::size_t kMostIdleBlocks = 64;

// Under AddressSanitizer a recycled buffer would hide overruns and stale pointers.
#if defined(__SANITIZE_ADDRESS__) || defined(LITELENS_FUZZING)
constexpr bool kRecycleBuffers = false;
#else
constexpr bool kRecycleBuffers = true;
#endif

void require_within_limit(std::uint64_t bytes) {
  if (bytes > limits::kActivationBytes) {
    fail("its activations need {}, past the limit of {}. Use a smaller input.", human_bytes(bytes),
         human_bytes(limits::kActivationBytes));
  }
}

}  // namespace

std::shared_ptr<std::byte> allocate_buffer(std::size_t bytes) {
  require_within_limit(bytes);
  // Linux grants more than it has, and kills the process when the pages are touched.
  constexpr std::size_t kWorthAsking = std::size_t{128} << 20;
  if (bytes > kWorthAsking && bytes > os::available_memory()) {
    fail(
        "it needs another {}, but only {} of memory is free. Use fewer threads or a smaller input.",
        human_bytes(bytes), human_bytes(os::available_memory()));
  }
  return {static_cast<std::byte*>(::operator new(bytes + kArrayPadding, kBufferAlignment)),
          [](std::byte* memory) { ::operator delete(memory, kBufferAlignment); }};
}

std::shared_ptr<BufferPool> make_buffer_pool() { return std::make_shared<BufferPool>(); }

std::shared_ptr<BufferPool> make_rehearsal_pool(std::size_t withheld_from) {
  return std::make_shared<BufferPool>(withheld_from);
}

std::shared_ptr<std::byte> BufferPool::acquire(std::size_t bytes) {
  Block block;
  {
    const std::scoped_lock lock(mutex_);
    require_within_limit(live_bytes_ + bytes);
    // A small tensor that lives long must not pin a large block.
    const auto fitting = std::find_if(idle_.rbegin(), idle_.rend(), [&](const Block& idle) {
      return idle.capacity >= bytes && idle.capacity <= 4 * bytes + 4096;
    });
    if (fitting == idle_.rend()) {
      block = {allocate_buffer(bytes), bytes};
    } else {
      block = std::move(*fitting);
      idle_.erase(std::next(fitting).base());
      idle_bytes_ -= block.capacity;
    }
    live_bytes_ += block.capacity;
    peak_live_bytes_ = std::max(peak_live_bytes_, live_bytes_);
  }
  std::byte* memory = block.memory.get();
  return {memory, [pool = shared_from_this(), block = std::move(block)](std::byte*) mutable {
            pool->recycle(std::move(block));
          }};
}

void BufferPool::recycle(Block block) {
  const std::scoped_lock lock(mutex_);
  live_bytes_ -= block.capacity;
  if (!kRecycleBuffers) return;
  idle_bytes_ += block.capacity;
  idle_.push_back(std::move(block));
  while (idle_.size() > kMostIdleBlocks || idle_bytes_ > 2 * peak_live_bytes_) {
    idle_bytes_ -= idle_.front().capacity;
    idle_.erase(idle_.begin());
  }
}

}  // namespace litelens
