#pragma once

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace litelens::os {

// glibc otherwise keeps freed blocks of up to 32 MB for the thread that made them, and each job of
// the window has a thread of its own.
inline void give_back_large_blocks() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 4 << 20);
#endif
}

}  // namespace litelens::os
