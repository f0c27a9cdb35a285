// A long run, and a GPU with no memory left. docs/testing.md says how to ask for each in full.
#include <malloc.h>
#include <unistd.h>

#include <fstream>

#include "engine/engine.hpp"
#include "tests/support/knob.hpp"
#include "tests/ui/with_window.hpp"
#include "ui/platform/window.hpp"
#include "ui/render/texture_cache.hpp"

namespace filterscope::test {
namespace {

constexpr double kMegabyte = 1 << 20;

// Drivers hand out small names, in order, and some never reuse one.
int count_gl_objects() {
  GLuint newest = 0;
  glGenTextures(1, &newest);
  glDeleteTextures(1, &newest);
  int count = 0;
  for (GLuint name = 1; name < newest + 4096; ++name) {
    count += glIsTexture(name) + glIsFramebuffer(name) + glIsBuffer(name) + glIsProgram(name) +
             glIsShader(name) + glIsVertexArray(name) + glIsQuery(name);
  }
  return count;
}

struct ResourceUsage {
  explicit ResourceUsage(const Backend& backend) {
    const struct mallinfo2 info = mallinfo2();
    heap = (info.uordblks + info.hblkhd) / kMegabyte;
    malloc_trim(0);
    std::ifstream("/proc/self/statm") >> resident >> resident;
    resident *= getpagesize() / kMegabyte;
    if (const auto gpu = backend.facts().gpu) {
      device = (gpu->total_bytes - gpu->free_bytes) / kMegabyte;
    }
    fmt::print("heap {:.1f} MB, resident {:.1f} MB, device {:.1f} MB, {} files, {} GL objects\n",
               heap, resident, device, descriptors, gl_objects);
  }

  double heap = 0;
  double resident = 0;  // Pinned memory is in this alone.
  double device = 0;
  std::ptrdiff_t descriptors =
      std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
  int gl_objects = count_gl_objects();
};

class Endurance : public ProgramOnBackend {
 protected:
  void SetUp() override {
    OnBackend::SetUp();
    if (IsSkipped()) return;
    use_process_desktop();
    window_.emplace(Size{160, 90}, Window::Visibility::hidden);
    textures_.emplace(presenter_.emplace(backend(), InteropMode::automatic));
    engine_.emplace(backend(), Window::wake);
  }

  // Clips with so high a rate that playback never waits, and a still. On a GPU, NVDEC takes c.mp4.
  Words make_sources() const {
    const bool is_large = GetParam() == BackendKind::cuda;
    const auto clip = [&](const char* name, const char* size, const char* codec) {
      make(name, fmt::format("testsrc2=s={}:r=1000", size), {"-frames:v", "60", "-c:v", codec});
      return path(name);
    };
    make("still.png", is_large ? "testsrc=s=2001x1499" : "testsrc=s=101x49", {"-frames:v", "1"});
    return {clip("a.mkv", is_large ? "640x480" : "64x48", "ffv1"), path("still.png"),
            clip("b.mp4", is_large ? "1920x1080" : "128x72", "mpeg4"),
            clip("c.mp4", is_large ? "1280x720" : "96x54", "libx264"),
            clip("d.mkv", "32x18", "mjpeg")};
  }

  // Shows new frames while a slider moves, as the window would.
  void show(int frames) {
    std::shared_ptr<const ProcessedFrame> shown = engine_->latest();
    for (int frame = 0; frame < frames; ++frame) {
      pipeline_[1].set("radius", 1.0 + ++turns_ % 7);
      engine_->set_pipeline(pipeline_, {.measures = true});
      const Clock::time_point deadline = Clock::now() + std::chrono::minutes(1);
      while (engine_->latest() == shown) {
        if (Clock::now() > deadline) throw std::runtime_error("the engine has stalled");
        window_->wait(0.1);
      }
      shown = engine_->latest();
      textures_->begin(window_->size(), 1, {});
      for (const Frame& each : {shown->before, shown->after}) {
        const Rect all{0, 0, 160, 90};
        textures_->renderer().draw(textures_->picture_of(each.image), each.alpha, all, all);
      }
      glFlush();
    }
    window_->swap();
    check_gl("enduring");
  }

  void play(const std::string& source) {
    engine_->open({.source = {.name = source}});
    ASSERT_TRUE(eventually([&] { return engine_->status().input.source.name == source; }));
    show(knob("FILTERSCOPE_ENDURE_FRAMES", 100));
    for (const Notice& notice : engine_->take_notices()) ADD_FAILURE() << notice.text;
  }

  Pipeline pipeline_ = parse_pipeline(Words{"nlm:search=2:patch=1:history=1", "blur", "boxes"});
  int turns_ = 0;
  std::optional<Window> window_;
  std::optional<Presenter> presenter_;
  std::optional<TextureCache> textures_;
  std::optional<Engine> engine_;
};

TEST_P(Endurance, ChangesOfSourceAndSizeLeaveEveryResourceLevel) {
  const Words sources = make_sources();
  const auto after_changes = [&](int changes) {
    for (int i = 0; i < changes && !HasFailure(); ++i) play(sources[i % sources.size()]);
    play(sources.back());
    show(200);  // Enough for the pools to free the other sizes.
    return ResourceUsage(backend());
  };
  const int changes = knob("FILTERSCOPE_ENDURE_CHANGES", 10);
  const ResourceUsage warm = after_changes(std::clamp(changes / 5, 5, 100));
  constexpr int kBetweenLooks = 100;
  for (int done = 0; done < changes; done += kBetweenLooks) {
    const ResourceUsage now = after_changes(std::min(changes - done, kBetweenLooks));
    EXPECT_LT(now.heap, warm.heap + 16);
    EXPECT_LT(now.resident, warm.resident + 16);
    EXPECT_LT(now.device, warm.device + 64) << "this counts other programs on the GPU too";
    EXPECT_EQ(now.descriptors, warm.descriptors);
    EXPECT_EQ(now.gl_objects, warm.gl_objects);
  }
  fmt::print("{} frames were shown{}\n", turns_,
             presenter_->path() == PresentPath::interop ? " through interop" : "");
}

ON_EACH_BACKEND(Endurance);

class FullGpu : public WithWindow {
 protected:
  void SetUp() override {
    if (knob("FILTERSCOPE_TEST_FILL_GPU", 0) == 0) {
      GTEST_SKIP() << "it needs a GPU, and FILTERSCOPE_TEST_FILL_GPU=1 to take all of its memory";
    }
    OnBackend::SetUp();
  }

  // Leaves about this much, and holds the rest until `ballast_` is reset.
  void fill_gpu(double spare_megabytes) {
    ballast_.emplace(choose_backend(BackendKind::cuda).backend);
    for (const Size size : {Size{8192, 8192}, {1024, 1024}}) {
      const double megabytes = sizeof(Rgba) * size.width * size.height / kMegabyte;
      while (backend().facts().gpu.value_or(GpuFacts{}).free_bytes / kMegabyte >
             spare_megabytes + megabytes) {
        ballast_->images.push_back(ballast_->backend->acquire(size));
      }
    }
  }

  struct Ballast {
    explicit Ballast(std::unique_ptr<Backend> owner) : backend(std::move(owner)) {}
    std::unique_ptr<Backend> backend;
    std::vector<std::shared_ptr<Image>> images;
  };
  std::optional<Ballast> ballast_;
};

TEST_P(FullGpu, IsOneLineFromAnExport) {
  make("large.png", "color=s=8000x6000", {"-frames:v", "1"});
  for (const double spare : {16, 800}) {  // Too little for a context, and for the pictures.
    fill_gpu(spare);
    EXPECT_TRUE(fails(1, "out of memory",
                      filterscope({"large.png", "-f", "nlm", "-f", "blur", "-o", "out.png"})));
    EXPECT_FALSE(has("out.png"));
  }
}

// The picture takes 183 MB, so memory runs out in turn for it, for a stage and for its texture.
TEST_P(FullGpu, IsAMessageInTheWindowWhichRecovers) {
  make_halves("in.png");
  make("large.png", "color=lime:s=8000x6000,format=rgb24", {"-frames:v", "1"});
  for (const double spare : {64, 260, 390}) {
    SCOPED_TRACE(fmt::format("with {} MB to spare", spare));
    launch({"in.png", "-f", "gray"});
    ASSERT_TRUE(shows({400, 437}, kGrayOfRed));
    fill_gpu(spare);
    desktop_.drop(path("large.png"));
    const auto complains = [&] {
      return program_->err_so_far().find("memory") != std::string::npos;
    };
    // OpenGL may find room for a texture on the host, and then there is nothing to say.
    const bool is_for_texture = spare > 2 * 183;
    EXPECT_TRUE(eventually(complains, std::chrono::seconds(5)) || is_for_texture);
    fmt::print("{} MB: {}\n", spare, program_->err_so_far());
    ballast_.reset();
    EXPECT_TRUE(desktop_.has_window());
    if (!desktop_.has_window()) continue;

    desktop_.drop(path("large.png"));
    EXPECT_TRUE(shows({400, 437}, {150, 150, 150, 255}));
    EXPECT_TRUE(succeeds(quit()));
  }
}

ON_ONE_BACKEND(FullGpu, cuda);

}  // namespace
}  // namespace filterscope::test
