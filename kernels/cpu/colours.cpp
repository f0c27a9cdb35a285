// ColourTransform::applied() with a lane for each pixel. Gathering from the curves bounds the
// speed.
#include "kernels/colours.hpp"

#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/colours.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {
namespace {

HWY_INLINE Floats along(const ToneCurve& curve, Floats input) {
  const Floats place = hn::Mul(input, splat(float{ToneCurve::kSteps}));
  const Ints below = hn::Min(hn::ConvertTo(kInts, place), splat(ToneCurve::kSteps - 1));
  const Floats first = hn::GatherIndex(kFloats, curve.points.data(), below);
  const Floats second = hn::GatherIndex(kFloats, curve.points.data() + 1, below);
  return hn::MulAdd(hn::Sub(second, first), hn::Sub(place, to_floats(below)), first);
}

// The factor that takes light to a share of the most that the output holds.
HWY_INLINE Floats dimming(const ColourTransform& transform, Floats most) {
  if (!transform.maps_tones) return splat(transform.inverse_peak);
  const Floats knee = splat(ColourTransform::kKnee);
  const Floats excess = hn::Max(hn::Sub(most, knee), splat(0.0F));
  const Floats divisor = hn::MulAdd(splat(ColourTransform::kBend), excess, splat(1.0F));
  return hn::Div(hn::MulAdd(knee, divisor, excess), hn::Mul(divisor, hn::Add(knee, excess)));
}

template <AnyPixel From, AnyPixel To>
void transform_row(const From* in, To* out, int width, const ColourTransform& transform) {
  const Floats unit = splat(1.0F / From::kMax);
  for (int x = 0; x < width; x += kLanes) {
    const Channels pixels = load_channels(in + x);
    const Floats r = along(transform.to_light[0], hn::Mul(to_floats(pixels.r), unit));
    const Floats g = along(transform.to_light[1], hn::Mul(to_floats(pixels.g), unit));
    const Floats b = along(transform.to_light[2], hn::Mul(to_floats(pixels.b), unit));
    const auto mixed = [&](int c) HWY_ATTR {
      const auto& row = transform.matrix[c];
      return hn::MulAdd(splat(row[0]), r, hn::MulAdd(splat(row[1]), g, hn::Mul(splat(row[2]), b)));
    };
    const Floats red = mixed(0), green = mixed(1), blue = mixed(2);
    const Floats scale = dimming(transform, hn::Max(red, hn::Max(green, blue)));
    const auto encoded = [&](int c, Floats light) HWY_ATTR {
      const Floats share = hn::Clamp(hn::Mul(light, scale), splat(0.0F), splat(1.0F));
      return hn::Mul(splat(float{To::kMax}),
                     along(transform.from_light[c], hn::Sqrt(hn::Sqrt(share))));
    };
    const Ints alpha = rounded(hn::Mul(to_floats(pixels.a), splat(1.0F * To::kMax / From::kMax)));
    store_channels(encoded(0, red), encoded(1, green), encoded(2, blue), alpha, out + x);
  }
}

template <AnyPixel From, AnyPixel To>
void convert_row(const From* in, To* out, int width, const ColourTransform* transform) {
  if (transform != nullptr) return transform_row(in, out, width, *transform);
  for (int i = 0; i < 4 * width; i += kLanes) {
    store_samples(hn::Mul(load_samples<Alpha::opaque>(in, i), splat(1.0F * To::kMax / From::kMax)),
                  out, i);
  }
}

template <AnyPixel From>
constexpr auto& narrow_row = convert_row<From, Rgba>;
template <AnyPixel From>
constexpr auto& deep_row = convert_row<From, Rgba16>;
FILTERSCOPE_AT_BOTH_DEPTHS(narrow_row);
FILTERSCOPE_AT_BOTH_DEPTHS(deep_row);

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

FILTERSCOPE_EXPORT(narrow_row);
FILTERSCOPE_EXPORT(deep_row);

template <AnyPixel From, AnyPixel To>
void convert_colours(View<const From> in, View<To> out, const ColourTransform* transform,
                     CpuContext& /*context*/) {
  parallel_rows(out.height, [&](int y) {
    if constexpr (kIsDeep<To>) {
      FILTERSCOPE_DISPATCH(deep_row, From)(in.row(y), out.row(y), in.width, transform);
    } else {
      FILTERSCOPE_DISPATCH(narrow_row, From)(in.row(y), out.row(y), in.width, transform);
    }
  });
}

template void convert_colours(ConstImageView, ImageView, const ColourTransform*, CpuContext&);
template void convert_colours(ConstImageView, DeepView, const ColourTransform*, CpuContext&);
template void convert_colours(ConstDeepView, ImageView, const ColourTransform*, CpuContext&);
template void convert_colours(ConstDeepView, DeepView, const ColourTransform*, CpuContext&);

void merge_edit(ConstDeepView original, ConstImageView edited, DeepView out,
                CpuContext& /*context*/) {
  fill_pixels(out, [=](int x, int y) { return merged_pixel(original(x, y), edited(x, y)); });
}

}  // namespace filterscope
#endif
