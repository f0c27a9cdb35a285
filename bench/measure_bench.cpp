// The rows of the measures. They write no image, so the harness's flat output serves as the second.
#include <fmt/core.h>

#include <cmath>

#include "bench/harness.hpp"
#include "bench/rows.hpp"
#include "filters/metrics/meter.hpp"
#include "kernels/noise_histograms.hpp"
#include "tests/reference/measures.hpp"
#include "tests/reference/pictures.hpp"

namespace filterscope::bench {
namespace {

std::shared_ptr<Image> on_backend(Backend& backend, Queue& queue, ConstImageView picture) {
  std::shared_ptr<Image> image = backend.acquire(picture.size());
  queue.ingest(RgbaPlane{picture}, *image);
  queue.finish();
  return image;
}

// Compares a Meter, which runs every kernel, with the definitions.
Verifier check_measures(Backend& backend, Queue& queue) {
  return [&](ConstImageView in, ConstImageView /*out*/) -> std::string {
    const Image clean = reference::noisy_scene(in.size(), 0, 0);
    const Measures found = Meter(backend).measure(*on_backend(backend, queue, in),
                                                  on_backend(backend, queue, clean.view()).get());
    const auto is_near = [](std::optional<double> value, double expected) {
      return value && std::abs(*value - expected) < 1e-6;
    };
    if (found.histogram.counts != reference::histogram(in).counts) return "the histogram";
    if (!is_near(found.psnr, reference::psnr(in, clean.view()))) return "the PSNR";
    return is_near(found.ssim, reference::mean_ssim(in, clean.view())) ? "" : "the SSIM";
  };
}

struct Results {
  Histogram histogram;
  NoiseHistograms noise;
  Difference difference;
  Similarity similarity;
};

// With the wait for the results, as a caller sees it.
Trial meter_trial(Backend& backend, Queue& queue, Size size) {
  const auto meter = std::make_shared<Meter>(backend);
  const auto a = on_backend(backend, queue, reference::noisy_scene(size, 0).view());
  const auto b = on_backend(backend, queue, reference::noisy_scene(size, 1).view());
  return {[=](ConstImageView, ImageView) { meter->measure(*a, b.get()); },
          check_measures(backend, queue)};
}

}  // namespace

void add_measure_rows(BackendKind kind) {
  const Size size = kind == BackendKind::cuda ? k1080p : k720p;
  const Target target{kind == BackendKind::cuda ? 0.2 : 3};
  const auto add = [&](const char* name, Target own_target, auto kernels) {
    add_row({fmt::format("{}/measure/{}p/{}", own_target.milliseconds ? "headline" : "sweep",
                         size.height, name),
             kind, size, own_target, [=](Backend& backend, Queue& queue) {
               const Plane<Results> results(backend, {1, 1});
               const Work work = [=, &queue](ConstImageView in, ImageView flat) {
                 queue.dispatch([&](auto& c) { kernels(in, flat, results.view().data, c); });
               };
               return Trial{work, check_measures(backend, queue)};
             }});
  };
  const auto all = [](ConstImageView a, ConstImageView b, Results* out, auto& context) {
    histogram(a, &out->histogram, context);
    sample_noise(a, {}, &out->noise, context);
    difference(a, b, &out->difference, context);
    similarity(a, b, &out->similarity, context);
  };
  add("all", target, all);
  add("all/flat", target, [=](auto in, auto flat, auto* out, auto& c) { all(flat, in, out, c); });
  add("histogram", {},
      [](auto in, auto, auto* out, auto& c) { histogram(in, &out->histogram, c); });
  add("noise", {}, [](auto in, auto, auto* out, auto& c) { sample_noise(in, {}, &out->noise, c); });
  add("psnr", {},
      [](auto a, auto b, auto* out, auto& c) { difference(a, b, &out->difference, c); });
  add("ssim", {},
      [](auto a, auto b, auto* out, auto& c) { similarity(a, b, &out->similarity, c); });
  add_row({fmt::format("sweep/measure/{}p/meter", size.height),
           kind,
           size,
           {},
           [=](Backend& backend, Queue& queue) { return meter_trial(backend, queue, size); }});
}

}  // namespace filterscope::bench
