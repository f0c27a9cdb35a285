// Chooses and launches the kernel in nlm_kernel.cuh.
#include "filterscope/nlm.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "kernels/cuda/launch.hpp"
#include "kernels/cuda/nlm_kernel.cuh"

namespace filterscope {
namespace {

using namespace nlm_cuda;

constexpr std::size_t tile_bytes(int patch, Mode mode, int search) {
  return sizeof(Rgba) * kTilePitch * tile_rows(patch, mode, search);
}
static_assert(std::max(tile_bytes(3, Mode::plain, NlmParams::kMaxSearch),
                       tile_bytes(NlmParams::kMaxPatch, Mode::plain, NlmParams::kMaxSearch)) <=
                  48 * 1024,
              "every GPU gives a block this much shared memory without being asked");

Mode cheapest_mode(const NlmParams& params, Alpha alpha) {
  // Rounding a patch's sum to 11 bits moves the exponent in proportion to (noise / strength)^2.
  const float sharpest = params.strength * std::min(params.chroma, 1.0F);
  if (alpha == Alpha::translucent || params.noise > 1.5F * sharpest) return Mode::exact;
  const bool is_bent = params.noise > 0 || params.falloff > 0;
  if (params.chroma != 1) return is_bent ? Mode::both : Mode::chroma;
  return is_bent ? Mode::threshold : Mode::plain;
}

Weighting weighting_for(const NlmParams& params, Mode mode) {
  const auto square = [](double value) { return value * value; };
  const double samples = 3 * square(2 * params.patch + 1);
  double slope = -std::numbers::log2e / (square(params.strength) * samples * kSumUnit);
  if (mode != Mode::exact) slope = __half2float(__double2half(slope));  // As the product has it.
  double threshold = 0;
  const double fraction = std::modf(2 * square(params.noise) * samples, &threshold);
  const double falloff = -std::numbers::log2e * params.falloff / square(2 * params.search + 1);
  return {static_cast<float>(slope), static_cast<float>(threshold * kSumUnit),
          static_cast<float>(-slope * fraction * kSumUnit), static_cast<float>(falloff),
          static_cast<float>(1 / square(params.chroma))};
}

// Registers cannot be indexed at run time, so each patch radius has a kernel of its own.
template <int... kPatch>
auto kernel_for(Mode mode, int patch, std::integer_sequence<int, kPatch...>) {
  const std::array kernels{std::array{nlm_kernel<kPatch, Mode::plain>...},
                           std::array{nlm_kernel<kPatch, Mode::threshold>...},
                           std::array{nlm_kernel<kPatch, Mode::chroma>...},
                           std::array{nlm_kernel<kPatch, Mode::both>...},
                           std::array{nlm_kernel<kPatch, Mode::exact>...}};
  return kernels.at(static_cast<int>(mode)).at(patch);
}

}  // namespace

void nlm(ConstImageView in, ImageView out, Alpha alpha, const NlmParams& params,
         CudaContext& context, std::span<const ConstImageView> earlier) {
  const Frames<Rgba> frames(in, earlier);
  const Mode mode = cheapest_mode(params, alpha);
  const auto kernel =
      kernel_for(mode, params.patch, std::make_integer_sequence<int, NlmParams::kMaxPatch + 1>());
  const std::size_t shared = tile_bytes(params.patch, mode, params.search);
  const Size each = block_output(params.patch, mode);
  const dim3 grid(ceil_div(out.width, each.width), ceil_div(out.height, each.height));
  const Traffic traffic(out.size(), 1.0 * sizeof(Rgba) * frames.count);
  launch(context, kernel, {"nlm", grid, dim3(kWarpSize, kWarps), traffic, shared}, frames,
         as_words(out), params.search, params.mix, weighting_for(params, mode));
}

}  // namespace filterscope
