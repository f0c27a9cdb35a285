// The GPU's blur and NLM rows. The targets are for an H100 or H200.
#include <fmt/core.h>

#include "bench/cuda/peers.hpp"
#include "bench/rows.hpp"
#include "kernels/cuda/device.hpp"

namespace filterscope::bench {
namespace {

// One exponential for each pixel and offset; a multiprocessor does 16 in a clock.
double exponential_floor(Size size, const NlmParams& params) {
  const int multiprocessors = device_attribute(cudaDevAttrMultiProcessorCount);
  const int kilohertz = device_attribute(cudaDevAttrClockRate);
  const double offsets = (2 * params.search + 1) * (2 * params.search + 1) - 1;
  return offsets * size.width * size.height / (16.0 * multiprocessors * kilohertz);
}

// A row with a target is timed against a peer. The others sweep a slider.
void add_nlm(Size size, NlmParams params, std::optional<double> target = {}) {
  params.strength = 20;  // Suits the inputs' noise, so that the check sees many weights at work.
  add_row(
      {fmt::format("{}/nlm/{}p/{}", target ? "headline" : "sweep", size.height, describe(params)),
       BackendKind::cuda,
       size,
       {.milliseconds = target},
       [=](Backend&, Queue& queue) {
         Trial trial = nlm_trial(queue, params);
         trial.arithmetic_floor = exponential_floor(size, params);
         if (target) trial.peers = {plain_nlm(cuda_context(queue), params)};
         return trial;
       }});
}

// Each frame may take 1.1 times a plain search. The input stands in for the earlier frames: that
// costs the same, and leaves the mean as it is, so the plain check holds.
void add_history(int history) {
  const NlmParams params{.search = 10, .patch = 3, .strength = 20};
  add_row({fmt::format("history/nlm/1080p/{}/history:{}", describe(params), history),
           BackendKind::cuda,
           k1080p,
           {.milliseconds = (60 + 66 * history) / 100.0},
           [=](Backend&, Queue& queue) {
             Trial trial = nlm_trial(queue, params);
             trial.ours = [=, &queue](ConstImageView in, ImageView out) {
               nlm(in, out, Alpha::opaque, params, cuda_context(queue), std::vector(history, in));
             };
             trial.arithmetic_floor = (1 + history) * exponential_floor(k1080p, params);
             return trial;
           }});
}

void add_blur(Size size, const BlurParams& params, std::optional<double> ratio = {}) {
  add_row(
      {fmt::format("{}/blur/{}p/{}", ratio ? "headline" : "sweep", size.height, describe(params)),
       BackendKind::cuda,
       size,
       {.ratio = FILTERSCOPE_WITH_NPP ? ratio : std::nullopt},
       [=](Backend&, Queue& queue) {
         Trial trial = blur_trial(queue, params);
         if (!ratio) return trial;
         trial.peers = npp_blurs(cuda_context(queue), size, params);
         if (trial.peers.empty()) trial.peers = {plain_blur(cuda_context(queue), params)};
         return trial;
       }});
}

}  // namespace

CudaContext& cuda_context(Queue& queue) {
  CudaContext* found = nullptr;
  queue.dispatch([&]<typename Chosen>(Chosen& context) {
    if constexpr (std::is_same_v<Chosen, CudaContext>) found = &context;
  });
  return *found;
}

void add_cuda_rows() {
  add_nlm(k1080p, {.search = 3, .patch = 3}, 0.07);
  add_nlm(k1080p, {.search = 10, .patch = 3}, 0.42);
  add_nlm(k1080p, {.search = 17, .patch = 3}, 1.6);
  add_nlm(k4k, {.search = 10, .patch = 3}, 1.6);
  for (const int history : {1, 4}) add_history(history);
  add_blur(k4k, {BlurKind::gaussian, 6}, 4);
  add_blur(k4k, {BlurKind::gaussian, 24}, 6);
  add_blur(k4k, {BlurKind::gaussian, 96}, 10);
  add_blur(k4k, {BlurKind::box, 2}, 3);
  add_blur(k4k, {BlurKind::box, 8}, 6);
  add_blur(k4k, {BlurKind::box, 32}, 12);
  add_blur(k4k, {BlurKind::box, 8, 3}, 8);

  for (int search = 1; search <= NlmParams::kMaxSearch; ++search) {
    if (search != 10) add_nlm(k1080p, {.search = search, .patch = 3});
  }
  for (int patch = 0; patch <= NlmParams::kMaxPatch; ++patch) {
    add_nlm(k1080p, {.search = 10, .patch = patch});
    add_nlm(k1080p, {.search = 10, .patch = patch, .chroma = 2});
  }
  for (const float noise : {10.0F, 100.0F})
    add_nlm(k1080p, {.search = 10, .patch = 3, .noise = noise});
  for (const BlurKind kind : {BlurKind::gaussian, BlurKind::box}) {
    for (const float radius : {1, 4, 8, 9, 12, 13, 16, 17, 24, 25, 32, 33, 48, 64, 96, 128}) {
      add_blur(k4k, {kind, radius});
    }
    for (const int passes : {2, 4, 16}) add_blur(k4k, {kind, 16, passes});
  }
  // A tenth of the pixels of 4K, to show how the time scales.
  add_nlm({1214, 683}, {.search = 10, .patch = 3});
  add_blur({1214, 683}, {BlurKind::gaussian, 24});
}

}  // namespace filterscope::bench
