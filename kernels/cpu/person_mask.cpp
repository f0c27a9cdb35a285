// The guided filter as box filters of planes, with a lane for each cell and then for each pixel.
// Reading the picture twice bounds the speed.
#include "kernels/person_mask.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/person_mask.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/cells-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {
namespace {

using Rules = MaskRefinement;
using FourPlanes = std::array<View<float>, 4>;

struct Grids {
  FourPlanes cells;       // Red, green, blue and the probability.
  FourPlanes windows;     // Each window's fit: the colour's three factors, and a constant.
  FourPlanes fits;        // The mean fit of the windows that hold a cell.
  View<float> changes;    // Levels, since the frame before.
  View<float> stillness;  // From 0 to 1.
};

// Flattening compiles bilinear() for this instruction set. Calling SSE code from AVX code is slow.
HWY_FLATTEN void measure_cells(ConstImageView picture, View<const float> probability,
                               View<const Vector4> earlier, View<Vector4> cells, const Grids& grids,
                               int y) {
  const int side = Rules::cell_side(picture.size());
  const BandMeans means(picture, y * side, std::min((y + 1) * side, picture.height));
  const float across = 1.0F * side * probability.width / picture.width;
  const float down = (y + 0.5F) * side * probability.height / picture.height;
  for (int x = 0; x < cells.width; ++x) {
    Vector4 cell = means.over(x * side, std::min((x + 1) * side, picture.width)) * (1.0F / 255);
    cell.a = bilinear(probability.size(), (x + 0.5F) * across, down, probability);
    cells(x, y) = cell;
    grids.cells[0](x, y) = cell.r;
    grids.cells[1](x, y) = cell.g;
    grids.cells[2](x, y) = cell.b;
    grids.cells[3](x, y) = cell.a;
    const Vector4 step = earlier.data != nullptr ? cell - earlier(x, y) : Vector4{1, 1, 1};
    grids.changes(x, y) = (std::abs(step.r) + std::abs(step.g) + std::abs(step.b)) * (255.0F / 3);
  }
}

// For the windows around row `y`: calls `add(values, sums)` on the planes' values in each of their
// rows, and then `use(x, means)` with the means of those sums.
template <int Sums, typename Add, typename Use>
void box_filter(const FourPlanes& planes, int y, const Add& add, const Use& use) {
  static_assert(Rules::kRadius <= kLanes);
  const int width = planes[0].width, pitch = round_up(width, kLanes) + 2 * kLanes;
  const int top = std::max(y - Rules::kRadius, 0);
  const int bottom = std::min(y + Rules::kRadius + 1, planes[0].height);
  float* const columns = thread_scratch<float>(Sums * pitch) + kLanes;
  std::fill_n(columns - kLanes, Sums * pitch, 0.0F);
  for (int x = 0; x < width; x += kLanes) {
    const auto is_inside = hn::FirstN(kFloats, std::min(width - x, kLanes));
    Floats sums[Sums];
    for (Floats& sum : sums) sum = splat(0.0F);
    for (int row = top; row < bottom; ++row) {
      Floats values[4];
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i)
        values[i] = hn::IfThenElseZero(is_inside, load(&planes[i](x, row)));
      add(values, sums);
    }
    for (int i = 0; i < Sums; ++i) store(sums[i], columns + i * pitch + x);
  }
  for (int x = 0; x < width; x += kLanes) {
    const Ints middle = hn::Min(hn::Iota(kInts, x), splat(width - 1));
    const Ints left = hn::Max(hn::Sub(middle, splat(Rules::kRadius)), splat(0));
    const Ints right = hn::Min(hn::Add(middle, splat(Rules::kRadius + 1)), splat(width));
    const Floats share = hn::Div(splat(1.0F / (bottom - top)), to_floats(hn::Sub(right, left)));
    Floats means[Sums];
    for (int i = 0; i < Sums; ++i) {
      Floats sum = splat(0.0F);
      for (int j = -Rules::kRadius; j <= Rules::kRadius; ++j)
        sum = hn::Add(sum, load(columns + i * pitch + x + j));
      means[i] = hn::Mul(sum, share);
    }
    use(x, means);
  }
}

// Of a window's moments, the first four are its planes. This is where the product of a colour with
// plane j is, for j from that colour on.
constexpr int product_of(int colour, int j) {
  return 4 + colour * (7 - colour) / 2 + j;
}
constexpr int kMoments = product_of(2, 3) + 1;

HWY_INLINE void add_moments(const Floats* values, Floats* sums) {
#pragma GCC unroll 4
  for (int j = 0; j < 4; ++j) {
    sums[j] = hn::Add(sums[j], values[j]);
#pragma GCC unroll 3
    for (int colour = 0; colour <= std::min(j, 2); ++colour)
      sums[product_of(colour, j)] =
          hn::MulAdd(values[colour], values[j], sums[product_of(colour, j)]);
  }
}

// Ridge regression of the probability on the colour, by Gaussian elimination. The equations are
// symmetric, so only their upper triangle is kept.
void fit_windows(const Grids& grids, int y) {
  const auto solve = [&](int x, const Floats* means) HWY_ATTR {
    Floats rows[3][4];
    for (int i = 0; i < 3; ++i) {
      for (int j = i; j < 4; ++j)
        rows[i][j] = hn::NegMulAdd(means[i], means[j], means[product_of(i, j)]);
      rows[i][i] = hn::Add(rows[i][i], splat(Rules::kColourNoise));
      for (int above = 0; above < i; ++above) {
        const Floats ratio = hn::Div(rows[above][i], rows[above][above]);
        for (int j = i; j < 4; ++j) rows[i][j] = hn::NegMulAdd(ratio, rows[above][j], rows[i][j]);
      }
    }
    Floats constant = means[3];
    for (int i = 2; i >= 0; --i) {
      const Floats factor = hn::Div(rows[i][3], rows[i][i]);
      for (int above = 0; above < i; ++above)
        rows[above][3] = hn::NegMulAdd(factor, rows[above][i], rows[above][3]);
      constant = hn::NegMulAdd(factor, means[i], constant);
      store(factor, &grids.windows[i](x, y));
    }
    store(constant, &grids.windows[3](x, y));
  };
  box_filter<kMoments>(
      grids.cells, y,
      [](const Floats* values, Floats* sums) HWY_ATTR { add_moments(values, sums); }, solve);
}

void average_fits(const Grids& grids, int y) {
  box_filter<4>(
      grids.windows, y,
      [](const Floats* values, Floats* sums) HWY_ATTR {
#pragma GCC unroll 4
        for (int i = 0; i < 4; ++i) sums[i] = hn::Add(sums[i], values[i]);
      },
      [&](int x, const Floats* means) HWY_ATTR {
        for (int i = 0; i < 4; ++i) store(means[i], &grids.fits[i](x, y));
      });
}

// A cell is as still as the least still of the nine around it.
void judge_stillness(const Grids& grids, int y) {
  const View<float> changes = grids.changes;
  const float* const above = changes.row(std::max(y - 1, 0));
  const float* const below = changes.row(std::min(y + 1, changes.height - 1));
  const auto in_column = [&](int x) { return std::max({above[x], changes(x, y), below[x]}); };
  float left = 0, middle = in_column(0);
  for (int x = 0; x < changes.width; ++x) {
    const float right = x + 1 < changes.width ? in_column(x + 1) : 0;
    const float change = std::max({left, middle, right});
    grids.stillness(x, y) =
        1 - std::clamp((change - Rules::kStill) / (Rules::kMoving - Rules::kStill), 0.0F, 1.0F);
    left = std::exchange(middle, right);
  }
}

// Moves the mask from `earlier` towards `target`, which is `cover` as a level.
HWY_INLINE Ints steadied(Ints target, Ints earlier, Floats cover, Floats stillness) {
  const Floats lag = to_floats(hn::Sub(earlier, target));
  const Floats slack =
      hn::Mul(hn::Mul(splat(4 * Rules::kSlack), cover), hn::Sub(splat(1.0F), cover));
  const Floats ignored = hn::Clamp(lag, hn::Neg(slack), slack);
  const Floats kept = hn::MulAdd(hn::Sub(lag, ignored), splat(1 - Rules::kStillRate), ignored);
  // Rounding towards the target lets the mask arrive there.
  return hn::Add(target, hn::ConvertTo(kInts, hn::Mul(stillness, kept)));
}

void apply_fits(ConstImageView picture, const Grids& grids, ConstMaskView earlier, MaskView out,
                int begin, int end) {
  const int side = Rules::cell_side(picture.size());
  CellEnlarger fit(grids.fits, side, out.width);
  for (int y = begin; y < end; ++y) {
    fit.go_to(y);
    for (int x = 0; x < out.width; x += kLanes) {
      const Channels pixels = load_channels(&picture(x, y));
      Floats sum = hn::Mul(fit.at(0, x), to_floats(pixels.r));
      sum = hn::MulAdd(fit.at(1, x), to_floats(pixels.g), sum);
      sum = hn::MulAdd(fit.at(2, x), to_floats(pixels.b), sum);
      const Floats fitted = hn::MulAdd(sum, splat(1.0F / 255), fit.at(3, x));
      const Floats steepened =
          hn::MulAdd(hn::Sub(fitted, splat(0.5F)), splat(Rules::kSteepness), splat(0.5F));
      const Floats cover = hn::Clamp(steepened, splat(0.0F), splat(1.0F));
      Ints level = rounded(hn::Mul(cover, splat(255.0F)));
      const Ints before = earlier.data != nullptr ? load_widened(&earlier(x, y)) : level;
      if (!hn::AllTrue(kInts, hn::Eq(before, level))) {
        const Ints cell = hn::Min(hn::ConvertTo(kInts, in_cells(x, 1.0F / side)),
                                  splat(grids.stillness.width - 1));
        level = steadied(level, before, cover,
                         hn::GatherIndex(kFloats, grids.stillness.row(y / side), cell));
      }
      hn::StoreU(hn::DemoteTo(kBytes, level), kBytes, &out(x, y));
    }
  }
}

void refine(ConstImageView picture, View<const float> probability, RefinedMask earlier,
            RefinedMask out, CpuContext& context) {
  const int height = out.cells.height;
  ScratchPlanes scratch(context, out.cells.size(), sizeof(Grids) / sizeof(View<float>));
  const auto four = [&] {
    return FourPlanes{scratch.take(), scratch.take(), scratch.take(), scratch.take()};
  };
  const Grids grids{four(), four(), four(), scratch.take(), scratch.take()};
  parallel_rows(height, [&](int y) {
    measure_cells(picture, probability, earlier.cells, out.cells, grids, y);
  });
  parallel_rows(height, [&](int y) { fit_windows(grids, y); });
  parallel_rows(height, [&](int y) {
    average_fits(grids, y);
    judge_stillness(grids, y);
  });
  parallel_ranges(picture.height, [&](int begin, int end) {
    apply_fits(picture, grids, earlier.mask, out.mask, begin, end);
  });
}

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

HWY_EXPORT(refine);

void refine_mask(ConstImageView picture, View<const float> probability, RefinedMask earlier,
                 RefinedMask out, CpuContext& context) {
  HWY_DYNAMIC_DISPATCH(refine)(picture, probability, earlier, out, context);
}

}  // namespace filterscope
#endif
