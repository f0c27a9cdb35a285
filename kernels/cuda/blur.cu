// Chooses and launches a blur kernel.
#include "kernels/blur.hpp"

#include <algorithm>

#include "kernels/cuda/blur_narrow.cuh"
#include "kernels/cuda/blur_running_box.cuh"
#include "kernels/cuda/blur_translucent.cuh"
#include "kernels/cuda/blur_wide.cuh"
#include "kernels/cuda/check.hpp"
#include "kernels/cuda/occupancy.cuh"

namespace filterscope {
namespace {

using namespace blur_cuda;

template <int kReach>
void blur_narrow(ConstImageView in, ImageView out, const BlurTaps& taps, Stream stream) {
  // Each strip reads kReach rows beyond its ends, so they are as tall as a full GPU allows.
  static const int resident = resident_blocks(narrow_blur_kernel<kReach>, kNarrowWarps * kWarpSize);
  const int across = ceil_div(out.width, kNarrowWarps * kTile);
  const int height = round_up(ceil_div(out.height, std::max(resident / across, 1)), kTile);
  const dim3 grid(across, ceil_div(out.height, height));
  narrow_blur_kernel<kReach><<<grid, dim3(kWarpSize, kNarrowWarps), 0, stream>>>(
      as_words(in), as_words(out), height, {taps, Alpha::opaque});
  check_launch(stream);
}

template <typename From, typename To>
void blur_wide(View<const unsigned> in, View<unsigned> transposed, const WideTaps& taps,
               Stream stream) {
  const dim3 grid(ceil_div(in.width, kWideWarpsAcross * kWideTiles * kTile),
                  ceil_div(in.height, kWideWarpsDown * kTile));
  const dim3 block(kWarpSize, kWideWarpsAcross, kWideWarpsDown);
  wide_blur_kernel<From, To><<<grid, block, 0, stream>>>(in, transposed, taps);
  check_launch(stream);
}

void blur_running_box(ConstImageView in, ImageView out, int radius, CudaContext& context) {
  const int margin = box_margin(radius);
  const auto groups = context.scratch_image<ColumnSums>(
      {ceil_div(in.width + 2 * margin, 4), ceil_div(in.height + 2 * radius, kGroupRows)});
  constexpr int kThreads = 64;
  row_groups_kernel<<<dim3(ceil_div(groups.width, kThreads), groups.height), kThreads, 0,
                      context.stream()>>>(as_words(in), groups, radius);
  check_launch(context.stream());
  const dim3 grid(ceil_div(out.width, kBoxColumns - 2 * margin), ceil_div(out.height, kGroupRows));
  running_box_kernel<<<grid, kBoxThreads, 0, context.stream()>>>(as_words(in), groups, out, radius);
  check_launch(context.stream());
}

void blur_translucent(ConstImageView in, ImageView out, const WideTaps& taps,
                      CudaContext& context) {
  const auto weighted = context.scratch_image<float4>(in.size());
  const dim3 block(16, 16);
  const dim3 grid(ceil_div<int>(in.width, block.x), ceil_div<int>(in.height, block.y));
  translucent_rows_kernel<<<grid, block, 0, context.stream()>>>(in, weighted, taps);
  check_launch(context.stream());
  translucent_columns_kernel<<<grid, block, 0, context.stream()>>>(weighted, out, taps);
  check_launch(context.stream());
}

}  // namespace

void blur(ConstImageView in, ImageView out, Alpha alpha, const BlurTaps& taps,
          CudaContext& context) {
  if (alpha == Alpha::translucent) return blur_translucent(in, out, {taps, alpha}, context);
  const int radius = taps.radius(alpha);
  if (taps.params().kind == BlurKind::box && taps.params().passes == 1 &&
      radius >= kLeastRunningRadius) {
    return blur_running_box(in, out, radius, context);
  }
  if (std::min(in.width, in.height) >= kNarrowLeastSide) {
    if (radius <= 8) return blur_narrow<8>(in, out, taps, context.stream());
    if (radius <= 16) return blur_narrow<16>(in, out, taps, context.stream());
    if (radius <= 24) return blur_narrow<24>(in, out, taps, context.stream());
    if (radius <= 32) return blur_narrow<32>(in, out, taps, context.stream());
    if (radius <= 40) return blur_narrow<40>(in, out, taps, context.stream());
    if (radius <= 48) return blur_narrow<48>(in, out, taps, context.stream());
  }

  const WideTaps wide(taps, alpha);
  const auto transposed = context.scratch_image<unsigned>({in.height, in.width});
  blur_wide<Rgb8, Rgb10>(as_words(in), transposed, wide, context.stream());
  blur_wide<Rgb10, Rgb8>(transposed, as_words(out), wide, context.stream());
}

}  // namespace filterscope
