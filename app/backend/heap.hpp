#pragma once

#include <malloc.h>

namespace filterscope {

// Call it before any thread starts. glibc would give each thread a heap of its own, and each heap
// would keep a few frames' worth of memory after its source had closed: over 100 MB on 16 cores.
inline void share_one_heap() {
  mallopt(M_ARENA_MAX, 1);
}

}  // namespace filterscope
