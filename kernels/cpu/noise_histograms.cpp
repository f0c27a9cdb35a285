// A lane for each square, which reads what Square::read_cell() does and takes its DCTs. The squares
// then vote one at a time, which bounds the speed.
#include "kernels/noise_histograms.hpp"

#include <array>
#include <atomic>

#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/targets.hpp"
#include "kernels/transforms.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/noise_histograms.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {
namespace {

using namespace noise_sampling;

// The compiler's own vector, whose operators dct() needs.
using SquareLanes [[gnu::vector_size(kLanes * sizeof(float))]] = float;

// The fields of a Square, for as many squares as there are lanes.
struct Squares {
  SquareLanes channels[3][kSide][kSide];
  SquareLanes brightness[kSide][kSide], clipped[kSide][kSide], repeats[kSide][kSide];

  void copy_to(Square& square, int lane) const {
    for (int y = 0; y < kSide; ++y) {
#pragma GCC unroll kSide
      for (int x = 0; x < kSide; ++x) {
        square.channels[0][y][x] = channels[0][y][x][lane];
        square.channels[1][y][x] = channels[1][y][x][lane];
        square.channels[2][y][x] = channels[2][y][x][lane];
        square.brightness[y][x] = brightness[y][x][lane];
        square.clipped[y][x] = static_cast<int>(clipped[y][x][lane]);
        square.repeats[y][x] = repeats[y][x][lane] != 0;
      }
    }
  }
};

HWY_INLINE void put(Floats values, SquareLanes& to) {
  store(values, reinterpret_cast<float*>(&to));
}

HWY_INLINE Channels gather_channels(const Rgba* row, Ints columns) {
  const Ints pixels = hn::GatherIndex(kInts, reinterpret_cast<const std::int32_t*>(row), columns);
  return {channel<0>(pixels), channel<1>(pixels), channel<2>(pixels), channel<3>(pixels)};
}

HWY_INLINE Channels gather_channels(const Rgba16* row, Ints columns) {
  const auto* const halves = reinterpret_cast<const std::int32_t*>(row);
  const Ints red_green = hn::GatherIndex(kInts, halves, hn::Add(columns, columns));
  const Ints blue_alpha = hn::GatherIndex(kInts, halves + 1, hn::Add(columns, columns));
  return {low_half(red_green), high_half(red_green), low_half(blue_alpha), high_half(blue_alpha)};
}

// Sums of pixels, in which an invisible one counts as black.
struct ColourSums {
  Ints r, g, b;
};

template <AnyPixel Pixel>
HWY_INLINE ColourSums sum_cells(View<const Pixel> in, Ints lefts, int x, int y, int side) {
  ColourSums sums{splat(0), splat(0), splat(0)};
  for (int row = y; row < y + side; ++row) {
    for (int column = x; column < x + side; ++column) {
      const Channels pixels = gather_channels(&in(column, row), lefts);
      const auto is_clear = hn::Eq(pixels.a, splat(0));
      sums.r = hn::Add(sums.r, hn::IfThenZeroElse(is_clear, pixels.r));
      sums.g = hn::Add(sums.g, hn::IfThenZeroElse(is_clear, pixels.g));
      sums.b = hn::Add(sums.b, hn::IfThenZeroElse(is_clear, pixels.b));
    }
  }
  return sums;
}

// Reads what the first pixel of cell (x, y) tells of clipping, drawing and brightness.
template <AnyPixel Pixel>
HWY_INLINE void read_first(const Pixel* first, const Pixel* nearby, Ints lefts, int x, int y,
                           Squares& squares) {
  const Channels own = gather_channels(first, lefts), other = gather_channels(nearby, lefts);
  const auto is_clipped = [](Ints samples) HWY_ATTR {
    return hn::IfThenElseZero(
        hn::Or(hn::Eq(samples, splat(0)), hn::Eq(samples, splat(Pixel::kMax))), splat(1));
  };
  const auto is_clear = hn::Eq(own.a, splat(0));
  const Ints clipped = hn::Add(hn::Add(is_clipped(own.r), is_clipped(own.g)), is_clipped(own.b));
  put(to_floats(hn::IfThenElse(is_clear, splat(3 * kSide * kSide), clipped)),
      squares.clipped[y][x]);
  const auto is_same = hn::And(hn::And(hn::Eq(own.r, other.r), hn::Eq(own.g, other.g)),
                               hn::And(hn::Eq(own.b, other.b), hn::Eq(own.a, other.a)));
  put(to_floats(hn::IfThenElseZero(is_same, splat(1))), squares.repeats[y][x]);
  const Ints sum = hn::IfThenZeroElse(is_clear, hn::Add(hn::Add(own.r, own.g), own.b));
  put(hn::Mul(to_floats(sum), splat(1.0F / (3 * Pixel::kLevel))), squares.brightness[y][x]);
}

template <AnyPixel Pixel>
void read_squares(View<const Pixel> in, View<const Pixel> earlier, Ints lefts, int top, int scale,
                  Squares& squares) {
  const int side = 1 << scale;
  const float gain = (earlier.data != nullptr ? 0.70710678F : 1) / (side * Pixel::kLevel);
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      const int column = x * side, row = top + y * side;
      read_first(&in(column, row),
                 &in(column + (x < kSide / 2 ? 3 : -3), row + (y < kSide / 2 ? 2 : -2)), lefts, x,
                 y, squares);
      auto [r, g, b] = sum_cells(in, lefts, column, row, side);
      if (earlier.data != nullptr) {
        const ColourSums before = sum_cells(earlier, lefts, column, row, side);
        r = hn::Sub(r, before.r), g = hn::Sub(g, before.g), b = hn::Sub(b, before.b);
      }
      put(hn::Mul(to_floats(hn::Add(hn::Add(r, b), g)), splat(opponent::kLuma * gain)),
          squares.channels[0][y][x]);
      put(hn::Mul(to_floats(hn::Sub(r, b)), splat(opponent::kRedBlue * gain)),
          squares.channels[1][y][x]);
      put(hn::Mul(to_floats(hn::Sub(hn::Add(r, b), hn::Add(g, g))), splat(opponent::kGreen * gain)),
          squares.channels[2][y][x]);
    }
  }
}

// Flattening compiles vote() for this instruction set. Calling SSE code from AVX code is slow.
template <AnyPixel Pixel>
HWY_FLATTEN void sample_row(View<const Pixel> in, View<const Pixel> earlier, int scale, int row,
                            NoiseHistograms& histograms) {
  const Size count = squares_in(in.size(), scale);
  if (row >= count.height) return;
  const int top = start_of(row, count.height, in.height, scale);
  for (int first = 0; first < count.width; first += kLanes) {
    const int used = std::min(count.width - first, kLanes);
    std::array<std::int32_t, kLanes> lefts{};
    for (int i = 0; i < used; ++i) lefts[i] = start_of(first + i, count.width, in.width, scale);
    Squares squares;
    read_squares(in, earlier, load(lefts.data()), top, scale, squares);
    for (auto& channel : squares.channels) {
      for (auto& line : channel) dct(every<1>(line));
      for (int x = 0; x < kSide; ++x) dct(every<kSide>(&channel[0][x]));
    }
    for (int i = 0; i < used; ++i) {
      Square square;
      squares.copy_to(square, i);
      vote(square, scale, histograms, [](int& votes) { ++std::atomic_ref(votes); });
    }
  }
}

FILTERSCOPE_AT_BOTH_DEPTHS(sample_row);

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

FILTERSCOPE_EXPORT(sample_row);

template <AnyPixel Pixel>
void sample_noise(View<const Pixel> in, InputView<Pixel> earlier, NoiseHistograms* histograms,
                  CpuContext& /*context*/) {
  *histograms = {};
  parallel_rows(noise_sampling::kMostAcross, [&](int row) {
    for (int scale = 0; scale < NoiseHistograms::kScales; ++scale)
      FILTERSCOPE_DISPATCH(sample_row, Pixel)(in, earlier, scale, row, *histograms);
  });
}

template void sample_noise(ConstImageView, ConstImageView, NoiseHistograms*, CpuContext&);
template void sample_noise(ConstDeepView, ConstDeepView, NoiseHistograms*, CpuContext&);

}  // namespace filterscope
#endif
