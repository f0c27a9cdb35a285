// Chooses and launches a blur kernel.
#include "filterscope/blur.hpp"

#include <algorithm>

#include "kernels/cuda/blur_narrow.cuh"
#include "kernels/cuda/blur_running_box.cuh"
#include "kernels/cuda/blur_scalar.cuh"
#include "kernels/cuda/blur_translucent.cuh"
#include "kernels/cuda/blur_wide.cuh"
#include "kernels/cuda/launch.hpp"
#include "kernels/cuda/occupancy.cuh"
#include "kernels/cuda/tensor_cores.hpp"

namespace filterscope {
namespace {

using namespace blur_cuda;

template <AnyPixel Pixel>
using FormatOf = std::conditional_t<kIsDeep<Pixel>, Rgb16, Rgb8>;

// A narrow blur keeps more in registers the further it reaches, and they hold no more than this.
template <AnyPixel Pixel>
constexpr int kMostNarrowReach = kIsDeep<Pixel> ? 32 : 48;

// Takes the least reach, from kReach up, that holds the taps.
template <int kReach, AnyPixel Pixel>
void blur_narrow(InputView<Pixel> in, View<Pixel> out, const BlurTaps& taps, CudaContext& context) {
  if constexpr (kReach < kMostNarrowReach<Pixel>) {
    if (taps.radius(Alpha::opaque) > kReach) return blur_narrow<kReach + 8>(in, out, taps, context);
  }
  const auto kernel = narrow_blur_kernel<FormatOf<Pixel>, kReach>;
  // Each strip reads kReach rows beyond its ends, so they are as tall as a full GPU allows.
  static const int resident = resident_blocks(kernel, kNarrowWarps * kWarpSize);
  const int across = ceil_div(out.width, kNarrowWarps * kTile);
  const int height = round_up(ceil_div(out.height, std::max(resident / across, 1)), kTile);
  const dim3 grid(across, ceil_div(out.height, height));
  launch(context, kernel, {"narrow_blur", grid, dim3(kWarpSize, kNarrowWarps), out}, as_words(in),
         as_words(out), height, {taps, Alpha::opaque});
}

template <typename From, typename To>
void blur_wide(View<const typename From::Word> in, View<typename To::Word> transposed,
               const WideTaps& taps, CudaContext& context) {
  const dim3 grid(ceil_div(in.width, kWideWarpsAcross * kWideTiles * kTile),
                  ceil_div(in.height, kWideWarpsDown * kTile));
  const dim3 block(kWarpSize, kWideWarpsAcross, kWideWarpsDown);
  launch(context, wide_blur_kernel<From, To>, {"wide_blur", grid, block, in}, in, transposed, taps);
}

// Takes the least reach, from kReach up, that holds the taps.
template <typename Down, typename Along, int kReach, int kMostReach = Along::kMostReach,
          int kStep = Along::kReachStep, AnyPixel Pixel>
void blur_scalar_narrow(InputView<Pixel> in, View<Pixel> out, const BlurTaps& taps,
                        CudaContext& context) {
  if constexpr (kReach < kMostReach) {
    if (taps.radius(Alpha::opaque) > kReach)
      return blur_scalar_narrow<Down, Along, kReach + kStep, kMostReach, kStep>(in, out, taps,
                                                                                context);
  }
  const auto kernel = scalar_narrow_kernel<Down, Along, kReach>;
  static const int resident = resident_blocks(kernel, kStripColumns);
  const int across = ceil_div(out.width, strip_width(kReach, Down::kRun));
  const int height = round_up(ceil_div(out.height, std::max(resident / across, 1)), Down::kRun);
  const dim3 grid(across, ceil_div(out.height, height));
  launch(context, kernel, {"scalar_narrow", grid, kStripColumns, out}, as_words(in), as_words(out),
         height, NarrowTable<Down, kReach>(taps), NarrowTable<Along, kReach>(taps));
}

template <typename First, typename Second, int kLeastReach = First::kReachStep, AnyPixel Pixel>
void blur_scalar(InputView<Pixel> in, View<Pixel> out, const BlurTaps& taps, CudaContext& context) {
  const int radius = taps.radius(Alpha::opaque);
  if (radius <= First::kMostReach)
    return blur_scalar_narrow<First, Second, kLeastReach>(in, out, taps, context);
  const TapTable first = First::table(taps, radius), second = Second::table(taps, radius);
  const auto* const table = reinterpret_cast<const uint4*>(context.upload(std::span(first.words)));
  const auto pass = [&](auto kernel, View<const Word<Pixel>> from, View<Word<Pixel>> to,
                        float normaliser) {
    const dim3 grid(ceil_div(from.width, kWarpSize),
                    ceil_div(from.height, kScalarWarps * First::kRun));
    launch(context, kernel, {"scalar_wide", grid, dim3(kWarpSize, kScalarWarps), from}, from, to,
           table, radius, normaliser);
  };
  const auto transposed = context.scratch_image<Word<Pixel>>({in.height, in.width});
  pass(scalar_wide_kernel<First>, as_words(in), transposed, first.normaliser);
  pass(scalar_wide_kernel<Second>, transposed, as_words(out), second.normaliser);
}

// Eight bits hold the taps of a box exactly. Another narrow filter would not average out the
// dither.
bool suits_bytes(const BlurTaps& taps) {
  const int radius = taps.radius(Alpha::opaque);
  return radius > FloatRun<Rgb8, Rgb10>::kMostReach || (radius > 3 && taps[radius] == taps[0]);
}

template <AnyPixel Pixel>
void blur_without_tensor_cores(InputView<Pixel> in, View<Pixel> out, const BlurTaps& taps,
                               CudaContext& context) {
  using Along = FloatRun<Rgb10, Rgb8>;
  if constexpr (kIsDeep<Pixel>) {
    blur_scalar<FloatRun<Rgb16, Rgb16>, FloatRun<Rgb16, Rgb16>>(in, out, taps, context);
  } else if (Cubic::suits(taps)) {
    blur_scalar<ByteRun<true, true>, ByteRun<false, true>, 24>(in, out, taps, context);
  } else if (suits_bytes(taps)) {
    blur_scalar<ByteRun<true, false>, ByteRun<false, false>>(in, out, taps, context);
  } else if (taps.radius(Alpha::opaque) > 6) {
    blur_scalar_narrow<ByteRun<false, false, Rgb10, Along::kRun>, Along, 8, 12, 2>(in, out, taps,
                                                                                   context);
  } else {
    blur_scalar_narrow<FloatRun<Rgb8, Rgb10>, Along, 3, 6>(in, out, taps, context);
  }
}

template <AnyPixel Pixel>
void blur_running_box(InputView<Pixel> in, View<Pixel> out, int radius, CudaContext& context) {
  const int margin = box_margin(radius);
  const auto groups = context.scratch_image<ColumnSums<Pixel>>(
      {ceil_div(in.width + 2 * margin, 4), ceil_div(in.height + 2 * radius, kGroupRows)});
  constexpr int kThreads = 64;
  const dim3 group_grid(ceil_div(groups.width, kThreads), groups.height);
  launch(context, row_groups_kernel<Pixel>,
         {"row_groups",
          group_grid,
          kThreads,
          {in.size(), sizeof(Pixel), sizeof(ColumnSums<Pixel>) / (4.0 * kGroupRows)}},
         as_words(in), groups, radius);
  const dim3 grid(ceil_div(out.width, kBoxColumns - 2 * margin), ceil_div(out.height, kGroupRows));
  launch(context, running_box_kernel<Pixel>, {"running_box", grid, kBoxThreads, out}, as_words(in),
         groups, out, radius);
}

template <AnyPixel Pixel>
void blur_translucent(InputView<Pixel> in, View<Pixel> out, const WideTaps& taps,
                      CudaContext& context) {
  const auto weighted = context.scratch_image<float4>(in.size());
  const dim3 block(16, 16);
  const dim3 grid(ceil_div<int>(in.width, block.x), ceil_div<int>(in.height, block.y));
  const Traffic traffic(in.size(), sizeof(Pixel), sizeof(float4));
  launch(context, translucent_rows_kernel<Pixel>, {"translucent_rows", grid, block, traffic}, in,
         weighted, taps);
  launch(context, translucent_columns_kernel<Pixel>, {"translucent_columns", grid, block, traffic},
         weighted, out, taps);
}

}  // namespace

template <AnyPixel Pixel>
void blur(InputView<Pixel> in, View<Pixel> out, Alpha alpha, const BlurTaps& taps,
          CudaContext& context) {
  if (alpha == Alpha::translucent) return blur_translucent(in, out, {taps, alpha}, context);
  const int radius = taps.radius(alpha);
  const bool is_narrow = radius <= (uses_tensor_cores() ? kMostNarrowReach<Pixel> : 16);
  if (!is_narrow && taps.params().kind == BlurKind::box && taps.params().passes == 1) {
    return blur_running_box(in, out, radius, context);
  }
  if (!uses_tensor_cores()) return blur_without_tensor_cores(in, out, taps, context);
  if (is_narrow && std::min(in.width, in.height) >= kNarrowLeastSide) {
    return blur_narrow<8>(in, out, taps, context);
  }

  using Between = std::conditional_t<kIsDeep<Pixel>, Rgb16, Rgb10>;
  const WideTaps wide(taps, alpha);
  const auto transposed = context.scratch_image<Word<Pixel>>({in.height, in.width});
  blur_wide<FormatOf<Pixel>, Between>(as_words(in), transposed, wide, context);
  blur_wide<Between, FormatOf<Pixel>>(transposed, as_words(out), wide, context);
}

template void blur(ConstImageView, ImageView, Alpha, const BlurTaps&, CudaContext&);
template void blur(ConstDeepView, DeepView, Alpha, const BlurTaps&, CudaContext&);

}  // namespace filterscope
