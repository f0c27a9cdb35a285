#include <cstring>

#include "engine/exporter.hpp"
#include "engine/reading/frame_numbering.hpp"
#include "tests/engine/fixture.hpp"
#include "tests/support/probe.hpp"
#include "tests/support/two_squares.hpp"

namespace filterscope::test {
namespace {

class Scanning : public WithEngine, public Workplace {
 protected:
  void SetUp() override {
    WithEngine::SetUp();
    if (IsSkipped()) return;
    setenv("XDG_CACHE_HOME", path("cache").c_str(), 1);
    TwoSquares::make(*this, "in.mkv");
    input_ = {.source = {.name = path("in.mkv")}, .detection = {.detector = "motion"}};
    input_.detection.assign("extend=6");
    input_.detection.assign("growth=1");
  }
  void TearDown() override {
    engine_.reset();
    unsetenv("XDG_CACHE_HOME");
  }

  SourceSettings input_;
};

TEST_P(Scanning, ThePausedPictureIsTheExportsAfterAnySeek) {
  input_.mirror = true;
  input_.edits.own = {{{{3, {0.2F, 0.8F, 0.2F, 0.2F}}, {30, {0.6F, 0.2F, 0.1F, 0.3F}}}, 2, 35}};
  input_.edits.spared_ids = {2};
  engine_ = std::make_unique<Engine>(backend(), nullptr);
  engine_->set_pipeline({parse_stage("blur:region=boxes")});
  engine_->open(input_, open_source(input_.source));
  ASSERT_TRUE(eventually([&] { return shown() >= 0; }));
  engine_->set_playing(false);
  engine_->start_export({.target = path("out.mkv")});
  ASSERT_TRUE(gets_notice(Notice::Level::info, "hid 1 track and spared 1"));
  ASSERT_TRUE(eventually([&] { return engine_->status().input.tracks != nullptr; }));

  const auto exported = decoded_rgba(path("out.mkv"));
  constexpr int kRowBytes = 4 * TwoSquares::kSize.width;
  for (int step = 0; step < TwoSquares::kFrames; ++step) {
    const int frame = step * 17 % TwoSquares::kFrames;
    engine_->seek(frame);
    ASSERT_TRUE(settles_on(frame));
    const Image paused = from_backend(engine_->latest()->after.image);
    for (int y = 0; y < TwoSquares::kSize.height; ++y) {
      const auto* const written = &exported.at((frame * TwoSquares::kSize.height + y) * kRowBytes);
      ASSERT_EQ(std::memcmp(paused.view().row(y), written, kRowBytes), 0)
          << "frame " << frame << ", row " << y;
    }
  }
}

TEST_P(Scanning, ASeekPastDamageShowsTheFrameThatTheScanNumberedSo) {
  make("bad.avi", "testsrc2=s=160x120:r=25:d=2",
       {"-pix_fmt", "yuvj420p", "-c:v", "mjpeg", "-bsf:v", "noise=amount='eq(n,15)+eq(n,20)'"});
  input_.source.name = path("bad.avi");
  engine_ = std::make_unique<Engine>(backend(), nullptr);
  engine_->open(input_);
  engine_->set_playing(false);
  ASSERT_TRUE(settles_on(0));
  engine_->seek(30);
  ASSERT_TRUE(settles_on(30));
  engine_->set_scanning(true);
  const auto shown_time = [&] { return engine_->latest()->after.time; };
  ASSERT_TRUE(settles_on(28));
  EXPECT_EQ(shown_time().pts, 30);
  for (const auto& [index, pts] : {std::pair{47, 49}, {14, 14}, {17, 18}, {30, 32}}) {
    engine_->seek(index);
    ASSERT_TRUE(settles_on(index));
    EXPECT_EQ(shown_time().pts, pts);
    EXPECT_EQ(shown_time().number(), pts);
  }
}

TEST_P(Scanning, EveryKindOfDamageLeavesAFrameItsNumber) {
  for (const auto& [name, codec] :
       {std::pair{"a.mp4", "libx264"}, {"a.ts", "libx264"}, {"b.ts", "mpeg2video"}}) {
    for (const char* damage :
         {"amount='eq(n,15)'", "amount='eq(n,24)'", "drop='eq(n,13)+eq(n,36)'"}) {
      std::filesystem::remove(path(name));
      make(name, "testsrc2=s=64x48:r=25",
           {"-frames:v", "48", "-c:v", codec, "-g", "12", "-bf", "2", "-bsf:v",
            std::string("noise=") + damage});
      const auto tracks = ClipScanner(backend()).tracks_for({path(name), input_.detection}, {});
      for (int index = 1; index < tracks->scanned_frames(); index += 3) {
        const auto read = read_numbered(*open_source({.name = path(name)}), index, tracks.get(), {},
                                        [](const ReadError&) {});
        const FrameTime time = std::get<SourceFrame>(read).time;
        // A frame right beside the damage may decode only when it is not sought.
        ASSERT_NEAR(time.index, index, 2) << name << ", " << damage;
        EXPECT_EQ(time.pts, tracks->stamps()[time.index].pts) << name << ", " << damage;
      }
    }
  }
}

TEST_P(Scanning, AStoppedScanIsKeptAndGoesOnFromThere) {
  std::stop_source stop;
  ScanRequest request{input_.source.name, input_.detection};
  request.progress = [&](const OutputProgress& progress, std::int64_t) {
    if (progress.frames == 15) stop.request_stop();
  };
  EXPECT_EQ(ClipScanner(backend()).tracks_for(request, stop.get_token()), nullptr);

  std::vector<std::int64_t> scanned;
  request.progress = [&](const OutputProgress& progress, std::int64_t kept) {
    scanned.push_back(kept + progress.frames);
  };
  EXPECT_TRUE(ClipScanner(backend()).tracks_for(request, {})->is_complete());
  request.detection.assign("gap=9");
  EXPECT_EQ(ClipScanner(backend()).tracks_for(request, {})->tracks().size(), 2U);
  ASSERT_EQ(scanned.size(), 25U);
  EXPECT_EQ(scanned.front(), 16);
}

ON_EACH_BACKEND(Scanning);

}  // namespace
}  // namespace filterscope::test
