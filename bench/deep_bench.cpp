// Each stage at 16 bits, with the same stage at 8 bits as its peer.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "bench/harness.hpp"
#include "bench/rows.hpp"
#include "filters/runtime/runner.hpp"
#include "tests/reference/colour_table.hpp"
#include "tests/reference/pictures.hpp"

namespace filterscope::bench {
namespace {

constexpr double kMostSlowdown = 2.5;

struct Timed {
  double milliseconds;
  std::shared_ptr<const Image> output;  // On the host.
};

// The stage runs several times in a row, so that the GPU does not wait for the host between them.
Timed time_stage(Backend& backend, const std::string& stage, const Image& picture) {
  const auto queue = backend.make_queue();
  const std::shared_ptr<Image> image = backend.acquire_like(picture);
  picture.format().visit([&]<typename Pixel>(Pixel) {
    queue->ingest(PixelPlane<Pixel>{picture.view<Pixel>()}, *image);
  });
  queue->finish();
  Frame frame{image, Alpha::opaque, {}, {reference::random_boxes(stage == "follow" ? 1 : 100, 1)}};
  Runner runner(backend);
  const auto output = queue->to_host(runner.run({parse_stage(stage)}, frame).frame.image);

  const bool is_gpu = backend.kind() == BackendKind::cuda;
  const Pipeline pipeline = parse_pipeline(std::vector(is_gpu && stage != "follow" ? 9 : 1, stage));
  std::vector<float> times;
  for (; frame.time.index < 9; ++frame.time.index) {
    for (const StageRun& run : runner.run(pipeline, frame).stages)
      times.push_back(run.milliseconds);
  }
  const auto middle = times.begin() + std::ssize(times) / 2;
  std::ranges::nth_element(times, middle);
  return {*middle, output};
}

void run_deep_row(benchmark::State& state, BackendKind kind, Size size, std::string stage) {
  const std::filesystem::path cube =
      std::filesystem::temp_directory_path() / "filterscope-bench.cube";
  if (stage == "lut") {
    std::ofstream(cube) << reference::cube_text({.cube = reference::graded_cube(33)});
    stage += ":file=" + cube.string();
  }
  const Image picture = reference::noisy_scene(size, 1);
  while (state.KeepRunning()) {
    const Timed narrow = time_stage(shared_backend(kind), stage, picture);
    const Timed deep = time_stage(shared_backend(kind), stage, reference::deepened(picture, 1));
    const double slowdown = deep.milliseconds / narrow.milliseconds;
    state.SetIterationTime(deep.milliseconds / 1000);
    state.counters["8_bit_ms"] = narrow.milliseconds;
    state.counters["slowdown"] = slowdown;
    state.SetLabel(
        fmt::format("target {}x {}", kMostSlowdown, slowdown <= kMostSlowdown ? "met" : "MISSED"));
    // The inputs differ by up to half a level, which a steep table or weight magnifies.
    const auto worst = reference::worst_pixel(*deep.output, reference::ExactImage(*narrow.output));
    if (worst.error > 4) reject_output(worst.description);
  }
  std::filesystem::remove(cube);
}

}  // namespace

void add_deep_rows(BackendKind kind) {
  const Size large = kind == BackendKind::cuda ? k4k : k1080p;
  const Size small = kind == BackendKind::cuda ? k1080p : k720p;
  for (const std::string stage : {"denoise:history=0",
                                  "nlm:search=1",
                                  "nlm:search=3:patch=3",
                                  "nlm:search=10:patch=3",
                                  "nlm:search=10:patch=7",
                                  "nlm:search=20:patch=2",
                                  "nlm:chroma=2",
                                  "nlm:auto=1:history=2",
                                  "blur:radius=6",
                                  "blur:radius=16",
                                  "blur:radius=24",
                                  "blur:radius=32",
                                  "blur:radius=33",
                                  "blur:radius=48",
                                  "blur:radius=96",
                                  "blur:kind=box:radius=8",
                                  "blur:kind=box:radius=33",
                                  "blur:kind=box:radius=128",
                                  "blur:radius=12:region=background",
                                  "pixelate:size=2",
                                  "pixelate",
                                  "sharpen",
                                  "light:auto=0:exposure=1",
                                  "background",
                                  "follow",
                                  "gray",
                                  "noise",
                                  "lut",
                                  "boxes"}) {
    const Size size = stage.starts_with("nlm") || stage.starts_with("denoise") ? small : large;
    add_timed(fmt::format("{}/deep/{}p/{}", name_of(kind), size.height, stage),
              [=](benchmark::State& state) { run_deep_row(state, kind, size, stage); });
  }
}

}  // namespace filterscope::bench
