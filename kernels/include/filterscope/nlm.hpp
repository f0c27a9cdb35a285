#pragma once

#include <span>

#include "filterscope/context.hpp"

namespace filterscope {

struct NlmParams {
  static constexpr int kMaxSearch = 20;
  static constexpr int kMaxPatch = 7;
  static constexpr int kMaxHistory = 4;

  int search = 5;       // Radius of the square of pixels that are averaged, from 1.
  int patch = 2;        // Radius of the squares that are compared, from 0.
  float strength = 12;  // Levels, 0.25 to 255: patches this far apart get the weight 1/e.
  float noise = 0;      // Levels, up to 100: differences that this much noise explains are free.
  float falloff = 0;    // Up to 50: how much nearer pixels are preferred.
  float mix = 1;        // 0 gives the input and 1 the weighted mean.
  float chroma = 1;     // 0.25 to 8: colour is averaged with `strength` times this.
};

// Non-local means, as docs/filters.md defines it. In a translucent image each weight is multiplied
// by the neighbour's alpha, and a fully transparent pixel counts as black in a patch and is itself
// left as it is. Alpha is never changed.
//
// The `earlier` frames, kMaxHistory at most, are searched as `in` is, for patches like those of
// `in`. `alpha` speaks for them too.
//
// Deep patches are compared to a sixth of a level or finer, and all 16 bits are averaged.
template <AnyPixel Pixel>
void nlm(InputView<Pixel> in, View<Pixel> out, Alpha alpha, const NlmParams& params,
         CpuContext& context, std::span<const InputView<Pixel>> earlier = {});
void nlm(ConstImageView in, ImageView out, Alpha alpha, const NlmParams& params,
         CudaContext& context, std::span<const ConstImageView> earlier = {});
void nlm(ConstDeepView in, DeepView out, Alpha alpha, const NlmParams& params, CudaContext& context,
         std::span<const ConstDeepView> earlier = {});

}  // namespace filterscope
