// Reverses each row a vector at a time; a lane is a pixel. Memory bandwidth bounds the speed.
#include "kernels/flip.hpp"

#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/flip.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {
namespace {

void flip_row(const Rgba* in, Rgba* out, int width) {
  int x = 0;
  for (; x + kLanes <= width; x += kLanes) {
    store_pixels(hn::Reverse(kInts, load_pixels(in + width - kLanes - x)), out + x);
  }
  for (; x < width; ++x) out[x] = in[width - 1 - x];
}

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

HWY_EXPORT(flip_row);

void flip(ConstImageView in, ImageView out, CpuContext& /*context*/) {
  parallel_rows(out.height, [&](int y) {
    HWY_DYNAMIC_DISPATCH(flip_row)(in.row(y), out.row(y), in.width);
  });
}

}  // namespace filterscope
#endif
