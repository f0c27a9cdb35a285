// Our side of the blur and NLM rows, which is the same on each back end.
#include <fmt/core.h>

#include <algorithm>

#include "bench/harness.hpp"
#include "core/limits.hpp"

namespace filterscope::bench {
namespace {

// The reference is too slow for a whole frame. This checks two corners and a piece from the middle,
// each against the reference of a crop that holds all that the piece depends on.
template <typename Reference>
Verifier check_pieces(int reach, double levels, Reference reference_of) {
  return [=](ConstImageView in, ConstImageView out) -> std::string {
    constexpr int kSide = 24;
    for (const int halves : {0, 1, 2}) {
      const int x = (in.width - kSide) * halves / 2;
      const int y = (in.height - kSide) * halves / 2;
      const int left = std::max(x - reach, 0);
      const int top = std::max(y - reach, 0);
      const reference::ExactImage crop =
          reference_of(ConstImageView{&in(left, top), std::min(x + kSide + reach, in.width) - left,
                                      std::min(y + kSide + reach, in.height) - top, in.pitch},
                       x - left, y - top, kSide);
      const auto worst =
          reference::worst_pixel(ConstImageView{&out(x, y), kSide, kSide, out.pitch}, crop);
      if (worst.error > levels) return fmt::format("from ({}, {}), {}", x, y, worst.description);
    }
    return "";
  };
}

template <typename PixelAt>
reference::ExactImage square_from(int left, int top, int side, const PixelAt& pixel_at) {
  return reference::exact_image({side, side},
                                [&](int x, int y) { return pixel_at(left + x, top + y); });
}

}  // namespace

Verifier check_whole(const std::function<reference::ExactImage(ConstImageView)>& exact_of) {
  return [=](ConstImageView in, ConstImageView out) {
    const reference::WorstPixel worst = reference::worst_pixel(out, exact_of(in));
    return worst.error > 1 ? worst.description : "";
  };
}

Verifier check_pixels(
    double levels, const std::function<reference::ExactPixel(ConstImageView, int, int)>& pixel_at) {
  // With this reach, the crop is the whole frame.
  return check_pieces(kMaxFrameSide, levels, [=](ConstImageView in, int left, int top, int side) {
    return square_from(left, top, side, [&](int x, int y) { return pixel_at(in, x, y); });
  });
}

Trial blur_trial(Queue& queue, const BlurParams& params) {
  const BlurTaps taps(params);
  const auto ours = [&queue, taps](ConstImageView in, ImageView out) {
    queue.dispatch([&](auto& context) { blur(in, out, Alpha::opaque, taps, context); });
  };
  const auto exact = [params](ConstImageView crop, int x, int y, int side) {
    return square_from(x, y, side, reference::blur(crop, params));
  };
  return {ours, check_pieces(taps.radius(Alpha::translucent), 1, exact)};
}

Trial nlm_trial(Queue& queue, const NlmParams& params) {
  const auto ours = [&queue, params](ConstImageView in, ImageView out) {
    queue.dispatch([&](auto& context) { nlm(in, out, Alpha::opaque, params, context); });
  };
  return {ours, check_pixels(1, [params](ConstImageView in, int x, int y) {
            return reference::nlm_pixel(in, x, y, params);
          })};
}

std::string describe(const BlurParams& params) {
  return fmt::format("{}:{}{}", params.kind == BlurKind::box ? "box" : "gaussian", params.radius,
                     params.passes > 1 ? fmt::format("x{}", params.passes) : "");
}

std::string describe(const NlmParams& params) {
  return fmt::format("search:{}/patch:{}{}{}", params.search, params.patch,
                     params.noise > 0 ? fmt::format("/noise:{}", params.noise) : "",
                     params.chroma != 1 ? fmt::format("/chroma:{}", params.chroma) : "");
}

}  // namespace filterscope::bench
