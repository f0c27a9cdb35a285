// Chooses and launches the kernel in nlm_kernel.cuh.
#include "filterscope/nlm.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "kernels/cuda/launch.hpp"
#include "kernels/cuda/nlm_kernel.cuh"
#include "kernels/cuda/tensor_cores.hpp"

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

Mode cheapest_mode(const NlmParams& params, Alpha alpha, Across across) {
  // Rounding a patch's sum to 11 bits moves the exponent in proportion to (noise / strength)^2.
  const float sharpest = params.strength * std::min(params.chroma, 1.0F);
  if (alpha == Alpha::translucent || params.noise > 1.5F * sharpest) return Mode::exact;
  // Shuffles have only the more general kernels, which keeps the program small.
  const bool is_bent = params.noise > 0 || params.falloff > 0 || across == Across::shuffles;
  if (params.chroma != 1) return is_bent ? Mode::both : Mode::chroma;
  return is_bent ? Mode::threshold : Mode::plain;
}

Weighting weighting_for(const NlmParams& params, Across across) {
  const auto square = [](double value) { return value * value; };
  const double samples = 3 * square(2 * params.patch + 1);
  double slope = -std::numbers::log2e / (square(params.strength) * samples * kSumUnit);
  if (across == Across::product) slope = __half2float(__double2half(slope));
  double threshold = 0;
  const double fraction = std::modf(2 * square(params.noise) * samples, &threshold);
  const double falloff = -std::numbers::log2e * params.falloff / square(2 * params.search + 1);
  return {static_cast<float>(slope), static_cast<float>(threshold * kSumUnit),
          static_cast<float>(-slope * fraction * kSumUnit), static_cast<float>(falloff),
          static_cast<float>(1 / square(params.chroma))};
}

// Registers cannot be indexed at run time, so each patch radius has a kernel of its own.
template <Mode kMode, Across kAcross, int... kPatch>
auto kernel_for(int patch, std::integer_sequence<int, kPatch...>) {
  return std::array{nlm_kernel<kPatch, kMode, kAcross>...}.at(patch);
}

auto kernel_for(Mode mode, Across across, int patch) {
  using enum Mode;
  using enum Across;
  constexpr auto kAll = std::make_integer_sequence<int, NlmParams::kMaxPatch + 1>();
  if (mode == exact) return kernel_for<exact, shuffles>(patch, kAll);
  if (across == shuffles) {
    return mode == both ? kernel_for<both, shuffles>(patch, kAll)
                        : kernel_for<threshold, shuffles>(patch, kAll);
  }
  if (mode == plain) return kernel_for<plain, product>(patch, kAll);
  if (mode == threshold) return kernel_for<threshold, product>(patch, kAll);
  return mode == both ? kernel_for<both, product>(patch, kAll)
                      : kernel_for<chroma, product>(patch, kAll);
}

}  // namespace

void nlm(ConstImageView in, ImageView out, Alpha alpha, const NlmParams& params,
         CudaContext& context, std::span<const ConstImageView> earlier) {
  const Frames<Rgba> frames(in, earlier);
  Across across = uses_tensor_cores() ? Across::product : Across::shuffles;
  const Mode mode = cheapest_mode(params, alpha, across);
  if (mode == Mode::exact) across = Across::shuffles;
  const auto kernel = kernel_for(mode, across, params.patch);
  const std::size_t shared = tile_bytes(params.patch, mode, params.search);
  const Size each = block_output(params.patch, mode);
  const dim3 grid(ceil_div(out.width, each.width), ceil_div(out.height, each.height));
  const Traffic traffic(out.size(), 1.0 * sizeof(Rgba) * frames.count);
  launch(context, kernel, {"nlm", grid, dim3(kWarpSize, kWarps), traffic, shared}, frames,
         as_words(out), params.search, params.mix, weighting_for(params, across));
}

}  // namespace filterscope
