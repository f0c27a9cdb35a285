// One pass for each plane. Reading the picture bounds the speed.
#pragma once

#include "kernels/encoder_planes.hpp"
#include "kernels/vector4.hpp"

namespace filterscope {
namespace encoding {

// A sample is the dot product of this with R, G, B and 1.
template <AnyPixel Pixel>
FILTERSCOPE_HOST_DEVICE typename Pixel::Sample sample_of(Vector4 rgb, Vector4 factors) {
  return to_sample<Pixel>(rgb.r * factors.r + rgb.g * factors.g + rgb.b * factors.b + factors.a);
}

// What sample_of() takes, for each component.
template <AnyPixel Pixel>
struct YuvFactors {
  explicit YuvFactors(const PlaneLayout& layout) {
    const auto scaled = [](Vector4 shares, float range, float offset) {
      return (shares * (range / Pixel::kMax) + Vector4{.a = offset}) * (kIsDeep<Pixel> ? 4 : 1);
    };
    const Vector4 luma{layout.kr, 1 - layout.kr - layout.kb, layout.kb};
    y = scaled(luma, 219, 16);
    u = scaled(Vector4{.b = 1} - luma, 112 / (1 - layout.kb), 128);
    v = scaled(Vector4{.r = 1} - luma, 112 / (1 - layout.kr), 128);
  }

  Vector4 y, u, v;
};

// The pixels around the chroma sample `x` of a row, with the weights 1 2 1.
template <AnyPixel Pixel>
FILTERSCOPE_HOST_DEVICE Vector4 sum_across(const Pixel* line, int x) {
  return to_vector(line[std::max(2 * x - 1, 0)]) + to_vector(line[2 * x]) * 2 +
         to_vector(line[2 * x + 1]);
}

// The rows have the weights 1 3 3 1.
template <AnyPixel Pixel>
void write_chroma(View<const Pixel> in, Vector4 factors, View<typename Pixel::Sample> out,
                  ThisContext& context) {
  fill_pixels(out, context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
    const auto along = [&](int row) {
      return sum_across(in.row(std::min(std::max(row, 0), in.height - 1)), x);
    };
    const Vector4 sum = along(2 * y - 1) + (along(2 * y) + along(2 * y + 1)) * 3 + along(2 * y + 2);
    return sample_of<Pixel>(sum * (1.0F / 32), factors);
  });
}

template <AnyPixel Pixel>
void write_yuv(View<const Pixel> in, const PlaneLayout& layout, ByteView out,
               ThisContext& context) {
  using Sample = typename Pixel::Sample;
  const auto plane = [&](int i, int divisor) {
    return View<Sample>{reinterpret_cast<Sample*>(layout.starts(out)[i]), in.width / divisor,
                        in.height / divisor, out.pitch};
  };
  const YuvFactors<Pixel> factors(layout);
  fill_pixels(plane(0, 1), context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
    return sample_of<Pixel>(to_vector(in(x, y)), factors.y);
  });
  write_chroma(in, factors.u, plane(1, 2), context);
  write_chroma(in, factors.v, plane(2, 2), context);
}

struct PixelPair {
  std::uint8_t left, u, right, v;
};

inline void write_yuyv(ConstImageView in, const PlaneLayout& layout, ByteView out,
                       ThisContext& context) {
  const View<PixelPair> pairs{reinterpret_cast<PixelPair*>(out.data), in.width / 2, in.height,
                              out.pitch};
  const YuvFactors<Rgba> factors(layout);
  fill_pixels(pairs, context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
    const Vector4 around = sum_across(in.row(y), x) * 0.25F;
    return PixelPair{sample_of<Rgba>(to_vector(in(2 * x, y)), factors.y),
                     sample_of<Rgba>(around, factors.u),
                     sample_of<Rgba>(to_vector(in(2 * x + 1, y)), factors.y),
                     sample_of<Rgba>(around, factors.v)};
  });
}

inline void write_bgra(ConstImageView in, ByteView out, ThisContext& context) {
  const ImageView pixels{reinterpret_cast<Rgba*>(out.data), in.width, in.height, out.pitch};
  fill_pixels(pixels, context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
    const Rgba pixel = in(x, y);
    return Rgba{pixel.b, pixel.g, pixel.r, pixel.a};
  });
}

}  // namespace encoding

template <AnyPixel Pixel>
void to_planes(View<const Pixel> in, const PlaneLayout& layout, ByteView out,
               ThisContext& context) {
  if constexpr (!kIsDeep<Pixel>) {
    if (layout.kind == PlaneLayout::Kind::bgra) return encoding::write_bgra(in, out, context);
    if (layout.kind == PlaneLayout::Kind::yuyv)
      return encoding::write_yuyv(in, layout, out, context);
  }
  encoding::write_yuv(in, layout, out, context);
}

template void to_planes(ConstImageView, const PlaneLayout&, ByteView, ThisContext&);
template void to_planes(ConstDeepView, const PlaneLayout&, ByteView, ThisContext&);

}  // namespace filterscope
