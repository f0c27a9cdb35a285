// Each output row is filtered down the columns, with a lane for each sample, and then along its
// length with a vector for each pixel. That second step bounds the speed.
#include "kernels/resample.hpp"

#include <numeric>
#include <vector>

#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/resample.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {
namespace {

// The weights of output pixel i, scaled to sum to 1.
void find_weights(const ResampleAxis& axis, int i, std::span<float> weights) {
  for (int source = axis.first(i); float& weight : weights) weight = axis.weight(i, source++);
  const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
  for (float& weight : weights) weight /= total;
}

template <AnyPixel Pixel>
void resample_rows(InputView<Pixel> in, Viewport part, View<Pixel> out) {
  const auto across = ResampleAxis::across(in.size(), part, out.size());
  const auto down = ResampleAxis::down(in.size(), part, out.size());
  const int taps = across.taps();
  std::vector<float> weights(static_cast<std::size_t>(taps) * out.width);
  std::vector<int> firsts(out.width);
  for (int x = 0; x < out.width; ++x) {
    find_weights(across, x, std::span(weights).subspan(x * taps, taps));
    firsts[x] = across.first(x);
  }
  const int begin = 4 * across.within(firsts.front()) / kLanes * kLanes;
  const int end = 4 * (across.within(firsts.back() + taps) + 1);

  parallel_ranges(out.height, [&](int top, int bottom) HWY_ATTR {
    // Colours are multiplied by alpha here. Beyond the ends, the edge pixels repeat.
    float* const row = thread_scratch<float>(4 * (in.width + 2 * taps) + kLanes) + 4 * taps;
    std::vector<float> column(down.taps());
    for (int y = top; y < bottom; ++y) {
      find_weights(down, y, column);
      std::fill(row + begin, row + round_up(end, kLanes), 0.0F);
      for (int source = down.first(y); const float weight : column) {
        const Pixel* const pixels = in.row(down.within(source++));
        for (int i = begin; i < end; i += kLanes)
          store(
              hn::MulAdd(splat(weight), load_samples<Alpha::translucent>(pixels, i), load(row + i)),
              row + i);
      }
      for (int i = 1; i <= taps; ++i) {
        std::copy_n(row + begin, 4, row + begin - 4 * i);
        std::copy_n(row + end - 4, 4, row + end - 4 + 4 * i);
      }
      Pixel* const result = out.row(y);
      for (int x = 0; x < out.width; ++x) {
        PixelFloats sum = hn::Zero(kOnePixel);
        for (int tap = 0; tap < taps; ++tap)
          sum = hn::MulAdd(hn::Set(kOnePixel, weights[x * taps + tap]),
                           hn::LoadU(kOnePixel, row + 4 * (firsts[x] + tap)), sum);
        const PixelFloats alpha = hn::Max(hn::Broadcast<3>(sum), hn::Set(kOnePixel, 1e-20F));
        store_pixel(hn::IfThenElse(hn::FirstN(kOnePixel, 3), hn::Div(sum, alpha), sum), result + x);
      }
    }
  });
}

FILTERSCOPE_AT_BOTH_DEPTHS(resample_rows);

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

FILTERSCOPE_EXPORT(resample_rows);

template <AnyPixel Pixel>
void resample(InputView<Pixel> in, Viewport part, View<Pixel> out, CpuContext& /*context*/) {
  FILTERSCOPE_DISPATCH(resample_rows, Pixel)(in, part, out);
}

template void resample(ConstImageView, Viewport, ImageView, CpuContext&);
template void resample(ConstDeepView, Viewport, DeepView, CpuContext&);

}  // namespace filterscope
#endif
