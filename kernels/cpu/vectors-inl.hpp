// The vector types and conversions that the CPU kernels share. Highway includes this file once for
// each instruction set, hence the guard that toggles.
#if defined(FILTERSCOPE_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FILTERSCOPE_VECTORS_INL
#undef FILTERSCOPE_VECTORS_INL
#else
#define FILTERSCOPE_VECTORS_INL
#endif

#include <hwy/highway.h>

#include <cstdint>

#include "filterscope/view.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> kFloats;
inline constexpr hn::ScalableTag<std::int32_t> kInts;
inline constexpr hn::ScalableTag<std::uint32_t> kWords;
inline constexpr hn::Rebind<std::uint8_t, decltype(kFloats)> kBytes;
inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(kFloats));

using Floats = hn::Vec<decltype(kFloats)>;
using Ints = hn::Vec<decltype(kInts)>;

HWY_INLINE Floats splat(float value) {
  return hn::Set(kFloats, value);
}
HWY_INLINE Ints splat(std::int32_t value) {
  return hn::Set(kInts, value);
}

template <typename Lane>
HWY_INLINE auto load(const Lane* from) {
  return hn::LoadU(hn::ScalableTag<Lane>(), from);
}
template <typename Vector, typename Lane>
HWY_INLINE void store(Vector vector, Lane* to) {
  hn::StoreU(vector, hn::ScalableTag<Lane>(), to);
}

HWY_INLINE Floats to_floats(Ints values) {
  return hn::ConvertTo(kFloats, values);
}

// For values from 0 to 2^23. Floats from 2^23 up have no fraction, so the addition rounds, and
// leaves the whole number in the low bits.
HWY_INLINE Ints rounded(Floats values) {
  return hn::And(hn::BitCast(kInts, hn::Add(values, splat(0x1p23F))), splat(0x7FFFFF));
}

template <AnyPixel Pixel>
HWY_INLINE Floats clamp_samples(Floats values) {
  return hn::Min(hn::Max(values, splat(0.0F)), splat(float{Pixel::kMax}));
}

// A lane for each pixel.

HWY_INLINE Ints load_pixels(const Rgba* from) {
  return load(reinterpret_cast<const std::int32_t*>(from));
}
HWY_INLINE void store_pixels(Ints pixels, Rgba* to) {
  store(pixels, reinterpret_cast<std::int32_t*>(to));
}

// 0 to 3 are R, G, B and A.
template <int Index>
HWY_INLINE Ints channel(Ints pixels) {
  return hn::And(hn::ShiftRight<8 * Index>(pixels), splat(255));
}

HWY_INLINE Ints to_pixels(Ints r, Ints g, Ints b, Ints alpha) {
  return hn::Or3(hn::Or(r, hn::ShiftLeft<8>(g)), hn::ShiftLeft<16>(b), hn::ShiftLeft<24>(alpha));
}

struct Channels {
  Ints r, g, b, a;
};

HWY_INLINE Channels load_channels(const Rgba* from) {
  const Ints pixels = load_pixels(from);
  return {channel<0>(pixels), channel<1>(pixels), channel<2>(pixels), channel<3>(pixels)};
}
HWY_INLINE void store_channels(Channels pixels, Rgba* to) {
  store_pixels(to_pixels(pixels.r, pixels.g, pixels.b, pixels.a), to);
}

HWY_INLINE Ints low_half(Ints words) {
  return hn::And(words, splat(0xFFFF));
}
HWY_INLINE Ints high_half(Ints words) {
  return hn::BitCast(kInts, hn::ShiftRight<16>(hn::BitCast(kWords, words)));
}

HWY_INLINE Channels load_channels(const Rgba16* from) {
  Ints red_green = splat(0);
  Ints blue_alpha = splat(0);
  hn::LoadInterleaved2(kInts, reinterpret_cast<const std::int32_t*>(from), red_green, blue_alpha);
  return {low_half(red_green), high_half(red_green), low_half(blue_alpha), high_half(blue_alpha)};
}
HWY_INLINE void store_channels(Channels pixels, Rgba16* to) {
  hn::StoreInterleaved2(hn::Or(pixels.r, hn::ShiftLeft<16>(pixels.g)),
                        hn::Or(pixels.b, hn::ShiftLeft<16>(pixels.a)), kInts,
                        reinterpret_cast<std::int32_t*>(to));
}

template <AnyPixel Pixel>
HWY_INLINE void store_channels(Floats r, Floats g, Floats b, Ints alpha, Pixel* to) {
  store_channels({rounded(clamp_samples<Pixel>(r)), rounded(clamp_samples<Pixel>(g)),
                  rounded(clamp_samples<Pixel>(b)), alpha},
                 to);
}

// A lane for each sample, so four for a pixel. `i` counts samples along a row.

HWY_INLINE auto is_alpha_lane() {
  return hn::RebindMask(kFloats, hn::Eq(hn::And(hn::Iota(kInts, 0), splat(3)), splat(3)));
}

HWY_INLINE Floats alpha_factors(Floats samples) {
  return hn::IfThenElse(is_alpha_lane(), splat(1.0F), hn::Broadcast<3>(samples));
}

template <std::unsigned_integral Sample>
HWY_INLINE Ints load_widened(const Sample* from) {
  return hn::PromoteTo(kInts, hn::LoadU(hn::Rebind<Sample, decltype(kInts)>(), from));
}

// Colours come multiplied by their alpha, unless they are opaque.
template <Alpha Kind, AnyPixel Pixel>
HWY_INLINE Floats load_samples(const Pixel* row, int i) {
  const Floats samples = to_floats(load_widened(&row->r + i));
  return Kind == Alpha::opaque ? samples : hn::Mul(samples, alpha_factors(samples));
}

template <Alpha Kind>
HWY_INLINE Floats divide_by_alpha(Floats samples) {
  if constexpr (Kind == Alpha::opaque) return samples;
  return hn::Div(samples, hn::Max(alpha_factors(samples), splat(1e-20F)));
}

// For values that round to a sample.
template <AnyPixel Pixel>
HWY_INLINE void store_samples(Floats samples, Pixel* row, int i) {
  const hn::Rebind<typename Pixel::Sample, decltype(kFloats)> narrow;
  hn::StoreU(hn::TruncateTo(narrow, hn::BitCast(kWords, hn::Add(samples, splat(0x1p23F)))), narrow,
             &row->r + i);
}

// A vector of 128 bits for each pixel, where neighbours read from places of their own.

inline constexpr hn::Full128<float> kOnePixel;
using PixelFloats = hn::Vec<decltype(kOnePixel)>;

template <AnyPixel Pixel>
HWY_INLINE PixelFloats load_pixel(const Pixel* from) {
  const hn::Rebind<typename Pixel::Sample, decltype(kOnePixel)> samples;
  return hn::ConvertTo(kOnePixel,
                       hn::PromoteTo(hn::Full128<std::int32_t>(), hn::LoadU(samples, &from->r)));
}

template <AnyPixel Pixel>
HWY_INLINE void store_pixel(PixelFloats pixel, Pixel* to) {
  const hn::Rebind<typename Pixel::Sample, decltype(kOnePixel)> samples;
  const PixelFloats clamped =
      hn::Clamp(pixel, hn::Zero(kOnePixel), hn::Set(kOnePixel, Pixel::kMax));
  hn::StoreU(hn::DemoteTo(samples, hn::NearestInt(clamped)), samples, &to->r);
}

HWY_INLINE PixelFloats between(PixelFloats from, PixelFloats to, float part) {
  return hn::MulAdd(hn::Sub(to, from), hn::Set(kOnePixel, part), from);
}

}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
