// From a picture to a coarse grid of cells, and back. Highway includes this file once for each
// instruction set, hence the guard that toggles.
#if defined(FILTERSCOPE_CELLS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FILTERSCOPE_CELLS_INL
#undef FILTERSCOPE_CELLS_INL
#else
#define FILTERSCOPE_CELLS_INL
#endif

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/vectors-inl.hpp"
#include "kernels/vector4.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {

// Gives the means of rectangles that span the same rows. It holds the thread's scratch memory.
class BandMeans {
 public:
  template <AnyPixel Pixel>
  BandMeans(View<const Pixel> in, int top, int bottom)
      : columns_(thread_scratch<float>(4 * in.width)), rows_(bottom - top) {
    // A part of a picture has no padding of its own, so its last pixels go one at a time.
    const int in_vectors = in.width - in.width % (kLanes / 4);
    for (int i = 0; i < 4 * in_vectors; i += kLanes) {
      Ints sum = splat(0);
      for (int y = top; y < bottom; ++y) sum = hn::Add(sum, load_widened(&in.row(y)->r + i));
      store(to_floats(sum), columns_ + i);
    }
    for (int x = in_vectors; x < in.width; ++x) {
      PixelFloats sum = hn::Zero(kOnePixel);
      for (int y = top; y < bottom; ++y) sum = hn::Add(sum, load_pixel(&in(x, y)));
      hn::StoreU(sum, kOnePixel, columns_ + 4 * x);
    }
  }

  HWY_INLINE Vector4 over(int left, int right) const {
    PixelFloats sum = hn::Zero(kOnePixel);
    for (int x = left; x < right; ++x) sum = hn::Add(sum, hn::LoadU(kOnePixel, columns_ + 4 * x));
    Vector4 mean;
    hn::Store(hn::Mul(sum, hn::Set(kOnePixel, 1.0F / ((right - left) * rows_))), kOnePixel,
              &mean.r);
    return mean;
  }

 private:
  float* columns_;
  int rows_;
};

// Where the middles of a vector of pixels lie, in cells.
HWY_INLINE Floats in_cells(int x, float per_pixel) {
  return hn::Mul(hn::Iota(kFloats, x + 0.5F), splat(per_pixel));
}

// Enlarges planes of cells bilinearly. Two rows of each are kept at the picture's width, so a pixel
// takes one step between them. It holds the thread's scratch memory.
template <std::size_t Count>
class CellEnlarger {
 public:
  CellEnlarger(const std::array<View<float>, Count>& planes, int side, int width)
      : planes_(planes),
        per_pixel_(1.0F / side),
        length_(round_up(width, kLanes)),
        upper_(thread_scratch<float>(2 * Count * length_)),
        lower_(upper_ + Count * length_) {}

  // It is quickest from one row of the picture to the next.
  void go_to(int y) {
    const int last = planes_[0].height - 1;
    const float down = std::clamp((y + 0.5F) * per_pixel_ - 0.5F, 0.0F, 1.0F * last);
    const int top = static_cast<int>(down);
    part_ = down - top;
    if (top == top_) return;
    if (top == top_ + 1) {
      std::swap(upper_, lower_);
    } else {
      widen(top, upper_);
    }
    widen(std::min(top + 1, last), lower_);
    top_ = top;
  }

  HWY_INLINE Floats at(int plane, int x) const {
    const Floats upper = load(upper_ + x * Count + plane * kLanes);
    const Floats lower = load(lower_ + x * Count + plane * kLanes);
    return hn::MulAdd(hn::Sub(lower, upper), splat(part_), upper);
  }

 private:
  void widen(int row, float* to) const {
    const int last = planes_[0].width - 1;
    for (int x = 0; x < length_; x += kLanes) {
      const Floats across =
          hn::Clamp(hn::Sub(in_cells(x, per_pixel_), splat(0.5F)), splat(0.0F), splat(1.0F * last));
      const Ints left = hn::ConvertTo(kInts, across);
      const Floats part = hn::Sub(across, to_floats(left));
      // A vector's pixels lie between no more cells than it has lanes, and the ones after those.
      const int start = hn::GetLane(left);
      const auto lanes = hn::IndicesFromVec(kFloats, hn::Sub(left, splat(start)));
      const auto is_last = hn::RebindMask(kFloats, hn::Eq(left, splat(last)));
      for (const View<float>& plane : planes_) {
        const Floats first = hn::TableLookupLanes(load(&plane(start, row)), lanes);
        const Floats second = hn::IfThenElse(
            is_last, first, hn::TableLookupLanes(load(&plane(start + 1, row)), lanes));
        store(hn::MulAdd(hn::Sub(second, first), part, first), std::exchange(to, to + kLanes));
      }
    }
  }

  static constexpr int kNoRow = -2;  // No row follows it.

  std::array<View<float>, Count> planes_;
  float per_pixel_;
  int length_;
  float *upper_, *lower_;
  int top_ = kNoRow;
  float part_ = 0;
};

// Hands out planes of one size from a context's scratch memory. A whole vector can be read from any
// place in them.
class ScratchPlanes {
 public:
  ScratchPlanes(CpuContext& context, Size size, int count)
      : next_(context.scratch_image<float>({size.width, count * size.height + 1})) {
    next_.height = size.height;
  }

  View<float> take() {
    const View<float> plane = next_;
    next_.data = next_.row(next_.height);
    return plane;
  }

 private:
  View<float> next_;
};

}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
