#pragma once

namespace filterscope {

inline constexpr int kWarpLanes = 32;

// Calls `visit(i)` in every lane of a warp, in order, for each i below `count` that `matters`. The
// lanes test 32 at a time, and a ballot tells all of them the answers. threadIdx.x is the lane.
template <typename Matters, typename Visit>
__device__ void for_each_that_matters(int count, Matters matters, Visit visit) {
  for (int first = 0; first < count; first += kWarpLanes) {
    const int mine = first + threadIdx.x;
    unsigned votes = __ballot_sync(~0U, mine < count && matters(mine));
    for (; votes != 0; votes &= votes - 1) visit(first + __ffs(votes) - 1);
  }
}

}  // namespace filterscope
