// From a finished frame on the GPU to a drawn one: map, write, unmap, draw, finish. The buffer swap
// is left out, since it waits for the display. The peer is the copy through the host.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>

#include "bench/harness.hpp"
#include "bench/rows.hpp"
#include "core/error.hpp"
#include "tests/reference/pictures.hpp"
#include "ui/platform/window.hpp"
#include "ui/render/image_renderer.hpp"

namespace filterscope::bench {
namespace {

double median_ms(Backend& backend, InteropMode wish, Size size) {
  const Image canvas_mode = reference::noisy_scene(size, 1);
  const auto queue = backend.make_queue();
  std::vector<std::shared_ptr<Image>> frames(4);
  for (auto& frame : frames) {
    frame = backend.acquire(size);
    queue->ingest(RgbaPlane{canvas_mode.view()}, *frame);
    queue->finish();
  }
  Presenter presenter(backend, wish);
  ImageTexture picture;
  ImageRenderer painter;
  const Rect area{0, 0, k1080p.width, k1080p.height};
  std::vector<double> times(101);
  for (std::size_t i = 0; i < times.size(); ++i) {
    const Clock::time_point start = Clock::now();
    presenter.present(frames[i % frames.size()], picture);
    painter.begin(k1080p, 1, {});
    painter.draw(picture, Alpha::opaque, area, area);
    glFinish();
    times[i] = 1000 * Seconds(Clock::now() - start).count();
  }
  const auto worst = reference::worst_pixel(picture.framebuffer().download().view(),
                                            reference::ExactImage(canvas_mode.view()));
  if (worst.error > 0) reject_output(worst.description);
  std::ranges::sort(times);
  return times[times.size() / 2];
}

void run(benchmark::State& state, Size size) {
  try {
    const Window window(k1080p, Window::Visibility::hidden);
    Backend& backend = shared_backend(BackendKind::cuda);
    const double ours = median_ms(backend, InteropMode::on, size);
    const double host = median_ms(backend, InteropMode::off, size);
    while (state.KeepRunning()) state.SetIterationTime(ours / 1000);
    state.counters["peer_ms"] = host;
    state.counters["ratio"] = host / ours;
    state.SetLabel("against the host copy  " + verdict({0.7}, ours, host / ours));
  } catch (const Error& error) {
    state.SkipWithError(error.what());
  }
}

}  // namespace

void add_present_rows() {
  for (const Size size : {k1080p, k4k}) {
    benchmark::RegisterBenchmark(fmt::format("cuda/headline/present/{}p", size.height).c_str(), run,
                                 size)
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
  }
}

}  // namespace filterscope::bench
