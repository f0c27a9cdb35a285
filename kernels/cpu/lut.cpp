// A pixel at a time, since each reads its own corner of the cube. The floats of a point fill one
// 128-bit vector, so a blend of two points is two instructions.
#include "kernels/lut.hpp"

#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/lut.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {
namespace {

HWY_INLINE PixelFloats on_edge(const CubePoint* corner, float r) {
  return between(hn::Load(kOnePixel, &corner[0].r), hn::Load(kOnePixel, &corner[1].r), r);
}

HWY_INLINE PixelFloats on_face(const CubePoint* corner, int side, float r, float g) {
  return between(on_edge(corner, r), on_edge(corner + side, r), g);
}

// cell_at() of a curve's value, for a vector of deep samples.
HWY_INLINE void find_cells(const Curve& curve, Ints samples, int side, CubeCell* cells) {
  static_assert(Curve::kDeepStride == 16);
  const Ints point = hn::ShiftRight<4>(samples);
  const Floats first = hn::GatherIndex(kFloats, curve.at_deep_samples, point);
  const Floats second = hn::GatherIndex(kFloats, curve.at_deep_samples + 1, point);
  const Floats along = hn::Mul(to_floats(hn::And(samples, splat(15))), splat(1.0F / 16));
  const Floats place = hn::MulAdd(hn::Sub(second, first), along, first);
  const Ints below = hn::Min(hn::ConvertTo(kInts, place), splat(side - 2));
  hn::StoreInterleaved2(below, hn::BitCast(kInts, hn::Sub(place, to_floats(below))), kInts,
                        &cells->below);
}

// A cell for each level of red, of green and of blue.
using LevelCells = CubeCell[3][256];

template <AnyPixel Pixel>
void lut_row(const Pixel* in, Pixel* out, int width, const ColourTable& table,
             const LevelCells& of_levels) {
  const CubePoint* const points = table.points.data();
  const int side = table.side;
  // Deep samples are too many for such a list, so a row's cells are found first.
  const int length = round_up(width, kLanes);
  CubeCell* const of_row = kIsDeep<Pixel> ? thread_scratch<CubeCell>(3 * length) : nullptr;
  for (int x = 0; kIsDeep<Pixel> && x < width; x += kLanes) {
    const Channels pixels = load_channels(in + x);
    find_cells(table.curves.r, pixels.r, side, of_row + x);
    find_cells(table.curves.g, pixels.g, side, of_row + length + x);
    find_cells(table.curves.b, pixels.b, side, of_row + 2 * length + x);
  }
  for (int x = 0; x < width; ++x) {
    const Pixel pixel = in[x];
    const auto cell = [&](int channel, int sample) {
      return kIsDeep<Pixel> ? of_row[channel * length + x] : of_levels[channel][sample];
    };
    const CubeCell r = cell(0, pixel.r), g = cell(1, pixel.g), b = cell(2, pixel.b);
    const CubePoint* const corner = points + (b.below * side + g.below) * side + r.below;
    const PixelFloats colour = between(on_face(corner, side, r.part, g.part),
                                       on_face(corner + side * side, side, r.part, g.part), b.part);
    store_pixel(kIsDeep<Pixel> ? hn::Mul(colour, hn::Set(kOnePixel, Pixel::kLevel)) : colour,
                out + x);
    out[x].a = pixel.a;
  }
}

FILTERSCOPE_AT_BOTH_DEPTHS(lut_row);

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

FILTERSCOPE_EXPORT(lut_row);

template <AnyPixel Pixel>
void lut(InputView<Pixel> in, View<Pixel> out, const ColourTable& table, CpuContext& /*context*/) {
  if (table.side == 0) {
    return fill_pixels(out, [&](int x, int y) { return curved_pixel(in(x, y), table.curves); });
  }
  CubeCell cells[3][256];
  for (int level = 0; level < 256; ++level) {
    cells[0][level] = cell_at(table.curves.r.at_levels[level], table.side);
    cells[1][level] = cell_at(table.curves.g.at_levels[level], table.side);
    cells[2][level] = cell_at(table.curves.b.at_levels[level], table.side);
  }
  parallel_rows(out.height, [&](int y) {
    FILTERSCOPE_DISPATCH(lut_row, Pixel)
    (in.row(y), out.row(y), in.width, table, cells);
  });
}

template void lut(ConstImageView, ImageView, const ColourTable&, CpuContext&);
template void lut(ConstDeepView, DeepView, const ColourTable&, CpuContext&);

}  // namespace filterscope
#endif
