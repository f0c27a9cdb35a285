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

// `cells` has one for each level of red, then of green, then of blue.
void lut_row(const Rgba* in, Rgba* out, int width, const CubeCell* cells, const CubePoint* points,
             int side) {
  const hn::Rebind<std::uint8_t, decltype(kPoint)> bytes;
  for (int x = 0; x < width; ++x) {
    const Rgba pixel = in[x];
    const CubeCell r = cells[pixel.r];
    const CubeCell g = cells[256 + pixel.g];
    const CubeCell b = cells[512 + pixel.b];
    const CubePoint* const corner = points + (b.below * side + g.below) * side + r.below;
    const Point colour = between(on_face(corner, side, r.part, g.part),
                                 on_face(corner + side * side, side, r.part, g.part), b.part);
    const auto levels = hn::NearestInt(hn::Clamp(colour, hn::Zero(kPoint), hn::Set(kPoint, 255)));
    hn::StoreU(hn::DemoteTo(bytes, levels), bytes, &out[x].r);
    out[x].a = pixel.a;
  }
}

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

HWY_EXPORT(lut_row);

void lut(ConstImageView in, ImageView out, const ColourTable& table, CpuContext& /*context*/) {
  if (table.side == 0) {
    return fill_pixels(out, [&](int x, int y) { return curved_pixel(in(x, y), table.curves); });
  }
  CubeCell cells[3 * 256];
  for (int level = 0; level < 256; ++level) {
    cells[level] = cell_at(table.curves.r[level], table.side);
    cells[256 + level] = cell_at(table.curves.g[level], table.side);
    cells[512 + level] = cell_at(table.curves.b[level], table.side);
  }
  parallel_rows(out.height, [&](int y) {
    HWY_DYNAMIC_DISPATCH(lut_row)
    (in.row(y), out.row(y), in.width, cells, table.points.data(), table.side);
  });
}

}  // namespace filterscope
#endif
