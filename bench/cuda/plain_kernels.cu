#include "bench/cuda/peers.hpp"
#include "kernels/cuda/fill_pixels.cuh"
#include "kernels/pixel_math.hpp"

namespace filterscope::bench {
namespace {

struct Mean {
  __device__ void add(Rgba pixel, float weight) {
    r += weight * pixel.r;
    g += weight * pixel.g;
    b += weight * pixel.b;
    total += weight;
  }
  __device__ Rgba result() const {
    return {to_level(r / total), to_level(g / total), to_level(b / total), 255};
  }

  float r = 0, g = 0, b = 0, total = 0;
};

__device__ Rgba mirrored(ConstImageView in, int x, int y) {
  return in(mirror(x, in.width), mirror(y, in.height));
}

void blur_along(int2 step, ConstImageView in, ImageView out, BlurParams params,
                CudaContext& context) {
  const int reach = static_cast<int>(ceilf(params.radius));
  const float fade = params.kind == BlurKind::box ? 0 : -4.5F / (params.radius * params.radius);
  fill_pixels(out, context, [=] __device__(int x, int y) {
    Mean mean;
    for (int i = -reach; i <= reach; ++i) {
      mean.add(mirrored(in, x + i * step.x, y + i * step.y), __expf(fade * i * i));
    }
    return mean.result();
  });
}

void denoise(ConstImageView in, ImageView out, NlmParams params, CudaContext& context) {
  const int side = 2 * params.patch + 1;
  const float slope = -1 / (3 * side * side * params.strength * params.strength);
  fill_pixels(out, context, [=] __device__(int x, int y) {
    Mean mean;
    for (int dy = -params.search; dy <= params.search; ++dy) {
      for (int dx = -params.search; dx <= params.search; ++dx) {
        int sum = 0;
        for (int j = y - params.patch; j <= y + params.patch; ++j) {
          for (int i = x - params.patch; i <= x + params.patch; ++i) {
            const Rgba a = mirrored(in, i, j);
            const Rgba b = mirrored(in, i + dx, j + dy);
            sum +=
                (a.r - b.r) * (a.r - b.r) + (a.g - b.g) * (a.g - b.g) + (a.b - b.b) * (a.b - b.b);
          }
        }
        mean.add(mirrored(in, x + dx, y + dy), __expf(slope * sum));
      }
    }
    return mean.result();
  });
}

void draw(ConstImageView in, ImageView out, const Drawing& drawing, CudaContext& context) {
  MarkStyle style = drawing.style;
  const Mark* marks = nullptr;
  std::tie(marks, style.letters, style.strip) =
      context.upload_together(drawing.marks, drawing.letters, drawing.strip);
  const std::size_t count = drawing.marks.size();
  fill_pixels(out, context, [=] __device__(int x, int y) {
    Paint paint[1];
    for (std::size_t i = 0; i < count; ++i) paint_column(marks[i], style, x, y, paint);
    return paint[0].over(in(x, y));
  });
}

}  // namespace

Peer plain_blur(CudaContext& context, const BlurParams& params) {
  return {"a plain kernel", [&context, params](ConstImageView in, ImageView out) {
            const ImageView between = context.scratch_image<Rgba>(in.size());
            for (int pass = 0; pass < params.passes; ++pass) {
              blur_along({1, 0}, pass == 0 ? in : ConstImageView(out), between, params, context);
              blur_along({0, 1}, between, out, params, context);
            }
          }};
}

Peer plain_boxes(CudaContext& context, const Drawing& drawing) {
  return {"a plain kernel", [&context, drawing](ConstImageView in, ImageView out) {
            draw(in, out, drawing, context);
          }};
}

Peer plain_nlm(CudaContext& context, const NlmParams& params) {
  return {"a plain kernel", [&context, params](ConstImageView in, ImageView out) {
            denoise(in, out, params, context);
          }};
}

}  // namespace filterscope::bench
