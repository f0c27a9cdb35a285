// A pixel at a time, since each reads its own corner of the cube. The floats of a point fill one
// 128-bit vector, so a blend of two points is two instructions.
#include "kernels/lut.hpp"

#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/lut.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::Full128<float> kPoint;
using Point = hn::Vec<decltype(kPoint)>;

HWY_INLINE Point between(Point from, Point to, float part) {
  return hn::MulAdd(hn::Sub(to, from), hn::Set(kPoint, part), from);
}

HWY_INLINE Point on_edge(const CubePoint* corner, float r) {
  return between(hn::Load(kPoint, &corner[0].r), hn::Load(kPoint, &corner[1].r), r);
}

HWY_INLINE Point on_face(const CubePoint* corner, int side, float r, float g) {
  return between(on_edge(corner, r), on_edge(corner + side, r), g);
}

// A cell for each level of red, of green and of blue. Deep samples are too many for such a list.
using LevelCells = CubeCell[3][256];

template <AnyPixel Pixel>
void lut_row(const Pixel* in, Pixel* out, int width, const ColourTable& table,
             const LevelCells& cells) {
  const hn::Rebind<typename Pixel::Sample, decltype(kPoint)> samples;
  const CubePoint* const points = table.points.data();
  const int side = table.side;
  const auto cell = [&](int channel, const Curve& curve, typename Pixel::Sample sample) {
    return kIsDeep<Pixel> ? cell_at(curve(sample), side) : cells[channel][sample];
  };
  for (int x = 0; x < width; ++x) {
    const Pixel pixel = in[x];
    const CubeCell r = cell(0, table.curves.r, pixel.r);
    const CubeCell g = cell(1, table.curves.g, pixel.g);
    const CubeCell b = cell(2, table.curves.b, pixel.b);
    const CubePoint* const corner = points + (b.below * side + g.below) * side + r.below;
    const Point colour = between(on_face(corner, side, r.part, g.part),
                                 on_face(corner + side * side, side, r.part, g.part), b.part);
    const Point levels = hn::Clamp(colour, hn::Zero(kPoint), hn::Set(kPoint, 255));
    const Point steps = kIsDeep<Pixel> ? hn::Mul(levels, hn::Set(kPoint, Pixel::kLevel)) : levels;
    hn::StoreU(hn::DemoteTo(samples, hn::NearestInt(steps)), samples, &out[x].r);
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
