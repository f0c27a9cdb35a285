// The rows of the rungs of the NLM ladder, and of the map of matches.
#include <fmt/core.h>

#include "bench/harness.hpp"
#include "bench/rows.hpp"
#include "kernels/ladder.hpp"
#include "kernels/match_scale.hpp"
#include "tests/reference/ladder.hpp"

namespace filterscope::bench {
namespace {

reference::ExactPixel exact_nlm(ConstImageView in, int x, int y, const NlmParams& params) {
  return reference::nlm_pixel(in, x, y, params);
}

reference::ExactPixel exact_match(ConstImageView in, int x, int y, const NlmParams& params) {
  const auto sum = static_cast<float>(reference::nlm_weight_sum(in, x, y, params));
  const Rgba colour = match_colour(match_share(sum, params.search));
  return {1.0 * colour.r, 1.0 * colour.g, 1.0 * colour.b, 255};
}

void add_rungs(BackendKind kind, Size size, const NlmParams& params) {
  const auto add = [&](const char* name, auto kernel, auto definition) {
    const auto prepare = [=](Backend&, Queue& queue) {
      const Work work = [=, &queue](ConstImageView in, ImageView out) {
        queue.dispatch([&](auto& context) { kernel(in, out, params, context); });
      };
      return Trial{work, check_pixels(1, [=](ConstImageView in, int x, int y) {
                     return definition(in, x, y, params);
                   })};
    };
    add_row({fmt::format("sweep/ladder/{}p/{}/{}", size.height, describe(params), name),
             kind,
             size,
             {},
             prepare});
  };
  add(
      "naive", [](auto&... all) { naive_nlm(all...); }, exact_nlm);
  add(
      "tiled", [](auto&... all) { tiled_nlm(all...); }, exact_nlm);
  add(
      "shared", [](auto&... all) { shared_nlm(all...); }, reference::shared_nlm_pixel);
  add(
      "tuned", [](auto in, auto out, auto&... rest) { nlm(in, out, Alpha::opaque, rest...); },
      exact_nlm);
  add(
      "matches", [](auto&... all) { map_matches(all...); }, exact_match);
}

}  // namespace

void add_ladder_rows(BackendKind kind) {
  if (kind == BackendKind::cpu) return add_rungs(kind, {640, 360}, {.strength = 20});
  add_rungs(kind, k1080p, {.strength = 20});
  add_rungs(kind, k1080p, {.search = 10, .patch = 3, .strength = 20});
}

}  // namespace filterscope::bench
