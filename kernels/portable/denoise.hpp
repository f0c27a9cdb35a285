// Runs the two steps of patch_groups.hpp at three scales, from the coarsest. A patch cannot see
// noise that is larger than itself, so each scale takes its lowest frequencies from the next.
#pragma once

#include <vector>

#include "kernels/denoise.hpp"
#include "kernels/patch_groups.hpp"
#include "kernels/portable/merge_frames.hpp"
#include "kernels/portable/pyramid.hpp"

namespace filterscope {
namespace denoising {

using namespace patch_groups;

inline constexpr int kScales = 3;
inline constexpr float kCoarseShare = 0.7F;  // Of the lowest frequencies.

// The first step removes half of a coefficient whose energy is this many times the noise's.
inline constexpr float kLumaThreshold = 7.3F;
inline constexpr float kChromaThreshold = 13;

// The steps' grids differ, so that their errors do.
inline int stride_of(Step step, DenoiseQuality quality) {
  if (quality == DenoiseQuality::fast) return step == Step::threshold ? 8 : 7;
  return step == Step::threshold ? 7 : 4;
}

inline Sensitivities sensitivities(const NoiseSpectrum& noise, int scale, Step step) {
  constexpr float kFaint = 1e-4F;  // It keeps a clean picture from dividing by zero.
  Sensitivities result;
  for (int v = 0; v < kPatch; ++v) {
    for (int u = 0; u < kPatch; ++u) {
      const auto of = [&](const NoiseSpectrum::Bands& bands, float threshold) {
        const float sigma = at_frequency(bands, scale, u, v);
        return 1 / (sigma * sigma * (step == Step::threshold ? threshold : 1) + kFaint);
      };
      const float chroma = of(noise.chroma, kChromaThreshold);
      result.at[v][u] = {of(noise.luma, kLumaThreshold), chroma, chroma};
    }
  }
  return result;
}

struct Scale {
  View<Vector4> noisy;
  View<std::uint8_t> guide;
  View<Vector4> estimate;  // The pilot, and at last the result.
  View<Sums> sums;
  View<Group> groups;
  View<Vector4> detail;  // At half the size: what the next scale has that this one lacks,
  View<Vector4> smooth;  // and its lowest frequencies. There are none at the coarsest scale.

  // What the latest step made of a pixel.
  FILTERSCOPE_HOST_DEVICE Vector4 filtered(int x, int y) const {
    const Sums sum = sums(x, y);
    const Vector4 correction{1.0F * sum.channels[0], 1.0F * sum.channels[1],
                             1.0F * sum.channels[2]};
    return noisy(x, y) + correction * (1.0F / sum.channels[3]);
  }

  FILTERSCOPE_HOST_DEVICE Vector4 result(int x, int y) const {
    if (smooth.data == nullptr) return filtered(x, y);
    return filtered(x, y) + bilinear(smooth.size(), (x + 0.5F) / 2, (y + 0.5F) / 2, smooth);
  }
};

struct Workspace {
  merging::Plan plan;
  std::vector<Scale> scales;  // From the finest.
};

inline Workspace take_workspace(ScratchLayout& layout, Size picture, DenoiseQuality quality) {
  Workspace space{merging::Plan::take(layout, picture)};
  Size size{std::max(picture.width, kSmallest.width), std::max(picture.height, kSmallest.height)};
  for (;;) {
    const Grid densest{size, stride_of(Step::wiener, quality)};
    Scale& scale = space.scales.emplace_back(Scale{
        layout.take<Vector4>(size), layout.take<std::uint8_t>(size), layout.take<Vector4>(size),
        layout.take<Sums>(size), layout.take<Group>(densest.size())});
    size = pyramid::halved(size);
    if (space.scales.size() == kScales || size.width < kSmallest.width ||
        size.height < kSmallest.height)
      return space;
    // The pilot is no longer needed when this is written.
    scale.detail = {scale.estimate.data, size.width, size.height, scale.estimate.pitch};
    scale.smooth = layout.take<Vector4>(size);
  }
}

inline void build_scales(std::span<const Scale> scales, ThisContext& context) {
  const View<const Vector4> finest = scales[0].noisy;
  fill_pixels(scales[0].guide, context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
    return to_level(opponent::brightness(finest(x, y)));
  });
  for (std::size_t i = 1; i < scales.size(); ++i) {
    const View<const Vector4> finer = scales[i - 1].noisy;
    fill_pixels(scales[i].noisy, context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
      return pyramid::sum_of_four(finer.size(), x, y, finer) * 0.25F;
    });
    pyramid::halve(scales[i - 1].guide, scales[i].guide, context);
  }
}

inline void run_step(Step step, const Scale& scale, const Sensitivities& noise,
                     DenoiseQuality quality, ThisContext& context) {
  const Grid grid{scale.noisy.size(), stride_of(step, quality)};
  const View<Group> groups{scale.groups.data, grid.size().width, grid.size().height,
                           scale.groups.pitch};
  find_groups(scale.guide, grid, groups, context);
  fill_pixels(scale.sums, context, [] FILTERSCOPE_HOST_DEVICE(int, int) { return Sums{}; });
  filter_groups({step, scale.noisy, scale.estimate, grid, groups, scale.sums}, noise, context);
}

inline void take_low_frequencies(Scale scale, View<const Vector4> coarse, ThisContext& context) {
  fill_pixels(scale.detail, context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
    const auto filtered = [&](int column, int row) { return scale.filtered(column, row); };
    return coarse(x, y) - pyramid::sum_of_four(scale.noisy.size(), x, y, filtered) * 0.25F;
  });
  const View<const Vector4> detail = scale.detail;
  fill_pixels(scale.smooth, context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
    const int left = std::max(x - 1, 0), right = std::min(x + 1, detail.width - 1);
    const auto along = [&](int row) {
      return detail(left, row) + detail(x, row) * 2 + detail(right, row);
    };
    return (along(std::max(y - 1, 0)) + along(y) * 2 + along(std::min(y + 1, detail.height - 1))) *
           (kCoarseShare / 16);
  });
}

// Noise that was clipped at black has raised the mean, and at white has lowered it. This curve is
// fitted to the inverse of that, for Gaussian noise.
FILTERSCOPE_HOST_DEVICE inline float unclipped(float mean, float dark_sigma, float bright_sigma) {
  const auto bias = [](float distance, float sigma) {
    return distance < 4 * sigma ? 0.4F * sigma * expf(0.94F - 2.35F * distance / sigma) : 0;
  };
  mean = std::min(std::max(mean, 0.0F), 255.0F);
  return mean - bias(mean, dark_sigma) + bias(255 - mean, bright_sigma);
}

// Whether a pixel is in a run of one colour, as in a border. It then has no noise to be clipped.
template <AnyPixel Pixel>
FILTERSCOPE_HOST_DEVICE bool is_in_run(View<const Pixel> in, int x, int y) {
  const Pixel own = in(x, y);
  if (own.g == 0 || own.g == Pixel::kMax) return false;  // Clipping makes runs too.
  const auto holds_along = [&](int dx, int dy) {
    if (dx * in.width + dy * in.height < kPatch) return false;
    for (int i = -6; i <= 6; i += 2) {
      if (in(mirror(x + i * dx, in.width), mirror(y + i * dy, in.height)) != own) return false;
    }
    return true;
  };
  return holds_along(1, 0) || holds_along(0, 1);
}

template <AnyPixel Pixel>
void write_denoised(View<const Pixel> in, Scale scale, const NoiseSpectrum& noise, View<Pixel> out,
                    ThisContext& context) {
  const float dark = noise.sigma() * noise.by_level.at(0);
  const float bright = noise.sigma() * noise.by_level.at(255);
  fill_pixels(out, context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
    const Pixel pixel = in(x, y);
    const Vector4 rgb = opponent::to_rgb(scale.result(x, y));
    const bool is_biased = (std::min({rgb.r, rgb.g, rgb.b}) < 4 * dark ||
                            std::max({rgb.r, rgb.g, rgb.b}) > 255 - 4 * bright) &&
                           !is_in_run(in, x, y);
    const auto sample = [&](float mean) {
      return (is_biased ? unclipped(mean, dark, bright) : mean) * Pixel::kLevel;
    };
    return pixel.a == 0 ? pixel : with_colour(pixel, sample(rgb.r), sample(rgb.g), sample(rgb.b));
  });
}

inline void filter_scales(std::span<const Scale> scales, const DenoiseParams& params,
                          ThisContext& context) {
  for (int i = static_cast<int>(scales.size()) - 1; i >= 0; --i) {
    const Scale scale = scales[i];
    const auto run = [&](Step step) {
      run_step(step, scale, sensitivities(params.strength, i, step), params.quality, context);
    };
    run(Step::threshold);
    fill_pixels(scale.estimate, context,
                [=] FILTERSCOPE_HOST_DEVICE(int x, int y) { return scale.filtered(x, y); });
    run(Step::wiener);
    if (scale.smooth.data != nullptr) take_low_frequencies(scale, scales[i + 1].estimate, context);
    if (i == 0) return;
    fill_pixels(scale.estimate, context,
                [=] FILTERSCOPE_HOST_DEVICE(int x, int y) { return scale.result(x, y); });
  }
}

}  // namespace denoising

template <AnyPixel Pixel>
void denoise(InputView<Pixel> in, View<Pixel> out, const DenoiseParams& params,
             ThisContext& context, std::span<const InputView<Pixel>> earlier) {
  using namespace denoising;
  const auto [plan, scales] = ScratchLayout::apply(context, [&](ScratchLayout& layout) {
    return take_workspace(layout, in.size(), params.quality);
  });
  merging::Frames<Pixel> frames{.now = in,
                                .count = std::min<int>(earlier.size(), merging::kFrames)};
  std::copy_n(earlier.begin(), frames.count, frames.earlier);

  merging::merge_frames(frames, params.noise, plan, scales[0].noisy, context);
  build_scales(scales, context);
  filter_scales(scales, params, context);
  write_denoised(in, scales[0], params.noise, out, context);
}

template void denoise(ConstImageView, ImageView, const DenoiseParams&, ThisContext&,
                      std::span<const ConstImageView>);
template void denoise(ConstDeepView, DeepView, const DenoiseParams&, ThisContext&,
                      std::span<const ConstDeepView>);

}  // namespace filterscope
