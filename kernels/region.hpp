// Confines a filter to some shapes, or keeps it out of them.
#pragma once

#include <cmath>
#include <cstdint>

#include "filterscope/context.hpp"
#include "kernels/pixel_math.hpp"

namespace filterscope {

// In pixels. Nothing beyond it is covered.
struct alignas(16) Shape {
  float center_x = 0, center_y = 0, half_width = 0, half_height = 0;

  // Whether it may cover any of a rectangle.
  FILTERSCOPE_HOST_DEVICE bool meets(int left, int top, int right, int bottom) const {
    return center_x + half_width > left && center_x - half_width < right &&
           center_y + half_height > top && center_y - half_height < bottom;
  }
};

struct ShapeStyle {
  bool is_ellipse = false;
  float feather = 0;  // Pixels, over which the cover fades towards the edge.

  // From 0 to 255, at the middle of a pixel.
  FILTERSCOPE_HOST_DEVICE std::uint8_t cover(const Shape& shape, int x, int y) const {
    const float dx = fabsf(x + 0.5F - shape.center_x);
    const float dy = fabsf(y + 0.5F - shape.center_y);
    float depth = fminf(shape.half_width - dx, shape.half_height - dy);
    if (is_ellipse) {
      // How far the ellipse's equation is from 1, over how steeply it rises.
      const float u = dx / shape.half_width, v = dy / shape.half_height;
      const float radius = sqrtf(u * u + v * v);
      const float du = u / shape.half_width, dv = v / shape.half_height;
      if (radius > 0) depth = fminf(depth, (1 - radius) * radius / sqrtf(du * du + dv * dv));
    }
    return depth <= 0 ? 0 : depth >= feather ? 255 : to_level(255 * depth / feather);
  }
};

using MaskView = View<std::uint8_t>;
using ConstMaskView = View<const std::uint8_t>;

// The colour under a full cover is hidden, so that a filter cannot spread it.
template <AnyPixel Pixel>
FILTERSCOPE_HOST_DEVICE Pixel cut_pixel(Pixel pixel, std::uint8_t cover) {
  return cover == 255 ? Pixel{} : pixel;
}

enum class Side : std::uint8_t { inside, outside };

// Outside the shapes, the filtered alpha tells only of the cut, so the original's stays.
template <AnyPixel Pixel>
FILTERSCOPE_HOST_DEVICE Pixel blend_pixel(Pixel original, Pixel filtered, std::uint8_t cover,
                                          Side side) {
  if (side == Side::outside) filtered.a = original.a;
  const int share = side == Side::inside ? cover : 255 - cover;
  if (share == 0) return original;
  const float kept = (255 - share) * original.a, taken = share * filtered.a;
  if (kept == 0 && share == 255) return filtered;
  const float scale = kept + taken == 0 ? 0 : 1 / (kept + taken);
  const auto mixed = [&](float was, float now) {
    return to_sample<Pixel>((kept * was + taken * now) * scale);
  };
  return {mixed(original.r, filtered.r), mixed(original.g, filtered.g),
          mixed(original.b, filtered.b), to_sample<Pixel>((kept + taken) / 255)};
}

// The greatest cover of any shape. `shapes` are on the host.
void draw_mask(std::span<const Shape> shapes, ShapeStyle style, MaskView mask, CpuContext& context);
void draw_mask(std::span<const Shape> shapes, ShapeStyle style, MaskView mask,
               CudaContext& context);

template <AnyPixel Pixel>
void cut_out(InputView<Pixel> in, ConstMaskView mask, View<Pixel> out, CpuContext& context);
template <AnyPixel Pixel>
void cut_out(InputView<Pixel> in, ConstMaskView mask, View<Pixel> out, CudaContext& context);

// `out` may be either input.
template <AnyPixel Pixel>
void blend(InputView<Pixel> original, InputView<Pixel> filtered, ConstMaskView mask, Side side,
           View<Pixel> out, CpuContext& context);
template <AnyPixel Pixel>
void blend(InputView<Pixel> original, InputView<Pixel> filtered, ConstMaskView mask, Side side,
           View<Pixel> out, CudaContext& context);

}  // namespace filterscope
