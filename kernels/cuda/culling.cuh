#pragma once

#include "kernels/cuda/warp.cuh"

namespace filterscope {

// Calls `visit(i)` in every lane of a warp, in order, for each i below `count` that `matters`. The
// lanes test 32 at a time, and a ballot tells all of them the answers. threadIdx.x is the lane.
template <typename Matters, typename Visit>
__device__ void for_each_that_matters(int count, Matters matters, Visit visit) {
  for (int first = 0; first < count; first += kWarpSize) {
    const int mine = first + threadIdx.x;
    unsigned votes = __ballot_sync(kAllLanes, mine < count && matters(mine));
    for (; votes != 0; votes &= votes - 1) visit(first + __ffs(votes) - 1);
  }
}

}  // namespace filterscope
