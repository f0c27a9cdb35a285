// The CPU's rows, all at 1080p. Both we and the peer use every core.
#include <fmt/core.h>

#include "bench/cpu_peers.hpp"
#include "bench/rows.hpp"
#include "kernels/flip.hpp"
#include "kernels/gray.hpp"
#include "kernels/yuv.hpp"
#include "tests/reference/pointwise.hpp"

namespace filterscope::bench {
namespace {

// A row with a target, a ratio to OpenCV, is timed against the peer. The others sweep a slider.
template <typename Params>
void add_filter(const char* filter, Trial (*trial_of)(Queue&, const Params&), const Params& params,
                std::optional<double> ratio) {
  add_row({fmt::format("{}/{}/1080p/{}", ratio ? "headline" : "sweep", filter, describe(params)),
           BackendKind::cpu,
           k1080p,
           {.ratio = FILTERSCOPE_WITH_OPENCV ? ratio : std::nullopt},
           [=](Backend&, Queue& queue) {
             Trial trial = trial_of(queue, params);
             if (ratio) trial.peers = {cpu_peer(params)};
             return trial;
           }});
}

void add_nlm(NlmParams params, std::optional<double> ratio = {}) {
  params.strength = 20;  // Leaves many weights at work on these inputs.
  add_filter("nlm", nlm_trial, params, ratio);
}

void add_blur(const BlurParams& params, std::optional<double> ratio = {}) {
  add_filter("blur", blur_trial, params, ratio);
}

// A kernel that makes each pixel on its own, to be judged against the floor of a copy.
template <typename Kernel>
void add_pointwise(const char* name,
                   const std::function<reference::ExactImage(ConstImageView)>& exact,
                   Kernel kernel) {
  const Verifier verify = check_whole(exact);
  add_row({fmt::format("pointwise/{}/1080p", name),
           BackendKind::cpu,
           k1080p,
           {},
           [=](Backend&, Queue& queue) {
             const auto ours = [&queue, kernel](ConstImageView in, ImageView out) {
               queue.dispatch([&](auto& context) { kernel(in, out, context); });
             };
             return Trial{ours, verify};
           }});
}

// Takes a picture's noisy bytes for the planes of 4:2:0, side by side.
YuvPlanes as_planes(ConstImageView in) {
  const auto plane = [&](int index) { return Component{&in(index * in.width / 4, 0).r, in.pitch}; };
  return {in.size(), Memory::host, plane(0), plane(1), plane(2), {true, false}, {true, true}};
}

void add_pointwise_rows() {
  add_pointwise(
      "yuv420", [](ConstImageView in) { return reference::yuv_to_rgba(as_planes(in)); },
      [](auto in, auto out, auto& context) { yuv_to_rgba(as_planes(in), out, context); });
  add_pointwise(
      "noise", [](ConstImageView in) { return reference::noise(in, {}); },
      [](auto in, auto out, auto& context) { noise(in, out, {}, context); });
  add_pointwise("gray", reference::gray,
                [](auto in, auto out, auto& context) { gray(in, out, context); });
  add_pointwise("flip", reference::flip,
                [](auto in, auto out, auto& context) { flip(in, out, context); });
}

}  // namespace

void add_cpu_rows() {
  add_nlm({.search = 10, .patch = 3}, 16);
  add_nlm({.search = 3, .patch = 3}, 16);
  add_blur({BlurKind::gaussian, 6}, 1);
  add_blur({BlurKind::gaussian, 24}, 1.5);
  add_blur({BlurKind::gaussian, 96}, 5);
  add_blur({BlurKind::box, 8}, 1.5);

  for (const int search : {1, 2, 4, 5, 7, 14, 20}) add_nlm({.search = search, .patch = 3});
  for (int patch = 0; patch <= NlmParams::kMaxPatch; ++patch)
    add_nlm({.search = 3, .patch = patch});
  add_nlm({.search = 3, .patch = 3, .chroma = 2});
  for (const BlurKind kind : {BlurKind::gaussian, BlurKind::box}) {
    for (const float radius : {1, 3, 8, 12, 16, 20, 32, 48, 64, 128}) add_blur({kind, radius});
    for (const int passes : {2, 4, 16}) add_blur({kind, 16, passes});
  }
  add_pointwise_rows();
}

}  // namespace filterscope::bench
