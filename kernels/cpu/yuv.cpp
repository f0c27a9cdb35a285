// yuv_pixel() a row at a time; a lane is a pixel.
//
// First the three components are unpacked into rows of floats, with chroma blended between its two
// nearest rows. Then one permutation spreads chroma samples over the pixels that they lie between,
// whatever the subsampling. The vector units and memory bandwidth bound the speed about equally.
#include "kernels/yuv.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/yuv.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {
namespace {

// Samples that lie `Step` bytes apart. It reads up to the start of the sample after them.
template <typename Sample, int Step>
HWY_INLINE Floats load_spaced(const std::uint8_t* from) {
  const auto bytes = hn::LoadU(hn::FixedTag<std::uint8_t, Step * kLanes>(), from);
  const Ints mask = splat(std::numeric_limits<Sample>::max());
  if constexpr (Step == 1) {
    return to_floats(hn::PromoteTo(kInts, bytes));
  } else if constexpr (Step == 2) {
    const auto pairs = hn::BitCast(hn::FixedTag<std::uint16_t, kLanes>(), bytes);
    return to_floats(hn::And(hn::PromoteTo(kInts, pairs), mask));
  } else {
    return to_floats(hn::And(hn::BitCast(kInts, bytes), mask));
  }
}

// Returns how many samples it did. It leaves at least the last, where the plane may end.
template <typename Sample, int Step>
int blend_vectors(const std::uint8_t* first, const std::uint8_t* second, float share, int count,
                  float* out) {
  int x = 0;
  for (; x + kLanes < count; x += kLanes) {
    const Floats above = load_spaced<Sample, Step>(first + x * Step);
    const Floats below = load_spaced<Sample, Step>(second + x * Step);
    store(hn::MulAdd(hn::Sub(below, above), splat(share), above), out + x);
  }
  return x;
}

// Blends two rows of a component, and repeats the samples at both ends.
template <typename Sample>
void unpack_row(Component component, ChromaBlend down, int count, float* out) {
  const std::uint8_t* const first = component.data + down.first * component.pitch;
  const std::uint8_t* const second = component.data + down.second * component.pitch;
  int x = 0;
  if (component.step == 1) x = blend_vectors<Sample, 1>(first, second, down.share, count, out);
  if (component.step == 2) x = blend_vectors<Sample, 2>(first, second, down.share, count, out);
  if (component.step == 4) x = blend_vectors<Sample, 4>(first, second, down.share, count, out);
  for (; x < count; ++x) {
    const float above = component.at<Sample>(x, down.first);
    out[x] = above + (component.at<Sample>(x, down.second) - above) * down.share;
  }
  out[-1] = out[0];
  std::fill_n(out + count, kLanes, out[count - 1]);
}

// Where the pixels of a vector lie among the chroma samples. Each vector has the same pattern.
class ChromaSpread {
 public:
  explicit ChromaSpread(ChromaAxis axis) : axis_(axis) {
    // A vector away from both ends of a row.
    const auto blend_at = [&](int lane) { return ChromaBlend(kLanes + lane, 3 * kLanes, axis); };
    lead_ = axis.samples(kLanes) - blend_at(0).first;
    for (int lane = 0; lane < kLanes; ++lane) {
      firsts_[lane] = blend_at(lane).first - blend_at(0).first;
      shares_[lane] = blend_at(lane).share;
    }
  }

  // The chroma of the pixels from `x` on.
  HWY_INLINE Floats operator()(const float* row, int x) const {
    const float* const from = row + (axis_.halved ? x / 2 : x) - lead_;
    const auto lanes = hn::IndicesFromVec(kFloats, load(firsts_.data()));
    const Floats first = hn::TableLookupLanes(load(from), lanes);
    const Floats second = hn::TableLookupLanes(load(from + 1), lanes);
    return hn::MulAdd(hn::Sub(second, first), load(shares_.data()), first);
  }

 private:
  ChromaAxis axis_;
  int lead_;  // 1 if the first pixel of a vector draws on the sample before its own.
  std::array<std::int32_t, kLanes> firsts_;
  std::array<float, kLanes> shares_;
};

template <AnyPixel Pixel>
HWY_INLINE void convert(const YuvMatrix& matrix, Floats y, Floats u, Floats v, Pixel* to) {
  y = hn::MulSub(y, splat(matrix.luma), splat(matrix.black * matrix.luma));
  const Floats neutral = splat(kIsDeep<Pixel> ? matrix.neutral : 128.0F);  // A constant is quicker.
  u = hn::Sub(u, neutral);
  v = hn::Sub(v, neutral);
  store_channels(hn::MulAdd(splat(matrix.red_v), v, y),
                 hn::MulAdd(splat(matrix.green_v), v, hn::MulAdd(splat(matrix.green_u), u, y)),
                 hn::MulAdd(splat(matrix.blue_u), u, y), splat(Pixel::kMax), to);
}

template <AnyPixel Pixel>
void convert_rows(const YuvPlanes& in, View<Pixel> out, int top, int bottom) {
  using Sample = typename Pixel::Sample;
  const YuvMatrix matrix(in);
  const ChromaSpread spread(in.across);
  const int length = round_up(out.width, kLanes) + 2 * kLanes;
  float* const luma = thread_scratch<float>(3 * length) + kLanes;
  float* const u = luma + length;
  float* const v = u + length;
  for (int y = top; y < bottom; ++y) {
    const ChromaBlend down(y, out.height, in.down);
    unpack_row<Sample>(in.y, ChromaBlend(y, out.height, {.halved = false}), out.width, luma);
    unpack_row<Sample>(in.u, down, in.across.samples(out.width), u);
    unpack_row<Sample>(in.v, down, in.across.samples(out.width), v);
    Pixel* const row = out.row(y);
    for (int x = 0; x < out.width; x += kLanes) {
      convert(matrix, load(luma + x), spread(u, x), spread(v, x), row + x);
    }
  }
}

FILTERSCOPE_AT_BOTH_DEPTHS(convert_rows);

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

FILTERSCOPE_EXPORT(convert_rows);

template <AnyPixel Pixel>
void yuv_to_rgba(const YuvPlanes& in, View<Pixel> out, CpuContext& /*context*/) {
  parallel_ranges(out.height, [&](int top, int bottom) {
    FILTERSCOPE_DISPATCH(convert_rows, Pixel)(in, out, top, bottom);
  });
}

template void yuv_to_rgba(const YuvPlanes&, ImageView, CpuContext&);
template void yuv_to_rgba(const YuvPlanes&, DeepView, CpuContext&);

}  // namespace filterscope
#endif
