// The rungs of the ladder, with one thread doing the work of a block. They use no vectors.
#include "kernels/ladder.hpp"

#include <array>

#include "kernels/cpu/parallel.hpp"
#include "kernels/ladder_math.hpp"

namespace filterscope {
namespace {

using namespace ladder;

// Pairs of pixels: enough for the default radii at 1080p, which take two cores a quarter of a
// minute.
constexpr double kMostOnCpu = 7e9;

// Calls `prepare(tile, left, top, fill)` for each square of `out`. That calls `fill(pixel_at)`.
template <typename Prepare>
void fill_squares(ConstImageView in, ImageView out, const Formula& formula,
                  const Prepare& prepare) {
  constexpr Size kSquare{kSharingSide, kSharingSide};
  const int across = ceil_div(out.width, kSharingSide);
  parallel_rows(across * ceil_div(out.height, kSharingSide), [&](int square) {
    const int left = square % across * kSharingSide;
    const int top = square / across * kSharingSide;
    const Tile tile(thread_scratch<Rgba>(Tile::pixels_for(kSquare, formula.reach())), left, top,
                    kSquare, formula.reach());
    tile.load(in, 0, 1);
    prepare(tile, left, top, [&](const auto& pixel_at) {
      for (int y = top; y < std::min(top + kSharingSide, out.height); ++y) {
        for (int x = left; x < std::min(left + kSharingSide, out.width); ++x) {
          out(x, y) = pixel_at(x, y);
        }
      }
    });
  });
}

}  // namespace

void naive_nlm(ConstImageView in, ImageView out, const NlmParams& params, CpuContext& /*context*/) {
  const Formula formula(params);
  check_work("naive NLM", out.size(), formula, patch_pixels(params), kMostOnCpu);
  fill_pixels(out, [&](int x, int y) { return denoise(in(x, y), Mirrored{in}, x, y, formula); });
}

void tiled_nlm(ConstImageView in, ImageView out, const NlmParams& params, CpuContext& /*context*/) {
  const Formula formula(params);
  check_work("tiled NLM", out.size(), formula, patch_pixels(params), kMostOnCpu);
  fill_squares(in, out, formula, [&](const Tile& tile, int, int, const auto& fill) {
    fill([&](int x, int y) { return denoise(in(x, y), tile, x, y, formula); });
  });
}

void shared_nlm(ConstImageView in, ImageView out, const NlmParams& params,
                CpuContext& /*context*/) {
  const Formula formula(params);
  check_work("block-shared NLM", out.size(), formula, shared_pairs(params), kMostOnCpu);
  fill_squares(in, out, formula, [&](const Tile& tile, int left, int top, const auto& fill) {
    constexpr int kLongestSide = 2 * NlmParams::kMaxSearch + 1;
    std::array<Weight, kLongestSide * kLongestSide> memory;
    const SharedWeights weights{memory.data(), formula};
    weights.find(tile, left, top, in.size(), 0, 1);
    fill([&](int x, int y) { return weighted_mean(in(x, y), tile, x, y, formula, weights); });
  });
}

}  // namespace filterscope
