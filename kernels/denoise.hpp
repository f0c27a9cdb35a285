// Collaborative filtering, after Dabov, Foi, Katkovnik and Egiazarian's BM3D.
//
// Similar patches are stacked and transformed together. The picture then lies in a few large
// coefficients, while the noise is spread over all, so the small ones can be removed.
#pragma once

#include <cstdint>
#include <span>

#include "filterscope/context.hpp"
#include "kernels/noise_spectrum.hpp"

namespace filterscope {

enum class DenoiseQuality : std::uint8_t { fast, best };

struct DenoiseParams {
  static constexpr int kMaxHistory = 4;

  NoiseSpectrum noise;     // What is in the picture.
  NoiseSpectrum strength;  // What the filter assumes.
  DenoiseQuality quality = DenoiseQuality::best;
};

// Where the `earlier` frames show the same as `in`, they are averaged with it first. They should
// have been through align_frame(). Alpha and invisible pixels are kept.
template <AnyPixel Pixel>
void denoise(InputView<Pixel> in, View<Pixel> out, const DenoiseParams& params, CpuContext& context,
             std::span<const InputView<Pixel>> earlier = {});
template <AnyPixel Pixel>
void denoise(InputView<Pixel> in, View<Pixel> out, const DenoiseParams& params,
             CudaContext& context, std::span<const InputView<Pixel>> earlier = {});

}  // namespace filterscope
